"""How near a hand is to closing: the fewest cards that it would be left with, if it laid all that it can.

Where `outlook` lays for points, this lays to be rid of cards. It works on all four suits at once, and is quick enough
to be asked again for every card that might be drawn. It tries runs before sets and sets before runs, and no more.
"""

from typing import NamedTuple

from meldzoo.envs.core.bits import has, lowest, size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import Ints, State
from meldzoo.envs.pinella.features.bags import Bag, minus, plus
from meldzoo.envs.pinella.rules.cards import JOKER, MIDDLES, NATURALS, above, below, completing, in_other_suits, pairing
from meldzoo.envs.pinella.rules.melds import RUN, SET, beside, cards_at, open_places

EVERY_CARD = -1


class Openings(NamedTuple):
    """The sets of naturals that could be laid singly."""

    high: int  # On top of a run.
    low: int  # Under one.
    fourth: int  # As the fourth of a set.
    swap: int  # For a wild.


class Plan(NamedTuple):
    loose: int  # How many cards are left.
    unmelded: Bag  # What is left before any wild is laid.
    openings: Openings  # At that point.
    idle: int  # The set of naturals that are left at the end, in every order that was tried.
    upsetting: int  # The set of cards with which the naturals might be laid otherwise.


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
def best_for_a_run(naturals: int, openings: Openings, least: int) -> int:
    """The most naturals that one wild can take into a run, if they are at `least` 1 or 3. Of equals, the lowest.

    The naturals hold no run, so at most two lie in a row on either side of the wild.
    """
    under_one, over_one = below(naturals), above(naturals)  # The places for the wild.
    under_two, over_two = below(naturals & under_one & MIDDLES), above(naturals & over_one & MIDDLES)
    fours, threes = under_two & over_two & MIDDLES, (under_two & over_one | under_one & over_two) & MIDDLES
    twos = under_two | over_two | under_one & over_one & MIDDLES
    ones = (under_one & openings.high | over_one & openings.low) & MIDDLES
    places = fours or threes or (twos or ones) * (least == 1)
    place = places & -places
    upward, downward = above(place) & naturals, below(place) & naturals
    upward, downward = upward | above(upward & MIDDLES) & naturals, downward | below(downward & MIDDLES) & naturals
    if place & ~MIDDLES:  # An ace ends its run.
        return upward if place & under_two else downward
    return upward | downward


@compiled
def left_by_wilds(bag: Bag, openings: Openings) -> tuple[int, int]:
    """Each wild in turn goes where it takes the most naturals with it. Returns how many cards are left, and which."""
    has_run = openings.high | openings.low != 0
    while bag.wilds:
        first, second, third = in_other_suits(bag.once)
        paired = bag.once & (first | second | third)
        first, second, third = in_other_suits(paired & -paired)
        others = paired & (first | second | third)
        pair = paired & -paired | others & -others
        run = best_for_a_run(bag.once, openings, 3 if pair else 1)
        if not run | pair:
            break
        bag, has_run = minus(Bag(bag.once, bag.twice, bag.wilds - 1), run or pair), has_run or run != 0
    return size(bag.once) + size(bag.twice) + bag.wilds * (not has_run), bag.once


@compiled
def plan(bag: Bag, openings: Openings) -> Plan:
    left, opened = lay_naturals(bag, openings, False)
    loose, idle = left_by_wilds(left, opened)
    if not in_runs(bag.once) & in_sets(bag.once):
        return Plan(loose, left, opened, idle, completing(bag.once) | any_opening(opened))
    left_too, opened_too = lay_naturals(bag, openings, True)
    loose_too, idle_too = left_by_wilds(left_too, opened_too)
    if loose_too < loose:
        loose, left, opened = loose_too, left_too, opened_too
    return Plan(loose, left, opened, idle & idle_too, EVERY_CARD)


@compiled
def with_card(bag: Bag, openings: Openings, now: Plan, card: int) -> tuple[int, int]:
    """Given the plan for the bag, the `loose` and `idle` of that for one more card."""
    if not has(now.upsetting, card):
        return left_by_wilds(plus(now.unmelded, card), now.openings)
    then = plan(plus(bag, card), openings)
    return then.loose, then.idle


@compiled
def after_a_draw(
    before: Bag, openings: Openings, was: Plan, discard: int, now: Plan, unseen: Bag, memo: Ints
) -> tuple[float, float, float]:
    """The mean of the cards left after a discard and then a draw, and the chances of at most 1 and 3.

    `discard` may be NO_CARD. `was` and `now` are the plans before and after it. A natural that no order lays has no
    bearing on the others, so one plan for the whole hand and the drawn card serves most discards. `memo` keeps that by
    the card, and begins as zeros.
    """
    natural = 1 << discard if 0 <= discard < NATURALS else 0
    bag = minus(Bag(before.once, before.twice, before.wilds - (discard >= NATURALS)), natural)
    cards = size(unseen.once) + size(unseen.twice) + unseen.wilds
    helpful = any_opening(now.openings) | (pairing(now.unmelded.once) if bag.wilds else 0) | completing(bag.once)
    helpful = helpful & unseen.once | int(unseen.wilds > 0) << JOKER
    others, total, closing, near = cards, 0, 0, 0
    while helpful:
        card = lowest(helpful)
        helpful &= helpful - 1
        if natural and not memo[card]:
            loose, idle = with_card(before, openings, was, card)
            memo[card] = loose + 1 << NATURALS | idle
        loose = (memo[card] >> NATURALS) - 2 if memo[card] & natural else with_card(bag, openings, now, card)[0]
        loose = min(loose, now.loose + 1)
        copies = unseen.wilds if card == JOKER else 1 + (unseen.twice >> card & 1)
        others, total = others - copies, total + copies * loose
        closing, near = closing + copies * (loose <= 1), near + copies * (loose <= 3)
    loose, share = now.loose + 1, 1 / max(1, cards)
    total, closing, near = total + others * loose, closing + others * (loose <= 1), near + others * (loose <= 3)
    return total * share, closing * share, near * share
