"""What some cards would come to if they were laid now, found greedily: onto the table first, then sestas and pokers,
then any melds, then melds that need a wild. It is a quick estimate, not the best possible play.
"""

from typing import NamedTuple

import numpy as np

from meldzoo.envs.core.bits import lowest, size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.features.bags import Bag, minus
from meldzoo.envs.pinella.features.needs import chance_of_needs
from meldzoo.envs.pinella.rules.cards import completing, in_other_suits, pairing
from meldzoo.envs.pinella.rules.melds import (
    BOTH_ACES,
    RUN,
    THREE_WILDS,
    Meld,
    beside,
    cards_at,
    cards_on,
    in_sestas,
    natural_places,
    open_places,
    rungs_of,
)
from meldzoo.envs.pinella.rules.points import natural_points, plain_points, points_of, run_points
from meldzoo.envs.pinella.rules.targets import freeable

FOR_NEEDS = 100  # What it is worth to have what closing needs, beyond the bonus.
ODDS = np.array([1, 1 / 2, 1 / 4, 1 / 8, 0, 0, 0, 0])  # A rough chance of getting so many cards.
MOST_LACKING = int(np.flatnonzero(ODDS)[-1])


class Outlook(NamedTuple):
    ready: int  # The points that naturals would add.
    with_wilds: int  # The further points that wilds would add, with the naturals that they make room for.
    promise: float  # The doubling of sestas and pokers that lack a few cards, by their odds.
    loose: int  # The cards that would be left,
    loose_points: int  # and their points.
    outs: int  # The live cards that would complete a natural meld, once the ready ones are laid.
    paired: int  # The cards that would then have a neighbour.
    can_close: float  # The chance of getting what closing needs, which is part of `promise`. It is 1 if at hand.


@compiled
def grown(rungs: int, at_hand: int) -> int:
    while beside(rungs) & at_hand:
        rungs |= beside(rungs) & at_hand
    return rungs


@compiled
def one_ace(rungs: int) -> int:
    return rungs & ~int(rungs & BOTH_ACES == BOTH_ACES)


@compiled
def sesta_promise(state: State, rungs: int, suit: int, bag: Bag, live: Bag) -> float:
    """For a run whose naturals fill `rungs`."""
    best = 0.0
    in_reach, to_come = rungs | rungs_of(bag.once, suit), rungs_of(live.once, suit)
    if size(in_reach) + MOST_LACKING >= state.sesta_length and not in_sestas(rungs, state.sesta_length):
        lows = in_reach | to_come  # The lowest rung of each stretch that can still be filled.
        for _ in range(state.sesta_length - 1):
            lows &= lows >> 1
        while lows:
            window, lows = (1 << state.sesta_length) - 1 << lowest(lows), lows & lows - 1
            if (size(window & rungs) >= 2) & (size(window & ~in_reach) <= MOST_LACKING):
                best = max(best, ODDS[size(window & ~in_reach)] * plain_points(state, window))
    return best


@compiled
def lay_on(state: State, meld: Meld, side: int, bag: Bag, live: Bag) -> tuple[Bag, int, float]:
    """Swap and attach all that fits. Returns what is left, the points that the side gains, and the meld's promise."""
    naturals, own = natural_places(meld), meld.side == side
    if meld.kind == RUN:
        at_hand = rungs_of(bag.once, meld.line)
        swapped = at_hand & freeable(state, meld, side)
        added = one_ace(swapped | (grown(wide(meld.places), at_hand) & ~meld.places if own else 0))
    else:
        place = freeable(state, meld, side) | open_places(meld) * own
        added = place if bag.once & cards_at(meld, place) else 0
        swapped = added & meld.places
    left = minus(bag, cards_at(meld, added))
    left = Bag(left.once, left.twice, left.wilds + size(swapped))
    if not own:
        return left, 0, 0.0
    if meld.kind == RUN:
        promise = sesta_promise(state, naturals | added, meld.line, left, live)
    else:
        lacking = cards_at(meld, 0b1111 & ~naturals & ~added)
        is_open = lacking and not lacking & ~live.once & ~left.once
        promise = ODDS[size(lacking)] * natural_points(state, meld, naturals | added) if is_open else 0.0
    if not added:
        return left, 0, promise
    gain = natural_points(state, meld, naturals | added) - natural_points(state, meld, naturals)
    return left, gain - state.wild_points * size(swapped), promise


@compiled
def lay_runs(state: State, bag: Bag, live: Bag, shortest: int) -> tuple[Bag, int, float]:
    points, promise = 0, 0.0
    for suit in range(4):
        at_hand = rungs_of(bag.once, suit)
        starts = at_hand & at_hand >> 1 & at_hand >> 2
        while starts:
            rungs = grown(starts & -starts, at_hand)
            starts &= ~rungs
            if size(rungs) >= shortest and not cards_on(rungs, suit) & ~bag.once:
                bag = minus(bag, cards_on(rungs, suit))
                points += run_points(state, one_ace(rungs))
                promise += sesta_promise(state, rungs, suit, bag, live)
    return bag, points, promise


@compiled
def lay_sets(state: State, bag: Bag, live: Bag, pokers_only: bool) -> tuple[Bag, int, float]:
    first, second, third = in_other_suits(bag.once)
    fourths = first & second & third
    pokers = bag.once & fourths
    threes = 0 if pokers_only else bag.once & ~pokers & (first & second | first & third | second & third)
    promise = 0.0 if pokers_only else 3 * ODDS[1] * points_of(state, fourths & ~pokers & live.once)
    return minus(bag, pokers | threes), 2 * points_of(state, pokers) + points_of(state, threes), promise


@compiled
def lay_wilds(state: State, bag: Bag, has_room: bool) -> tuple[Bag, int]:
    points = 0
    while bag.wilds:
        paired = bag.once & pairing(bag.once)
        if not paired and not has_room:
            break
        pair = paired & -paired
        if pair:
            pair |= 1 << lowest(paired & pairing(pair))
        points += state.wild_points + points_of(state, pair)
        bag = minus(Bag(bag.once, bag.twice, bag.wilds - 1), pair)
    return bag, points


@compiled
def outlook(state: State, side: int, bag: Bag, live: Bag) -> Outlook:
    """`live` has the cards that may yet be had."""
    can_close = chance_of_needs(state, side, bag, live) if state.lacking[side] else 1.0
    ready, promise = 0, (can_close - 1) * (state.closing_bonus + FOR_NEEDS)
    for meld in state.melds[: state.meld_count]:
        if meld.kind != THREE_WILDS and (meld.side == side or meld.jokers):
            bag, points, more = lay_on(state, meld, side, bag, live)
            ready, promise = ready + points, promise + more
    for sweep in range(3):
        if not bag.once & completing(bag.once):
            break
        bag, for_runs, of_runs = lay_runs(state, bag, live, 3 if sweep else state.sesta_length)
        bag, for_sets, of_sets = lay_sets(state, bag, live, sweep == 0)
        ready, promise = ready + for_runs + for_sets, promise + of_runs + of_sets
    wanted = completing(bag.once)
    outs, paired = size(wanted & live.once) + size(wanted & live.twice), size(bag.once & pairing(bag.once))
    bag, with_wilds = lay_wilds(state, bag, state.wild_room[side] != 0)
    loose = size(bag.once) + size(bag.twice) + bag.wilds
    loose_points = points_of(state, bag.once) + points_of(state, bag.twice) + state.wild_points * bag.wilds
    return Outlook(ready, with_wilds, promise, loose, loose_points, outs, paired, can_close)
