"""What cards and melds are worth, under the options of a state."""

import numpy as np

from meldzoo.envs.core.bits import size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import Ints, State
from meldzoo.envs.pinella.rules.cards import ACE, JOKER, KINDS, NATURALS, PACK, PINELLA
from meldzoo.envs.pinella.rules.melds import (
    BOTH_ACES,
    EVERY_SUIT,
    RUN,
    Meld,
    cards_on,
    in_sestas,
    natural_places,
)
from meldzoo.envs.pinella.rules.options import MOST_POINTS, Options

POINT_BITS = MOST_POINTS.bit_length()


def points_by_card(options: Options) -> Ints:
    values = options.values
    return np.array([values[name[0] if card < NATURALS else name] for card, name in enumerate(PACK.names)])


def point_planes(points: Ints) -> Ints:
    """For each bit, the set of naturals whose points have it. A set's points are then a few bit counts."""
    return (points[:NATURALS] >> np.arange(POINT_BITS)[:, None] & 1) @ (1 << np.arange(NATURALS))


@compiled
def points_of(state: State, naturals: int) -> int:
    points = 0
    for bit in range(POINT_BITS):
        points += size(naturals & state.point_planes[bit]) << bit
    return points


@compiled
def points_in(state: State, counts: Ints) -> int:
    points = 0
    for card in range(KINDS):
        points += counts[card] * state.points[card]
    return points


@compiled
def plain_points(state: State, rungs: int) -> int:
    return points_of(state, cards_on(rungs, 0)) + state.points[ACE] * (rungs & BOTH_ACES == BOTH_ACES)


@compiled
def run_points(state: State, rungs: int) -> int:
    doubled = in_sestas(rungs, state.sesta_length)
    return plain_points(state, rungs) + (plain_points(state, doubled) if doubled else 0)


@compiled
def natural_points(state: State, meld: Meld, places: int) -> int:
    """What naturals in those places of the meld would score."""
    if meld.kind == RUN:
        return run_points(state, places)
    return wide(size(places) * state.points[meld.line] * (2 if places == EVERY_SUIT else 1))


@compiled
def meld_points(state: State, meld: Meld) -> int:
    wilds = size(wide(meld.jokers)) * state.points[JOKER] + size(wide(meld.pinelle)) * state.points[PINELLA]
    return wide(natural_points(state, meld, natural_places(meld)) + wilds)
