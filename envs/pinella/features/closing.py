"""How near a hand is to closing: the fewest cards that it would be left with, if it laid all that it can.

Where `outlook` lays for points, this lays to be rid of cards. It works on all four suits at once, and is quick enough
to be asked again for every card that might be drawn. It tries runs before sets and sets before runs, and no more.
"""

from typing import NamedTuple

from meldzoo.envs.core.bits import lowest, size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.features.bags import Bag, minus, plus
from meldzoo.envs.pinella.rules.cards import JOKER, MIDDLES, above, below, completing, in_other_suits, pairing
from meldzoo.envs.pinella.rules.melds import RUN, SET, beside, cards_at, open_places


class Openings(NamedTuple):
    """The sets of naturals that could be laid singly."""

    high: int  # On top of a run.
    low: int  # Under one.
    fourth: int  # As the fourth of a set.
    swap: int  # For a wild.


class Plan(NamedTuple):
    loose: int  # The cards that are left.
    unmelded: int  # The set of naturals that are left before any wild is laid.
    openings: Openings  # At that point.


@compiled
def openings_of(state: State, side: int) -> Openings:
    high = low = fourth = 0
    for meld in state.melds[: state.meld_count]:
        if meld.side == side and meld.kind == RUN:
            places = wide(meld.places)
            high |= cards_at(meld, beside(places) & places << 1)
            low |= cards_at(meld, beside(places) & places >> 1)
        elif meld.side == side and meld.kind == SET:
            fourth |= cards_at(meld, open_places(meld))
    swap = state.under_pinella[side]
    for other in range(state.sides):
        swap |= state.under_joker[other]
    return Openings(high, low, fourth, swap)


@compiled
def any_opening(openings: Openings) -> int:
    return openings.high | openings.low | openings.fourth | openings.swap


@compiled
def in_runs(naturals: int) -> int:
    middles = naturals & above(naturals) & below(naturals) & MIDDLES
    return middles | above(middles) | below(middles)


@compiled
def in_sets(naturals: int) -> int:
    first, second, third = in_other_suits(naturals)
    return naturals & (first & second | first & third | second & third)


@compiled
def with_runs(openings: Openings, runs: int) -> Openings:
    high, low = above(runs & MIDDLES) & ~runs, below(runs & MIDDLES) & ~runs
    return Openings(openings.high | high, openings.low | low, openings.fourth, openings.swap)


@compiled
def lay_naturals(bag: Bag, openings: Openings, sets_first: bool) -> tuple[Bag, Openings]:
    while True:
        runs = 0 if sets_first else in_runs(bag.once)
        bag = minus(bag, runs)
        sets = in_sets(bag.once)
        if not (runs or sets or sets_first):
            break
        bag, sets_first = minus(bag, sets), False
        high, low, fourth, swap = with_runs(openings, runs)
        openings = Openings(high, low, fourth | completing(sets) & in_other_suits(sets)[0] & ~sets, swap)
    high, low, fourth, swap = openings
    while bag.once & (high | low | fourth | swap):
        swapped = bag.once & swap
        raised = bag.once & high & ~swapped
        lowered = bag.once & low & ~swapped & ~raised
        filled = bag.once & fourth & ~swapped & ~raised & ~lowered
        bag = minus(Bag(bag.once, bag.twice, bag.wilds + size(swapped)), swapped | raised | lowered | filled)
        high, low = high & ~raised | above(raised & MIDDLES), low & ~lowered | below(lowered & MIDDLES)
        fourth, swap = fourth & ~filled, swap & ~swapped
    return bag, Openings(high, low, fourth, swap)


@compiled
def joined_by(place: int, naturals: int, openings: Openings) -> int:
    """The naturals that could be laid in a run with a wild in `place`, which is a set of one card."""
    upward = downward = 0
    step = above(place) & naturals
    while step:
        upward, step = upward | step, above(step & MIDDLES) & naturals
    step = below(place) & naturals
    while step:
        downward, step = downward | step, below(step & MIDDLES) & naturals
    if not place & MIDDLES:
        return upward * (size(upward) > 1) or downward * (size(downward) > 1)
    if size(upward | downward) > 1:
        return upward | downward
    return upward * (place & openings.high != 0) | downward * (place & openings.low != 0)


@compiled
def left_by_wilds(bag: Bag, openings: Openings) -> int:
    """Each wild in turn goes where it takes the most naturals with it."""
    has_run = openings.high | openings.low != 0
    while bag.wilds:
        first, second, third = in_other_suits(bag.once)
        paired = bag.once & (first | second | third)
        best = paired & -paired
        if best:
            first, second, third = in_other_suits(best)
            others = paired & (first | second | third)
            best |= others & -others
        places = (completing(bag.once) | openings.high | openings.low) & (above(bag.once) | below(bag.once))
        while places:
            joined = joined_by(places & -places, bag.once, openings)
            if size(joined) > size(best):
                best, has_run = joined, True
            places &= places - 1
        if not best:
            break
        bag = minus(Bag(bag.once, bag.twice, bag.wilds - 1), best)
    return size(bag.once) + size(bag.twice) + bag.wilds * (not has_run)


@compiled
def plan(bag: Bag, openings: Openings) -> Plan:
    best = Plan(size(bag.once) + size(bag.twice) + bag.wilds + 1, 0, openings)
    for sets_first in range(1 + (in_runs(bag.once) & in_sets(bag.once) != 0)):
        left, opened = lay_naturals(bag, openings, sets_first == 1)
        loose = left_by_wilds(left, opened)
        if loose < best.loose:
            best = Plan(loose, left.once, opened)
    return best


@compiled
def after_a_draw(bag: Bag, openings: Openings, now: Plan, unseen: Bag) -> tuple[float, float, float]:
    """Given the plan for the bag: the mean of the cards left after a draw, and the chances of at most 1 and 3."""
    cards = size(unseen.once) + size(unseen.twice) + unseen.wilds
    helpful = any_opening(now.openings) | (pairing(now.unmelded) if bag.wilds else 0) | completing(bag.once)
    helpful = helpful & unseen.once | int(unseen.wilds > 0) << JOKER
    others, total, closing, near = cards, 0, 0, 0
    while helpful:
        card = lowest(helpful)
        helpful &= helpful - 1
        copies = unseen.wilds if card == JOKER else 1 + (unseen.twice >> card & 1)
        loose = min(plan(plus(bag, card), openings).loose, now.loose + 1)
        others, total = others - copies, total + copies * loose
        closing, near = closing + copies * (loose <= 1), near + copies * (loose <= 3)
    loose, share = now.loose + 1, 1 / max(1, cards)
    total, closing, near = total + others * loose, closing + others * (loose <= 1), near + others * (loose <= 3)
    return total * share, closing * share, near * share
