"""The cards that a seat cannot see: which they are, where they may lie, and what rules a place out."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, Ints, State, stock_size
from meldzoo.envs.pinella.rules.cards import JOKER, KINDS, PINELLA
from meldzoo.envs.pinella.rules.debts import can_pay, meldable
from meldzoo.envs.pinella.rules.state import receive, unseen


@compiled
def unseen_cards(state: State, seat: int, out: Ints) -> int:
    found = 0
    for card in range(KINDS):
        for _ in range(unseen(state, seat, card)):
            out[found] = card
            found += 1
    return found


@compiled
def place_unseen(state: State, seat: int, cards: Ints) -> None:
    placed = stock_size(state)
    for depth in range(placed):
        state.deck[state.drawn + depth] = cards[depth]
    for other in range(state.seats):
        if other != seat:
            hand_size = state.hand_size[other]
            state.held[other] = state.held_twice[other] = state.hand_size[other] = 0
            for card in range(KINDS):
                state.hand[other, card] = 0
                for _ in range(state.known[other, card]):
                    receive(state, other, card)
            while state.hand_size[other] < hand_size:
                receive(state, other, cards[placed])
                placed += 1


@compiled
def melds_passed_over(state: State, seat: int, drawn: int) -> int:
    """How many of its cards a seat could have melded at its last discard, if it has since drawn `drawn`."""
    took = state.took if seat == state.to_move else 0
    held = most_of_a_wild = 0
    for card in range(KINDS):
        copies = state.hand[seat, card] + (card == state.last_discard[seat]) - (card == drawn)
        for taken in state.pile[state.pile_size : state.pile_size + took]:
            copies -= card == taken
        held |= int(copies > 0) << card
        if card in (JOKER, PINELLA):
            most_of_a_wild = max(most_of_a_wild, copies)
    return size(meldable(held, most_of_a_wild))


@compiled
def contradictions(state: State, seat: int, cards: Ints) -> int:
    faults = int(state.owed != NO_CARD and not can_pay(state))
    for other in range(state.seats):
        if other != seat and state.forced_opening and not state.opened[other] and state.last_discard[other] != NO_CARD:
            fewest = melds_passed_over(state, other, NO_CARD)
            if other == state.to_move and state.laying and not state.took:
                for card in range(KINDS):
                    if state.hand[other, card] > state.known[other, card]:
                        fewest = min(fewest, melds_passed_over(state, other, card))
            faults += fewest
    return faults
