"""Observations as named segments of one flat float32 array.

Compiled code is handed the array as a record with a field for each segment, so it writes by name.
"""

from collections.abc import Sequence
from functools import cache
from math import prod
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State, left_of, side_after, stock_size

Segments: TypeAlias = Any  # One observation, as a record of a `Layout.record`. It starts as zeros.

FeatureRecord: TypeAlias = Any  # A record of some `features_type`, or an array of them. It starts as zeros.

POINTS_UNIT = 1000
MOST_UNITS = 4.0


class Segment(NamedTuple):
    """Where a segment lies in the observation, and what it means."""

    start: int
    shape: tuple[int, ...]
    meaning: str


class Part(NamedTuple):
    """A segment as a game declares it. With a zero in its shape, the variant does not have it."""

    name: str
    shape: tuple[int, ...]
    meaning: str
    high: float = 1.0
    low: float = 0.0


class Layout:
    """Parts laid end to end, in three groups.

    `planes` have a last axis with one place for each card, `summary` describes the position as a whole, and `details`
    complete the picture. The built-in network reads the first two.
    """

    def __init__(self, planes: Sequence[Part], summary: Sequence[Part], details: Sequence[Part] = ()) -> None:
        parts = [*planes, *summary, *details]
        sizes = [prod(part.shape) for part in parts]
        self.size = sum(sizes)
        self.planes_end = sum(sizes[: len(planes)])
        self.summary_end = sum(sizes[: len(planes) + len(summary)])
        self.low = np.repeat([part.low for part in parts], sizes).astype(np.float32)
        self.high = np.repeat([part.high for part in parts], sizes).astype(np.float32)
        self.record = np.dtype((np.record, [(part.name, "f4", part.shape) for part in parts]))
        self.segments = {
            part.name: Segment(sum(sizes[:index]), part.shape, part.meaning)
            for index, part in enumerate(parts)
            if sizes[index]
        }


def features_type(*fields: str | tuple[str, int]) -> np.dtype[Any]:
    """A record of float32 numbers, each a name or a name and a length."""
    return np.dtype(
        (np.record, [(each, "f4") if isinstance(each, str) else (each[0], "f4", each[1]) for each in fields])
    )


def extended(features: np.dtype[Any], *fields: str | tuple[str, int]) -> np.dtype[Any]:
    """A `features_type` with more fields, so that the code which fills the first can fill this one too."""
    return np.dtype((np.record, features.descr + features_type(*fields).descr))


@cache
def feature_names(features: np.dtype[Any]) -> tuple[str, ...]:
    """A name for each number of a `features_type`, like `stake` or `rank[2]`."""
    return tuple(
        f"{name}[{index}]" if features[name].shape else name
        for name in features.names or ()
        for index in range(prod(features[name].shape))
    )


def common_parts(seats: int, sides: int) -> list[Part]:
    """The summary that `observe_common` fills."""
    return [
        Part("to_move", (seats,), "1 at the seat to move"),
        Part("dealer", (seats,), "1 at the dealer"),
        Part("scores", (sides,), "each side's score, in thousands", MOST_UNITS, -MOST_UNITS),
        Part("needed", (sides,), "in a match, the points that each side still needs, in thousands", MOST_UNITS),
    ]


@compiled
def in_thousands(points: int) -> float:
    return max(-MOST_UNITS, min(MOST_UNITS, points * (1 / POINTS_UNIT)))


@compiled
def observe_common(state: State, seat: int, out: Segments) -> None:
    for place in range(len(out.to_move)):
        other = left_of(state, seat, place)
        out.to_move[place] = other == state.to_move
        out.dealer[place] = other == state.dealer
    for place in range(len(out.scores)):
        score = state.scores[side_after(state, seat, place)]
        out.scores[place] = in_thousands(score)
        if state.match:
            out.needed[place] = in_thousands(max(0, state.target - score))


def hidden_layout(seats: int, cards: int, copies: int) -> Layout:
    """What the full state adds to the observation of the seat to move."""
    return Layout(
        planes=[
            Part("hands", (seats, cards), "copies in each hand", copies),
            Part("stock", (copies, cards), "for each copy in the stock, top first: 1 at the top, falling toward 0"),
        ],
        summary=[Part("seat", (seats,), "1 at the seat from which the others are counted")],
    )


@compiled
def reveal_common(state: State, seat: int, out: Segments) -> None:
    """Fill all of `hidden_layout` but the hands."""
    out.seat[seat] = 1
    for depth in range(stock_size(state)):
        card, copy = state.deck[state.drawn + depth], 0
        while out.stock[copy, card] > 0:
            copy += 1
        out.stock[copy, card] = 1 - depth / len(state.deck)
