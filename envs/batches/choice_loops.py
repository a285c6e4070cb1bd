"""The compiled loops over a ragged array of choices, in which position `i` has those within `bounds[i : i + 2]`."""

from math import exp, isfinite

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import Ints

Floats = NDArray[np.float32]


@entry("loops over choices", nogil=True)
def select_choices(
    actions: Ints, bounds: Ints, positions: Ints, first_bid: int, bids: int, selected: Ints, new_bounds: Ints
) -> None:
    """List the choices of some positions. Of the actions from `first_bid` on, each keeps only so many `bids`.

    The three rows of `selected` get each choice's action, the index of its position, and the place where it was.
    """
    new_actions, rows, places = selected[0], selected[1], selected[2]
    found = new_bounds[0] = 0
    for index, position in enumerate(positions):
        bids_seen = 0
        for place in range(bounds[position], bounds[position + 1]):
            bids_seen += actions[place] >= first_bid
            if bids_seen > bids:
                break
            new_actions[found], rows[found], places[found] = actions[place], index, place
            found += 1
        new_bounds[index + 1] = found


@entry("loops over choices", nogil=True)
def sample_places(scores: Floats, bounds: Ints, lots: NDArray[np.float64], totals: Floats, chosen: Ints) -> bool:
    """Sample each position's softmax by its lot in [0, 1), and say whether the scores were finite.

    `totals` is room for a number for each score.
    """
    for position, lot in enumerate(lots):
        first, last = bounds[position], bounds[position + 1]
        highest, total, passed = scores[first], np.float32(0), 0
        for place in range(first, last):
            if not isfinite(scores[place]):
                return False
            highest = max(highest, scores[place])
        for place in range(first, last):
            total += exp(scores[place] - highest)
            totals[place] = total
        for place in range(first, last - 1):
            passed += totals[place] <= lot * total
        chosen[position] = passed
    return True
