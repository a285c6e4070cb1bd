"""The compiled loop that writes a built-in network's inputs, as its `Arrangement` describes them."""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from meldzoo.agents.networks.forward_loops import pick
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NO_CARD, Ints

Floats = NDArray[np.float32]
Written = NDArray[Any]  # Of float32, or of uint16 for the bits of bfloat16, which NumPy lacks.


@register_jitable(_nrt=False, forceinline=True, fastmath={"contract"})  # type: ignore[untyped-decorator]
def multiply_add(value: np.float32, scale: np.float32, shift: np.float32) -> np.float32:
    """Rounded once where the processor can, as by `torch.addcmul`."""
    return value * scale + shift


@compiled
def store(value: np.float32, out: Written, index: int) -> None:
    """A bfloat16 is the upper half of a float32, rounded to the nearest, and in a tie to the even one."""
    if out.itemsize == 2:
        bits = np.float32(value).view(np.uint32)
        out[index] = np.uint32(bits + np.uint32(0x7FFF) + (bits >> np.uint32(16) & np.uint32(1))) >> np.uint32(16)
    else:
        out[index] = value


@compiled
def write_scaled(row: Floats, terms: Floats, first: int, out: Written) -> None:
    """The inputs from the `first` on. `terms` has a row of scales, and one of shifts."""
    scale, shift, rest = terms[0, first:], terms[1, first:], out[first:]
    for index in range(len(row)):
        store(multiply_add(row[index], scale[index], shift[index]), rest, index)


@entry("network's inputs", nogil=True)
def arrange(
    suit_columns: Ints,
    summary_columns: Ints,
    planes: Ints,
    action_cards: Ints,
    suit_terms: Floats,
    summary_terms: Floats,
    action_terms: Floats,
    actions: Ints,
    bounds: Ints,
    observations: Floats,
    positions: Floats,
    by_action: Floats,
    room: Floats,
    suits: Written,
    summary: Written,
    described: Written,
) -> None:
    """`by_action` and `described` begin with the choice `actions[bounds[0]]`. `room` is as long as an observation."""
    of_suits, own, of_card = room[: len(suit_columns)], room[: len(summary_columns)], room[: len(planes)]
    for row, seen in enumerate(observations):
        pick(seen, suit_columns, of_suits)
        write_scaled(of_suits, suit_terms, 0, suits[row])
        pick(seen, summary_columns, own)
        write_scaled(own, summary_terms, 0, summary[row])
        write_scaled(positions[row], summary_terms, len(own), summary[row])
        for place in range(bounds[row], bounds[row + 1]):
            choice, card = place - bounds[0], action_cards[actions[place]]
            write_scaled(by_action[choice], action_terms, 0, described[choice])
            if card == NO_CARD:
                of_card.fill(0)
            else:
                pick(seen[card:], planes, of_card)
            write_scaled(of_card, action_terms, by_action.shape[1], described[choice])
