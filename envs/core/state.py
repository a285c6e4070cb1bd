"""What the state of every game has in common: seats, scores, the deck and a random stream.

A state is one NumPy record, so `state.hand[seat]` reads the same compiled or not, and a batch is an array of them.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.bits import wide
from meldzoo.envs.core.jit import compiled

State: TypeAlias = Any  # A record of some game's `STATE`.
States: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[np.integer[Any]]
Indices: TypeAlias = NDArray[np.int64]

NOBODY = -1
NO_CARD = -1
ALLOWED = 0  # What `refusal` says of a legal move.


def state_type(
    fields: list[tuple[Any, ...]],
    *,
    cards: int,
    most_sides: int,
    tallies: int = 0,
    score_items: int = 0,
    kinds: int = 0,
) -> np.dtype[Any]:
    """The record of a game with a deck of `cards`: the common fields, then its own.

    A game that has the option `pack` also gives the number of its `kinds` of card.
    """
    common: list[tuple[Any, ...]] = [
        ("seats", "i8"),
        ("sides", "i8"),
        ("match", "?"),
        ("truncated", "?"),  # The match was cut off at `max_deals`.
        ("left_out", "i2"),  # The cards that a small pack lacks. What is dealt is `deck[left_out:]`.
        ("rule_set", "i4"),  # In a mix of rules, the index of this game's options.
        ("target", "i8"),
        ("max_deals", "i8"),
        ("points_per_reward", "i8"),
        ("stream", "u8"),
        ("deals", "i8"),  # How many have been dealt, this one included.
        ("dealer", "i8"),
        ("to_move", "i8"),
        ("winner", "i8"),
        ("scores", "i8", most_sides),  # By side.
        ("first_scores", "i4", most_sides),  # Those at which a match is taken up.
        ("opening_scores", "i4", most_sides),  # Those at which this deal began.
        ("tallies", "i4", (most_sides, tallies)),  # By side, over the whole game: see `Definition.tallies`.
        ("last_score", "i4", (most_sides, score_items)),  # By side, in the last deal that ended.
        ("drawn", "i8"),  # The stock is `deck[drawn:]`.
        ("deck", "i1", cards),
        ("copies", "i1", kinds),  # Of each card in the pack.
    ]
    return np.dtype((np.record, np.dtype(common + fields, align=True)))


@compiled
def left_of(state: State, seat: int, places: int) -> int:
    """The seat that is up to a full round of `places` to the left."""
    other = seat + places
    return other - state.seats if other >= state.seats else other


@compiled
def side_of(state: State, seat: int) -> int:
    return seat - state.sides if seat >= state.sides else seat


@compiled
def side_after(state: State, seat: int, places: int) -> int:
    """The side of the seat `places` to the left."""
    return side_of(state, left_of(state, seat, places))


@compiled
def best_side(state: State) -> int:
    """The side with the highest score, or NOBODY if it is shared."""
    best, shared = 0, False
    for side in range(1, state.sides):
        if state.scores[side] > state.scores[best]:
            best, shared = side, False
        elif state.scores[side] == state.scores[best]:
            shared = True
    return NOBODY if shared else best


@compiled
def stock_size(state: State) -> int:
    return len(state.deck) - state.drawn


@compiled
def next_card(state: State) -> int:
    """Take the top card of the deck."""
    state.drawn += 1
    return wide(state.deck[state.drawn - 1])


@compiled
def random_below(state: State, bound: int) -> int:
    """The next number of the state's stream (SplitMix64), in `range(bound)`. Records rely on it never changing."""
    state.stream += np.uint64(0x9E3779B97F4A7C15)
    mixed = state.stream
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    mixed ^= mixed >> np.uint64(31)
    return wide(((mixed >> np.uint64(32)) * np.uint64(bound)) >> np.uint64(32))


@compiled
def shuffle(state: State, cards: Ints) -> None:
    for last in range(len(cards) - 1, 0, -1):
        other = random_below(state, last + 1)
        cards[last], cards[other] = cards[other], cards[last]
