"""The cards that a seat cannot see: where they may lie, and what rules a place out."""

import numpy as np

from meldzoo.envs.auction_pinochle.rules.bags import (
    EMPTY,
    LAYERS,
    Bag,
    count,
    minus,
    plus,
    store,
    stored_in,
    total,
    with_cards,
    without,
)
from meldzoo.envs.auction_pinochle.rules.knowledge import face_down, is_declaring, known, unseen
from meldzoo.envs.auction_pinochle.rules.melds import count_melds, couple, married_suits
from meldzoo.envs.auction_pinochle.rules.state import (
    BIDDING,
    GIVING,
    NAMING,
    PLAYING,
    first_hand,
    has_widow,
    partner_of,
)
from meldzoo.envs.core.bits import has, list_members, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, Ints, State, stock_size
from meldzoo.envs.tricks.cards import KINDS, RANKS

# By trump suit, the cards in the order in which a declarer would want them.
WANTED = np.array([sorted(range(KINDS), key=lambda card: (card // RANKS != trump, card % RANKS)) for trump in range(4)])
UNWANTED = np.ascontiguousarray(WANTED[:, ::-1])


@compiled
def unseen_cards(state: State, seat: int, out: Ints) -> int:
    bag, found = unseen(state, seat), 0
    for layer in range(LAYERS):
        found = list_members(bag[layer], 0, out, found)
    return found


@compiled
def filled_up(bag: Bag, length: int, cards: Ints, placed: int) -> tuple[Bag, int]:
    """Add the cards that follow the `placed` ones until the bag has that length."""
    for _ in range(length - total(bag)):
        bag, placed = with_cards(bag, 1 << cards[placed]), placed + 1
    return bag, placed


@compiled
def first_of(bag: Bag, order: Ints, length: int) -> Bag:
    picked = EMPTY
    for card in order:
        while length and has(bag[0], card):
            bag, picked, length = without(bag, 1 << card), with_cards(picked, 1 << card), length - 1
    return picked


@compiled
def imagine_exchange(state: State) -> None:
    """An opponent saw no card that was given, so its world has the usual ones, as far as the hands allow.

    If the marriage in trumps must have been the declarer's own, it is given back where it now lies with the partner.
    """
    marriage = couple(state.trump) * state.needs_marriage
    kept = first_hand(state, state.declarer)
    if state.phase == PLAYING:
        partners = first_hand(state, partner_of(state, state.declarer))
        moved = marriage & ~kept[0] & partners[0]
        moved = moved if size(moved) <= state.exchange else 0
        rest = first_of(without(partners, moved), UNWANTED[state.trump], state.exchange - size(moved))
        store(state.put_away, with_cards(rest, moved))
    store(state.received, first_of(without(plus(kept, state.put_away), marriage), WANTED[state.trump], state.exchange))


@compiled
def place_unseen(state: State, seat: int, cards: Ints) -> None:
    placed = stock_size(state)
    for depth in range(placed):
        state.deck[state.drawn + depth] = cards[depth]
    for other in range(state.seats):
        if other != seat:
            hand, placed = filled_up(known(state, seat, other), total(state.hand[other]), cards, placed)
            store(state.hand[other], hand)
    lying, knower = face_down(state)
    if knower not in (seat, NOBODY):
        lying, placed = filled_up(EMPTY, total(lying), cards, placed)
        store(state.received if state.phase == GIVING else state.put_away, lying)
    if state.phase > GIVING and state.exchange and not has_widow(state) and not is_declaring(state, seat):
        imagine_exchange(state)


@compiled
def declarers_faults(state: State) -> int:
    """It had the cards that it received, and the marriage that it needed for trumps."""
    had = plus(first_hand(state, state.declarer), state.put_away)
    arrived = EMPTY if state.phase == GIVING else stored_in(state.received)
    faults = total(minus(arrived, had))
    if not state.needs_marriage:
        return faults
    hand = had if has_widow(state) else minus(had, arrived)
    if state.phase != NAMING:
        return faults + size(couple(state.trump) & ~hand[0])
    return faults + (size(married_suits(hand)) if state.to_move == NOBODY else int(not married_suits(hand)))


@compiled
def contradictions(state: State, seat: int, cards: Ints) -> int:
    faults = 0 if state.phase == BIDDING else declarers_faults(state)
    for other in range(state.seats):
        if other != seat and state.phase == PLAYING:
            melded = count_melds(first_hand(state, other), state.trump, state.meld_table)[1]
            faults += count(state.hand[other], state.lacks[other]) + total(melded) - total(state.shown[other])
    return faults
