"""What the pile offers the seat to move, and its rival.

A discard adds only one card to the pile, so most of what was found before it still holds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import State, left_of, side_of
from meldzoo.envs.pinella.features.bags import Bag, plus
from meldzoo.envs.pinella.features.closing import Openings, plan
from meldzoo.envs.pinella.features.knowledge import Knowledge, chance_to_meld
from meldzoo.envs.pinella.features.outlook import outlook
from meldzoo.envs.pinella.features.v0 import HUNDREDTH, haul, worth
from meldzoo.envs.pinella.rules.cards import NATURALS, completing, pairing
from meldzoo.envs.pinella.rules.state import own_side

NO_TAKE = 1000  # More cards than any take leaves.


class Takes(NamedTuple):
    """The takes that the seat could make."""

    reach: int  # The deepest with two naturals or a meld, or 0.
    wild_reach: int  # The same, with a wild's help.
    fewest: int  # The fewest cards that one of them leaves loose.
    worth: float  # That of the hand after the deepest.


@compiled
def can_take(state: State, hand: Bag, card: int) -> tuple[bool, bool]:
    """Down to a card, given the hand with all that lies above it: with no wild, and at all."""
    is_natural = card >= NATURALS or has(state.wanted[own_side(state)] | completing(hand.once), card)
    return is_natural, is_natural or (hand.wilds > 0 and has(pairing(hand.once), card))


@compiled
def own_takes(state: State, hand: Bag, openings: Openings, live: Bag) -> Takes:
    reach, wild_reach, fewest, deepest = 0, 0, NO_TAKE, hand
    for depth in range(1, state.pile_size + 1):
        card = state.pile[state.pile_size - depth]
        is_natural, is_possible = can_take(state, hand, card)
        hand = plus(hand, card)
        if is_possible:
            fewest, deepest, wild_reach = min(fewest, plan(hand, openings).loose), hand, depth
            reach = depth if is_natural else reach
    value = worth(outlook(state, own_side(state), deepest, live)) if wild_reach else 0.0
    return Takes(reach, wild_reach, fewest, value)


@compiled
def takes_after_discard(state: State, hand: Bag, before: Takes, loose_before: int, worth_before: float) -> Takes:
    """`own_takes`. Taking the discard back restores the hand, and each deeper take is one that there was before."""
    is_natural, is_possible = can_take(state, hand, state.pile[state.pile_size - 1])
    return Takes(
        before.reach + 1 if before.reach else int(is_natural),
        before.wild_reach + 1 if before.wild_reach else int(is_possible),
        min(before.fewest, loose_before if is_possible else NO_TAKE),
        before.worth if before.wild_reach else worth_before,
    )


@compiled
def note_own_takes(takes: Takes, loose: int, out: FeatureRecord) -> None:
    if takes.wild_reach:
        fewest = min(takes.fewest, loose + 1)
        out.reach, out.wild_reach = 0.1 * takes.reach, 0.1 * takes.wild_reach
        out.haul = takes.worth - out.ready - out.with_wilds - out.promise
        out.take_helps, out.take_closes = (loose + 1 - fewest) * 0.25, fewest <= 1


@compiled
def note_rivals_take(
    state: State, knows: Knowledge, chances: NDArray[np.float64], unchanged: int, out: FeatureRecord
) -> None:
    """`chances` has, by its place in the pile, the chance that the rival could meld each card: a discard, or one
    that lay there before the move.

    It is relied on for the set of naturals that are `unchanged`.
    """
    rival = left_of(state, state.to_move, 1)
    wanted = state.wanted[side_of(state, rival)] * state.opened[rival]
    known, points = knows.known, 0
    for depth in range(1, state.pile_size + 1):
        place = state.pile_size - depth
        card, chance = state.pile[place], 1.0
        points += state.points[card]
        if card >= NATURALS or has(wanted | (pairing(known.once) if known.wilds else completing(known.once)), card):
            out.rival_reach = 0.1 * depth
        elif has(unchanged, card):
            chance = chances[place]
        else:
            chance = chance_to_meld(card, known.once, knows)
        out.rival_takes += (1 - out.rival_takes) * chance
        out.rival_points += (points * HUNDREDTH - out.rival_points) * chance
        known = plus(known, card)
    out.rival_haul = haul(state, known, knows.live, False) - knows.rival_ready


@compiled
def fill_chances(state: State, knows: Knowledge, chances: NDArray[np.float64]) -> None:
    certain = knows.known.once
    for place in range(state.pile_size - 1, -1, -1):
        if state.pile[place] < NATURALS:
            chances[place] = chance_to_meld(state.pile[place], certain, knows)
            certain |= 1 << state.pile[place]
