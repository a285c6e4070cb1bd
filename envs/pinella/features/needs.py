"""How near a side is to the sesta and the poker that closing may need."""

import numpy as np

from meldzoo.envs.core.bits import size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.features.bags import Bag
from meldzoo.envs.pinella.rules.cards import RANKS, THREES
from meldzoo.envs.pinella.rules.melds import (
    LADDER,
    POKER,
    RUN,
    RUNGS,
    SESTA,
    SET,
    cards_at,
    natural_places,
    rungs_of,
    wild_places,
)
from meldzoo.envs.pinella.rules.targets import freeable

ODDS = np.array([1, 0.55, 0.28, 0.12, 0.04, 0.01, 0, 0])  # A rough chance of getting so many cards in the deal.


@compiled
def odds_of(wanted: int, at_hand: int, to_come: int) -> float:
    return 0.0 if wanted & ~at_hand & ~to_come else ODDS[size(wanted & ~at_hand)]


@compiled
def best_stretch(state: State, touching: int, at_hand: int, to_come: int) -> float:
    best = 0.0
    for low in range(RUNGS - state.sesta_length + 1):
        stretch = (1 << state.sesta_length) - 1 << low
        if stretch & touching:
            best = max(best, odds_of(stretch, at_hand, to_come))
    return best


@compiled
def chance_of_sesta(state: State, side: int, bag: Bag, live: Bag) -> float:
    """In each suit, from the hand alone or on one of the side's runs."""
    none = 1.0
    for suit in range(4):
        at_hand, to_come = rungs_of(bag.once, suit), rungs_of(live.once, suit)
        best = best_stretch(state, LADDER, at_hand, to_come)
        for meld in state.melds[: state.meld_count]:
            if meld.side == side and meld.kind == RUN and meld.line == suit:
                free = ~wild_places(meld) | freeable(state, meld, side)
                laid = natural_places(meld)
                best = max(best, best_stretch(state, wide(meld.places), laid | at_hand & free, to_come & free))
        none *= 1 - best
    return 1 - none


@compiled
def chance_of_poker(state: State, side: int, bag: Bag, live: Bag) -> float:
    none = 1.0
    for rank in range(RANKS):
        best = odds_of(THREES << rank, bag.once, live.once)
        for meld in state.melds[: state.meld_count]:
            is_free = wild_places(meld) == freeable(state, meld, side)
            if meld.side == side and meld.kind == SET and meld.line == rank and is_free:
                best = max(best, odds_of(THREES << rank, cards_at(meld, natural_places(meld)) | bag.once, live.once))
        none *= 1 - best * best  # Few of the ranks that lack a card are kept until it comes.
    return 1 - none


@compiled
def chance_of_needs(state: State, side: int, bag: Bag, live: Bag) -> float:
    sesta = chance_of_sesta(state, side, bag, live) if state.lacking[side] & SESTA else 1.0
    return sesta * (chance_of_poker(state, side, bag, live) if state.lacking[side] & POKER else 1.0)
