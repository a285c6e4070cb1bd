"""Version 0 of Pinochle's position features and action features. Meld points are in hundreds."""

import numpy as np

from meldzoo.envs.core.bits import has, size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.state import NO_CARD, NOBODY, Ints, State, States, left_of
from meldzoo.envs.pinochle.features.counting import (
    chance_to_hold,
    chance_to_ruff,
    chances_in_trick,
    chances_to_declare,
    length,
    melds_waiting,
)
from meldzoo.envs.pinochle.rules.actions import ACTIONS, DIX, FIRST_MELD, PASS
from meldzoo.envs.pinochle.rules.cards import POINTS, both_copies, count, holds, minus, once, twice
from meldzoo.envs.pinochle.rules.declaring import declarable, usable
from meldzoo.envs.pinochle.rules.melds import MARRIAGES, MELD_TYPES, MELDS, NEEDS, SINGLE_RUN, TYPES, is_double
from meldzoo.envs.pinochle.rules.state import DECLARING, FOLLOWING, concealed, in_other_hands_or_stock, unseen
from meldzoo.envs.tricks.cards import RANKS, nine_of, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating

ACTION_CARDS = np.array([action if action < FIRST_MELD else NO_CARD for action in range(ACTIONS)])
HUNDREDTH = 0.01

POSITION_FEATURES = features_type(
    "trumps",  # Trumps held, over 4.
    "trumps_out",  # Trumps in other hands or the stock.
    "top_trumps",  # Trumps held that are above all of those.
    "points_held",  # In tricks, over 50.
    "complete",  # The melds that the seat holds and has not declared.
    "prospects",  # The melds that it may yet draw, by their chances.
    "rival_prospects",  # The melds that the opponent may hold or draw.
    "urgency",  # 1 / the chances left to declare.
)
ACTION_FEATURES = features_type(
    ("rank", RANKS),
    "takes",  # It would take the trick as it stands.
    "holds_up",  # This and the next are as `chances_in_trick` gives them.
    "partner_rescues",
    "stake",  # The points in the trick with it, over 20, for or against by `holds_up`.
    "above",  # Copies of higher cards of its suit outside the hand, over 4.
    "guards",  # Lower cards of its suit in the hand.
    "length",  # All of its suit in the hand.
    "length_out",  # All of its suit outside the hand.
    "cheapest",  # It is the lowest card of its suit in the hand that does as much in this trick.
    ("ruffs", 3),  # For each seat to the left, the chance that it can trump the suit.
    ("tops", 3),  # For each seat to the left, the chance that it has a higher card of the suit.
    "complete_lost",
    "prospects_lost",
    "best_meld",  # The best meld that the seat could declare after this card.
    "melds_waiting",  # How many it could declare.
    "dix_kept",
    ("declares", MELD_TYPES + 2),  # A meld of each type, the dix, or nothing.
    "declared",
    "spoils",  # The prospect of the double, or the marriage in a run, that it gives up.
)


@compiled
def prospect(state: State, meld: int, ready: int, hidden: int, draws: int) -> float:
    """A meld's points, times the chance that so many `draws` from the bag `hidden` add what the bag `ready` lacks."""
    missing, points = minus(NEEDS[state.trump, meld], ready), state.meld_values[state.trump, meld] * HUNDREDTH
    if has(missing, state.upcard) and has(ready, nine_of(state.trump)):
        missing, points = minus(missing, 1 << state.upcard), 0.8 * points
    if not holds(hidden, missing):
        return 0.0
    share, either_copy = draws / size(hidden), size(once(missing) & twice(hidden))
    return points * power(share * (2 - share), either_copy) * power(share, size(missing) - either_copy)


@compiled
def power(base: float, exponent: int) -> float:
    """For an exponent under 8, with no loop whose end the processor would have to guess."""
    square = base * base
    return (base if exponent & 1 else 1) * (square if exponent & 2 else 1) * (square * square if exponent & 4 else 1)


@compiled
def note_melds(state: State, hidden: int, position: FeatureRecord, actions: Ints, by_action: FeatureRecord) -> None:
    """Two hands, while there is a stock."""
    seat, draws = state.to_move, chances_to_declare(state) - 1
    rivals_draws = draws + size(state.hand[1 - seat]) - size(state.known[1 - seat])
    position.urgency = 1 / (draws + 1)
    playable = once(state.hand[seat])  # In free play, these are the actions, in this order.
    for meld in range(MELDS):
        needs, ready = NEEDS[state.trump, meld], usable(state, seat, TYPES[meld])
        rivals = minus(state.known[1 - seat], state.spent[1 - seat, TYPES[meld]])
        position.rival_prospects += prospect(state, meld, rivals, hidden, rivals_draws)
        worth, complete = prospect(state, meld, ready, hidden, draws), holds(ready, needs)
        position.complete += worth * complete
        position.prospects += worth * (not complete)
        if state.phase == DECLARING:
            for index, action in enumerate(actions):
                declared = action - FIRST_MELD
                spoilt = state.trump if declared == SINGLE_RUN and meld < MARRIAGES else declared + 1
                is_spoilt = meld == spoilt and MARRIAGES <= declared < MELDS and not is_double(declared)
                by_action[index].spoils += worth * is_spoilt
            continue
        cards = playable & needs & ~state.spent[seat, TYPES[meld]] if worth else 0
        while cards:
            card, cards = cards & -cards, cards & cards - 1
            out, lost = (
                by_action[size(playable & card - 1)],
                worth - prospect(state, meld, minus(ready, card), hidden, draws),
            )
            out.complete_lost += lost * complete
            out.prospects_lost += lost * (not complete)


@compiled
def note_play(state: State, card: int, hidden: int, outside: int, melds: int, out: FeatureRecord) -> None:
    seat, suit = state.to_move, suit_of(card)
    left, higher = minus(state.hand[seat], 1 << card), beating(card, suit)
    lower = suit_cards(suit) & ~higher & ~(1 << card)
    winners = -1 if state.taker == NOBODY else beating(state.trick[state.taker], state.trump)
    out.rank[card % RANKS], out.takes = 1, has(winners, card)
    out.cheapest = not left & lower & (winners if has(winners, card) else -1)
    out.holds_up, out.partner_rescues = chances_in_trick(state, hidden, card)
    points = POINTS[card]
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        points += 0 if state.trick[other] == NO_CARD else POINTS[state.trick[other]]
        out.ruffs[places - 1] = chance_to_ruff(state, hidden, other, suit, suit_cards(state.trump))
        out.tops[places - 1] = chance_to_hold(state, hidden, other, higher)
    out.stake = (2 * out.holds_up - 1) * points * 0.05
    out.above, out.guards = size(outside & both_copies(higher)) * 0.25, size(left & both_copies(lower)) * 0.25
    out.length, out.length_out = length(left, suit) * 0.25, length(outside, suit) * 0.25
    if state.phase != FOLLOWING:
        best, waiting = melds_waiting(state, melds, left)
        out.best_meld, out.melds_waiting = best * HUNDREDTH, waiting * 0.5
        out.dix_kept = has(minus(concealed(state, seat), 1 << card), nine_of(state.trump))


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    seat, trump = state.to_move, state.trump
    hand, hidden, outside = state.hand[seat], unseen(state, seat), in_other_hands_or_stock(state, seat)
    rivals, melds = outside & suit_cards(trump), 0 if state.phase == FOLLOWING else declarable(state, seat)
    position.trumps, position.trumps_out = length(hand, trump) * 0.25, length(outside, trump) * 0.25
    position.top_trumps = length(hand & both_copies((rivals ^ rivals - 1) & suit_cards(trump)), trump) * 0.25
    for card in range(FIRST_MELD):
        position.points_held += count(hand, card) * POINTS[card] * 0.02
    for index, action in enumerate(actions):
        out = by_action[index]
        if action < FIRST_MELD:
            note_play(state, wide(action), hidden, outside, melds, out)
        elif action < DIX:
            out.declares[TYPES[action - FIRST_MELD]] = 1
            out.declared = state.meld_values[trump, action - FIRST_MELD] * HUNDREDTH
        else:
            out.declares[MELD_TYPES + (action == PASS)] = 1
    if state.phase != FOLLOWING:
        note_melds(state, hidden, position, actions, by_action)
