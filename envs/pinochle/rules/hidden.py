"""The cards that a seat cannot see: which they are, and where they may lie."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import Ints, State, stock_size
from meldzoo.envs.pinochle.rules.cards import count, plus
from meldzoo.envs.pinochle.rules.state import unseen
from meldzoo.envs.tricks.cards import KINDS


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
