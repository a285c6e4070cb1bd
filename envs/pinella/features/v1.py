"""Version 1 of Pinella's features. Points are in hundreds, and the *rival* is the next seat.

The same figures describe the seat's standing now, and the change that each of its moves would make in it.
"""

from typing import NamedTuple

import numpy as np
from numba import literal_unroll

from meldzoo.envs.core.bits import has, lowest, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.loops import clear
from meldzoo.envs.core.match_features import RACE, best_rival, note_opening, note_race
from meldzoo.envs.core.state import NO_CARD, Ints, State, States, left_of, side_of, stock_size
from meldzoo.envs.pinella.features.bags import Bag, plus
from meldzoo.envs.pinella.features.closing import Openings, Plan, after_a_draw, any_opening, openings_of, plan
from meldzoo.envs.pinella.features.knowledge import Knowledge, chance_to_meld, copies
from meldzoo.envs.pinella.features.outlook import Outlook, outlook
from meldzoo.envs.pinella.features.pile import (
    Takes,
    fill_chances,
    note_own_takes,
    note_rivals_take,
    own_takes,
    takes_after_discard,
)
from meldzoo.envs.pinella.features.v0 import (
    HUNDREDTH,
    bag_of,
    count_of,
    hand_of,
    haul,
    threat_of,
    worth,
)
from meldzoo.envs.pinella.rules.actions import CARD, DISCARD, DRAW, VERB, VERBS, WILD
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
from meldzoo.envs.pinella.rules.points import points_in, points_of
from meldzoo.envs.pinella.rules.scoring import closing_bonus, penalty
from meldzoo.envs.pinella.rules.state import own_side, receive, unseen
from meldzoo.envs.pinella.rules.turns import move_open_cards

ACTION_CARDS = CARD

_STANDING = (
    # The hand, as `outlook` has it.
    "ready",
    "with_wilds",
    "promise",
    "loose_points",
    "outs",
    "paired",
    "wilds",
    # The hand, as `closing` has it.
    "loose",
    "near_out",  # 1 / (1 + loose cards).
    "goes_out",  # At most one is left, and what closing needs is at hand.
    "unmelded",  # The loose cards before the wilds are laid.
    "lay_offs",  # The unseen cards that could be laid singly.
    "hooks",  # The unseen cards that would make a meld with two of the hand, so that the pile could be taken.
    "draw_helps",  # For a draw, or a discard that breaks no meld: the cards that the draw would be rid of,
    "draw_closes",  # and the chances that it leaves at most one,
    "draw_nears",  # or three.
    "cards",
    "nearly_empty",  # 1 / (1 + cards).
    "penalty",  # What the hand would cost.
    "opened",
    "bonus",  # For closing now, by the chance of having what that needs.
    # The table.
    "lead",  # In laid points, over the mean of the other sides.
    "table_outs",  # The unseen cards that could be laid on the side's melds,
    "partner_outs",  # and those that the partner is known to hold.
    "wanted",  # The points that the unseen cards would add to the side's melds.
    "exposed",  # The copies that others may get of the cards that its jokers stand for.
    "withheld",  # The points that the rival could attach from the hand.
    # The pile.
    "pile_size",
    "reach",  # How deep the seat could take it with two naturals or a meld, over 10.
    "wild_reach",  # The same, with a wild's help.
    "haul",  # What the deepest take would add to the points ready or promised.
    "take_helps",  # The most cards that a take would be rid of.
    "take_closes",
    "rival_takes",  # The chance that the rival can take it,
    "rival_points",  # and the points of the cards that it would get, on average.
    "rival_reach",  # The same as `reach`, by the rival's known cards.
    "rival_haul",  # What the whole pile would add to what the rival is known to have ready or promised.
)
POSITION_FEATURES = features_type(
    *_STANDING,
    "laying",
    "stock",
    "stock_ending",  # 1 / (1 + the rounds that the stock lasts).
    "last_turn",
    "unseen_wilds",  # Their share of the unseen cards, times 10.
    "rival_ready",  # By its known cards.
    "rival_wilds",
    "rival_lay_offs",
    "closing_gain",  # What the others' hands would cost them, less what the partner's would.
    ("cards_of", 3),  # This and the next four are for each seat to the left.
    ("nearly_empty_of", 3),
    ("concealed_of", 3),
    ("near_out_of", 3),  # Taking every concealed card for loose.
    ("opened_of", 3),
    ("match_opening", RACE),  # By the scores before the deal,
    ("match_closing", RACE),  # by those that closing now would bring,
    ("match_caught", RACE),  # and by those if the leading opponent closed.
)
ACTION_FEATURES = features_type(
    *_STANDING,
    ("verb", len(VERBS)),
    "joker",  # It lays, frees or discards a joker.
    "pinella",
    "points",  # Of the action's card.
    "laid",  # The points that the side's melds gain.
    # For a discard.
    "rival_gain",  # What the rival could attach it for,
    "rival_swaps",  # whether it frees a wild,
    "rival_melds",  # and the chance that the rival holds two naturals to meld with it.
    "near_known",  # Its neighbours among the rival's known cards,
    "near_discarded",  # and among the rival's discards.
    "twin_discarded",
    "seat_after_gain",  # What the seat after the rival could attach it for.
)


class Hand(NamedTuple):
    """That of the seat to move, and what can be made of it."""

    bag: Bag
    openings: Openings
    outlook: Outlook
    plan: Plan


@compiled
def appraised(state: State, openings: Openings, live: Bag) -> Hand:
    bag = hand_of(state, state.to_move)
    return Hand(bag, openings, outlook(state, own_side(state), bag, live), plan(bag, openings))


@compiled
def gains(state: State, side: int, bag: Bag) -> float:
    cards, points = state.wanted[side] & bag.once, 0
    while cards:
        points += state.gain[side, lowest(cards)] * copies(bag, cards & -cards)
        cards &= cards - 1
    return points * HUNDREDTH


@compiled
def note_standing(state: State, knows: Knowledge, hand: Hand, takes: Takes, out: FeatureRecord) -> None:
    """All but the draw, the rival's take, and what is `wanted`, which no discard changes."""
    seat, side = state.to_move, own_side(state)
    bag, openings, view, now = hand
    out.ready, out.with_wilds = view.ready * HUNDREDTH, view.with_wilds * HUNDREDTH
    out.promise, out.loose_points = view.promise * HUNDREDTH, view.loose_points * HUNDREDTH
    out.outs, out.paired, out.wilds = view.outs * 0.1, view.paired * 0.2, bag.wilds * 0.5

    out.loose, out.near_out, out.goes_out = now.loose * 0.2, 1 / (1 + now.loose), now.loose <= 1 and view.can_close == 1
    out.unmelded, out.lay_offs = size(now.unmelded.once) * 0.2, copies(knows.unseen, any_opening(now.openings)) * 0.1
    out.hooks = copies(knows.unseen, completing(bag.once)) * 0.1
    out.cards, out.nearly_empty = state.hand_size[seat] * 0.1, 1 / (1 + state.hand_size[seat])
    out.penalty = (
        penalty(state, seat, points_of(state, bag.once) + points_of(state, bag.twice) + state.wild_points * bag.wilds)
        * HUNDREDTH
    )
    out.opened, out.bonus = state.opened[seat], closing_bonus(state) * view.can_close * HUNDREDTH - 1

    for other in range(state.sides):
        out.lead += state.laid[other] * HUNDREDTH * (1 if other == side else -1 / (state.sides - 1))
    out.withheld = gains(state, side_of(state, left_of(state, seat, 1)), bag)
    out.table_outs = copies(knows.unseen, any_opening(openings)) * 0.1
    out.partner_outs = size(knows.partners & any_opening(openings)) * 0.5
    out.exposed = 0.5 * (copies(knows.live, state.under_joker[side]) + copies(knows.known, state.under_joker[side]))

    out.pile_size = state.pile_size * 0.1
    note_own_takes(takes, now.loose, out)
    out.take_closes *= view.can_close


@compiled
def note_draw(hand: Hand, discard: int, then: Hand, knows: Knowledge, memo: Ints, out: FeatureRecord) -> None:
    mean, out.draw_closes, out.draw_nears = after_a_draw(
        hand.bag, hand.openings, hand.plan, discard, then.plan, knows.unseen, memo
    )
    out.draw_helps = then.plan.loose + 1 - mean
    out.draw_closes *= then.outlook.can_close


@compiled
def cost_of_hand(state: State, seat: int) -> float:
    """As far as the others can tell."""
    concealed = state.hand_size[seat] - count_of(state.known[seat])
    return penalty(state, seat, points_in(state, state.known[seat]) + state.mean_points * concealed)


@compiled
def note_others(state: State, knows: Knowledge, out: FeatureRecord) -> None:
    seat, side = state.to_move, own_side(state)
    for places in range(1, state.seats):
        other, place = left_of(state, seat, places), places - 1
        cards, openings = state.hand_size[other], openings_of(state, side_of(state, other))
        concealed, cost = cards - count_of(state.known[other]), cost_of_hand(state, other) * HUNDREDTH
        out.closing_gain += -cost if side_of(state, other) == side else cost / (state.sides - 1)
        out.cards_of[place], out.nearly_empty_of[place] = cards * 0.1, 1 / max(1, cards)
        out.concealed_of[place], out.opened_of[place] = concealed * 0.1, state.opened[other]
        out.near_out_of[place] = threat_of(state, other, concealed + plan(bag_of(state.known[other]), openings).loose)
        if places == 1:
            out.rival_lay_offs = copies(knows.unseen, any_opening(openings)) * 0.1
    out.rival_ready, out.rival_wilds = knows.rival_ready, knows.known.wilds * 0.5


@compiled
def note_match(state: State, out: FeatureRecord) -> None:
    seat, side, rival = state.to_move, own_side(state), best_rival(state, state.scores)
    own, rivals = 1.0 * state.scores[side] + state.laid[side], 1.0 * state.scores[rival] + state.laid[rival]
    rivals_hands = 0.0
    for other in range(state.seats):
        if side_of(state, other) == rival:
            rivals_hands += cost_of_hand(state, other)
        elif side_of(state, other) == side and other != seat:
            own -= cost_of_hand(state, other)
    bonus, in_hand = closing_bonus(state), (out.ready + out.with_wilds + out.loose_points) / HUNDREDTH
    note_opening(state, out.match_opening)
    note_race(state, own + in_hand + bonus, rivals - rivals_hands, out.match_closing)
    note_race(state, own - out.penalty / HUNDREDTH, rivals + rivals_hands / 2 + bonus, out.match_caught)


@compiled
def note_discard(state: State, card: int, knows: Knowledge, discarded: int, swaps: int, out: FeatureRecord) -> None:
    """All but the chance that the rival melds a natural. `swaps` are the naturals with which it could free a wild."""
    seat = state.to_move
    rival, after = left_of(state, seat, 1), left_of(state, seat, 2)
    out.rival_gain = state.gain[side_of(state, rival), card] * 0.05 * state.opened[rival]
    out.seat_after_gain = state.gain[side_of(state, after), card] * 0.05 * (after != seat)
    if card >= NATURALS:
        out.rival_melds = 1
        return
    out.rival_swaps, near = has(swaps, card), pairing(1 << card)
    out.near_known, out.near_discarded = size(near & knows.known.once) * 0.5, size(near & discarded) * 0.5
    out.twin_discarded = has(discarded, card)


@compiled
def subtract_standing(position: FeatureRecord, out: FeatureRecord) -> None:
    for name in literal_unroll(_STANDING):
        out[name] -= position[name]


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    seat, side, rival = state.to_move, own_side(state), left_of(state, state.to_move, 1)
    after, unseen_copies = spare[0], spare[1].in_pile
    for card in range(KINDS):
        unseen_copies[card] = unseen(state, seat, card)
    live = hidden = bag_of(unseen_copies)
    for card in state.pile[: state.pile_size]:
        live = plus(live, card)
    known, each = bag_of(state.known[rival]), 1 / max(1, count_of(unseen_copies))
    share = (state.hand_size[rival] - count_of(state.known[rival])) * each
    partners = at_least(state.known[left_of(state, seat, 2)], 1) if state.sides < state.seats else 0
    knows = Knowledge(hidden, live, known, partners, share, haul(state, known, live, False))
    discarded, swaps = at_least(state.discarded[rival], 1), openings_of(state, side_of(state, rival)).swap

    room = spare[1:].view(np.int64)
    memo, chances = room[:KINDS], room[KINDS:].view(np.float64)
    clear(memo)
    fill_chances(state, knows, chances)

    hand = appraised(state, openings_of(state, side), live)
    takes = own_takes(state, hand.bag, hand.openings, live)
    note_standing(state, knows, hand, takes, position)
    position.wanted = gains(state, side, hidden)
    note_rivals_take(state, knows, chances, EVERY_NATURAL, position)
    note_others(state, knows, position)
    position.laying, position.stock, position.unseen_wilds = (
        state.laying,
        stock_size(state) / 77,
        hidden.wilds * each * 10,
    )
    position.stock_ending = 1 / (1 + stock_size(state) / state.seats)
    position.last_turn = stock_size(state) < state.seats + (not state.laying)
    if state.match:
        note_match(state, position)

    spare[0] = state
    for index, action in enumerate(actions):
        out, verb, card = by_action[index], VERB[action], CARD[action]
        natural = 1 << card if verb == DISCARD and card < NATURALS else 0
        move_open_cards(after, action)
        then, takes_then = hand, takes
        if verb != DRAW:
            then = appraised(after, hand.openings if verb == DISCARD else openings_of(after, side), live)
        if verb == DISCARD:
            takes_then = takes_after_discard(after, then.bag, takes, hand.plan.loose, worth(hand.outlook))
        elif verb != DRAW:
            takes_then = own_takes(after, then.bag, then.openings, live)
        note_standing(after, knows, then, takes_then, out)
        out.wanted = position.wanted if verb in (DISCARD, DRAW) else gains(after, side, hidden)
        # Trying every draw takes much of the time, so it is not done for a discard that breaks a meld.
        if verb in (DISCARD, DRAW) and then.plan.loose <= hand.plan.loose:
            note_draw(hand, card, then, knows, memo, out)
        if natural:
            out.rival_melds = chances[state.pile_size] = chance_to_meld(card, known.once, knows)
        if after.pile_size == state.pile_size:
            out.rival_takes, out.rival_points = position.rival_takes, position.rival_points
            out.rival_reach, out.rival_haul = position.rival_reach, position.rival_haul
        else:
            note_rivals_take(after, knows, chances, ~pairing(natural) * (verb == DISCARD), out)
        subtract_standing(position, out)
        out.verb[verb], out.laid = 1, (after.laid[side] - state.laid[side]) * HUNDREDTH
        out.joker, out.pinella = max(card, WILD[action]) == JOKER, max(card, WILD[action]) == PINELLA
        out.points = 0 if card == NO_CARD else state.points[card] * 0.1
        if verb == DISCARD:
            note_discard(state, card, knows, discarded, swaps, out)
            receive(after, seat, card)  # That undoes all of it that is read here, and is quicker than a copy.
            after.pile_size -= 1
        elif verb != DRAW:
            spare[0] = state
