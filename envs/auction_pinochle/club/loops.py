"""The convention over many games."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.auction_pinochle.club.meanings import allows, is_true, must_answer, told_by
from meldzoo.envs.auction_pinochle.rules.bags import EMPTY, LAYERS, Bag, store, stored_in, total, with_cards
from meldzoo.envs.auction_pinochle.rules.melds import married_suits
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, NAMING
from meldzoo.envs.core.bits import list_members
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NOBODY, Ints, State, States, left_of, random_below

SUBJECT = "club's bidding"
MOST_TRIES = 3000  # For one hand. Double aces take some hundreds, and a person's bid may be true of no hand.


@entry(SUBJECT, nogil=True)
def allowed(states: States, rows: Ints, actions: Ints, bounds: Ints, out: NDArray[np.bool_]) -> None:
    for place, row in enumerate(rows):
        state, has_shown, is_answering = states[row], False, False
        if state.phase == BIDDING:
            has_shown, is_answering = told_by(state, state.to_move).shown.meaning != NOBODY, must_answer(state)
        for choice in range(bounds[place], bounds[place + 1]):
            out[choice] = allows(state, actions[choice], has_shown, is_answering)


@compiled
def draw_hand(state: State, cards: Ints, size: int) -> Bag:
    """At random. Its cards end up at the front."""
    hand = EMPTY
    for place in range(size):
        other = place + random_below(state, len(cards) - place)
        cards[place], cards[other] = cards[other], cards[place]
        hand = with_cards(hand, 1 << cards[place])
    return hand


@compiled
def deal_to_fit(state: State, seat: int, cards: Ints) -> int:
    """Deal the seat a hand from the front of the `cards`, of which its bids are true if one can be found."""
    told, hand = told_by(state, seat), stored_in(state.hand[seat])
    size, needs_marriage = total(hand), told.has_asked or told.means_to_play
    for _ in range(MOST_TRIES if len(cards) > size else 1):
        hand = draw_hand(state, cards, size)
        fits_meld = told.shown.meaning == NOBODY or is_true(state, told.shown, hand)
        if fits_meld and (married_suits(hand) != 0 or not needs_marriage):
            break
    store(state.hand[seat], hand)
    return size


@entry(SUBJECT, nogil=True)
def fit_worlds(states: States, room: Ints) -> None:
    """Until trumps are named. The hands are dealt in turn, those that have shown the most meld first.

    The last hand has no choice, so if all three have shown meld, the smallest may be untrue.
    """
    for state in states:
        if state.phase > NAMING:
            continue
        count, dealt, waiting = 0, 0, 0b1110
        for places in range(1, state.seats):
            for layer in range(LAYERS):
                count = list_members(state.hand[left_of(state, state.to_move, places), layer], 0, room, count)
        while waiting:
            most, first = -1, 0
            for places in range(1, state.seats):
                meld = told_by(state, left_of(state, state.to_move, places)).shown.meld
                if waiting >> places & 1 and meld > most:
                    most, first = meld, places
            dealt += deal_to_fit(state, left_of(state, state.to_move, first), room[dealt:count])
            waiting ^= 1 << first
