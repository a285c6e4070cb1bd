"""Version 0 of Pinella's position features and action features. Points are in hundreds.

The *rival* is the next seat, which gets the first chance at a discard.
"""

from itertools import combinations

import numpy as np

from meldzoo.envs.core.bits import has, members
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.state import NO_CARD, Ints, State, States, left_of, side_of, stock_size
from meldzoo.envs.pinella.features.bags import Bag, plus
from meldzoo.envs.pinella.features.outlook import Outlook, outlook
from meldzoo.envs.pinella.rules.actions import CARD, DISCARD, MELD, SWAP, VERB, VERBS, WILD
from meldzoo.envs.pinella.rules.cards import (
    EVERY_NATURAL,
    JOKER,
    KINDS,
    NATURALS,
    PINELLA,
    at_least,
    completing,
    pairing,
)
from meldzoo.envs.pinella.rules.points import points_in
from meldzoo.envs.pinella.rules.scoring import closing_bonus, penalty
from meldzoo.envs.pinella.rules.state import naturals_held, own_side, unseen
from meldzoo.envs.pinella.rules.turns import move_open_cards

ACTION_CARDS = CARD
HUNDREDTH = 0.01
WHILE_LACKING = 0.25  # The share of its threat that a seat keeps while its side lacks what closing needs.

_OUTLOOK = ("ready", "with_wilds", "promise", "loose_points", "outs", "paired", "wilds")
_PILE = (
    "reach",  # How deep the seat could take the pile with two naturals or a meld, over 10.
    "wild_reach",  # The same, with a wild's help.
    "rival_reach",  # The same as `reach`, by the rival's known cards.
    "rival_haul",  # What the whole pile would add to what the rival is known to have ready or promised.
)
POSITION_FEATURES = features_type(
    *_OUTLOOK,
    *_PILE,
    "near_out",  # 1 / (1 + loose cards).
    "lead",  # In laid points, over the mean of the other sides.
    "own_penalty",
    "closing_gain",  # The bonus, and what the others' hands would cost them less what the partner's would.
    "rival_ready",  # By its known cards.
    "threat",  # The highest 1 / cards of an opponent that has opened.
    "hidden_threat",  # The same, for its cards that are not known to be layable.
    "stock_ending",  # 1 / (1 + the rounds that the stock lasts).
    "last_turn",
)
ACTION_FEATURES = features_type(
    ("verb", len(VERBS)),
    *_OUTLOOK,  # The change in each.
    *_PILE,  # After the move.
    "near_out",
    "goes_out",  # At most one loose card is left, and what closing needs is at hand.
    "nearly_empty",  # 1 / (1 + cards left).
    "cards",  # The change in their number, over 10.
    "laid",  # The points that the side's melds gain.
    "laid_by_others",  # The points that the other sides' melds gain.
    "joker",  # It lays, frees or discards a joker.
    "pinella",
    "exposed",  # The live copies of the card that a laid joker stands for.
    "points",  # Of the action's card.
    "rival_gain",  # What the rival could attach a discard for.
    "rival_melds",  # The chance that the rival holds two naturals to meld with a discard.
)


def _partners() -> Ints:
    """[naturals, 6, 2]: the pairs that make a meld with each card. NO_CARD pads it."""
    pairs = np.full((NATURALS, 6, 2), NO_CARD)
    for card in range(NATURALS):
        near = combinations(members(pairing(1 << card)), 2)
        found = [pair for pair in near if has(completing(1 << pair[0] | 1 << pair[1]), card)]
        pairs[card, : len(found)] = found
    return pairs


PARTNERS = _partners()


@compiled
def hand_of(state: State, seat: int) -> Bag:
    wilds = state.hand[seat, JOKER] + state.hand[seat, PINELLA]
    return Bag(naturals_held(state, seat), state.held_twice[seat] & EVERY_NATURAL, wilds)


@compiled
def bag_of(counts: Ints) -> Bag:
    return Bag(at_least(counts, 1), at_least(counts, 2), counts[JOKER] + counts[PINELLA])


@compiled
def worth(view: Outlook) -> float:
    return (view.ready + view.with_wilds + view.promise) * HUNDREDTH


@compiled
def reach(state: State, wanted: int) -> float:
    for place in range(state.pile_size):
        if has(wanted, state.pile[place]):
            return 0.1 * (state.pile_size - place)
    return 0.0


@compiled
def chance_to_meld(state: State, rival: int, card: int, unseen_copies: Ints, share: float) -> float:
    """That the rival holds a pair for `card`, when it holds each unseen card with the chance `share`."""
    none = 1.0
    for index in range(PARTNERS.shape[1]):
        both = 1.0
        for other in PARTNERS[card, index]:
            both *= 0.0 if other == NO_CARD else min(1.0, state.known[rival, other] + share * unseen_copies[other])
        none *= 1 - both
    return 1 - none


@compiled
def note_outlook(view: Outlook, wilds: int, out: FeatureRecord, sign: int) -> None:
    out.ready += sign * view.ready * HUNDREDTH
    out.with_wilds += sign * view.with_wilds * HUNDREDTH
    out.promise += sign * view.promise * HUNDREDTH
    out.loose_points += sign * view.loose_points * HUNDREDTH
    out.outs += sign * view.outs * 0.1
    out.paired += sign * view.paired * 0.2
    out.wilds += sign * wilds * 0.5


@compiled
def note_reach(state: State, hand: Bag, known: Bag, out: FeatureRecord) -> None:
    wanted, rivals = state.wanted[own_side(state)], state.wanted[side_of(state, left_of(state, state.to_move, 1))]
    out.reach = reach(state, wanted | completing(hand.once))
    out.wild_reach = reach(state, wanted | pairing(hand.once)) if hand.wilds else out.reach
    out.rival_reach = reach(state, rivals | completing(known.once))


@compiled
def haul(state: State, known: Bag, live: Bag, with_pile: bool) -> float:
    for card in state.pile[: state.pile_size * with_pile]:
        known = plus(known, card)
    return worth(outlook(state, side_of(state, left_of(state, state.to_move, 1)), known, live))


@compiled
def threat_of(state: State, seat: int, cards: int) -> float:
    return (WHILE_LACKING if state.lacking[side_of(state, seat)] else 1) / max(1, cards)


@compiled
def note_table(state: State, live: Bag, out: FeatureRecord) -> None:
    seat, side, others = state.to_move, own_side(state), state.sides - 1
    out.own_penalty = penalty(state, seat, points_in(state, state.hand[seat])) * HUNDREDTH
    out.closing_gain = closing_bonus(state) * HUNDREDTH
    for other in range(state.sides):
        out.lead += state.laid[other] * HUNDREDTH * (1 if other == side else -1 / others)
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        concealed = state.hand_size[other] - count_of(state.known[other])
        cost = penalty(state, other, points_in(state, state.known[other]) + state.mean_points * concealed) * HUNDREDTH
        out.closing_gain += -cost if side_of(state, other) == side else cost / others
        if side_of(state, other) != side and state.opened[other]:
            loose = concealed + outlook(state, side_of(state, other), bag_of(state.known[other]), live).loose
            out.threat = max(out.threat, threat_of(state, other, state.hand_size[other]))
            out.hidden_threat = max(out.hidden_threat, threat_of(state, other, loose))
    out.stock_ending = 1 / (1 + stock_size(state) / state.seats)
    out.last_turn = stock_size(state) < state.seats + (not state.laying)


@compiled
def count_of(counts: Ints) -> int:
    cards = 0
    for card in range(KINDS):
        cards += counts[card]
    return cards


@compiled
def note_move(state: State, after: State, action: int, unseen_copies: Ints, out: FeatureRecord) -> None:
    seat, side, verb, card = state.to_move, own_side(state), VERB[action], CARD[action]
    out.verb[verb] = 1
    out.cards = 0.1 * (after.hand_size[seat] - state.hand_size[seat])
    out.nearly_empty = 1 / (1 + after.hand_size[seat])
    for other in range(state.sides):
        gain = (after.laid[other] - state.laid[other]) * HUNDREDTH
        out.laid += gain * (other == side)
        out.laid_by_others += gain * (other != side)
    wild = max(card, WILD[action])
    out.joker, out.pinella = wild == JOKER, wild == PINELLA
    if card != NO_CARD:
        out.points = state.points[card] * 0.1
    if MELD <= verb < SWAP and wild == JOKER and card < NATURALS:
        out.exposed = 0.5 * (unseen_copies[card] + state.in_pile[card] + state.known[left_of(state, seat, 1), card])


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    seat, side, rival = state.to_move, own_side(state), left_of(state, state.to_move, 1)
    after, unseen_copies = spare[0], spare[1].in_pile
    for card in range(KINDS):
        unseen_copies[card] = unseen(state, seat, card)
    live, known, hand = bag_of(unseen_copies), bag_of(state.known[rival]), hand_of(state, seat)
    share = (state.hand_size[rival] - count_of(state.known[rival])) / max(1, count_of(unseen_copies))
    for card in state.pile[: state.pile_size]:
        live = plus(live, card)

    before = outlook(state, side, hand, live)
    note_outlook(before, hand.wilds, position, 1)
    note_reach(state, hand, known, position)
    note_table(state, live, position)
    position.near_out = 1 / (1 + before.loose)
    position.rival_ready = haul(state, known, live, False)
    position.rival_haul = haul(state, known, live, True) - position.rival_ready

    for index, action in enumerate(actions):
        out = by_action[index]
        spare[0] = state
        move_open_cards(after, action)
        left = hand_of(after, seat)
        view = outlook(after, side, left, live)
        note_outlook(view, left.wilds, out, 1)
        note_outlook(before, hand.wilds, out, -1)
        note_reach(after, left, known, out)
        note_move(state, after, action, unseen_copies, out)
        out.near_out, out.goes_out = 1 / (1 + view.loose), view.loose <= 1 and view.can_close == 1
        out.rival_haul = position.rival_haul
        if after.pile_size != state.pile_size:
            out.rival_haul = haul(after, known, live, True) - position.rival_ready
        if VERB[action] == DISCARD:
            card = CARD[action]
            out.rival_gain = state.gain[side_of(state, rival), card] * HUNDREDTH * state.opened[rival]
            out.rival_melds = 1.0 if card >= NATURALS else chance_to_meld(state, rival, card, unseen_copies, share)
