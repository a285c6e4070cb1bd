"""The cards that a seat cannot see: which they are, where they may lie, and what rules a place out."""

from meldzoo.envs.bits import size
from meldzoo.envs.jit import compiled
from meldzoo.envs.pinochle.cards import KINDS, both_copies, count, plus
from meldzoo.envs.pinochle.declaring import can_declare
from meldzoo.envs.pinochle.showing import misshown
from meldzoo.envs.pinochle.state import first_card_led, unseen
from meldzoo.envs.state import Ints, State, stock_size


@compiled
def unseen_cards(state: State, seat: int, out: Ints) -> int:
    bag, found = unseen(state, seat), 0
    for card in range(KINDS):
        for _ in range(count(bag, card)):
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
            hand = state.known[other]
            for _ in range(size(state.hand[other]) - size(hand)):
                hand = plus(hand, 1 << cards[placed])
                placed += 1
            state.hand[other] = hand


@compiled
def contradictions(state: State, seat: int, cards: Ints) -> int:
    if state.seats == 2:
        return int(state.declaring and not can_declare(state, state.to_move))
    faults = 0
    for other in range(state.seats):
        faults += size(state.hand[other] & both_copies(state.lacks[other]))
        if first_card_led(state):
            faults += misshown(state, other)
    return faults
