"""The dealing that both forms share."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, left_of, next_card
from meldzoo.envs.pinochle.rules.cards import plus
from meldzoo.envs.pinochle.rules.melds import MELD_TYPES
from meldzoo.envs.pinochle.rules.state import MELD_POINTS, TRICK_POINTS
from meldzoo.envs.tricks.cards import suit_of
from meldzoo.envs.tricks.trick import begin_tricks

PACKET = 4  # Cards dealt at a time.


@compiled
def clear_table(state: State) -> None:
    state.dix_declared, state.upcard, state.dix_giver = False, NO_CARD, NOBODY
    for seat in range(state.seats):
        state.hand[seat] = state.played[seat] = state.known[seat] = state.lacks[seat] = 0
        state.shown[seat] = state.laid[seat] = state.pending[seat] = 0
        state.deal_score[seat, MELD_POINTS] = state.deal_score[seat, TRICK_POINTS] = 0
    for meld_type in range(MELD_TYPES):
        state.spent[0, meld_type] = state.spent[1, meld_type] = 0


@compiled
def give_card(state: State, seat: int) -> None:
    state.hand[seat] = plus(state.hand[seat], 1 << next_card(state))


@compiled
def deal_hands(state: State) -> None:
    """From the dealer's left, which is to lead. The last packets may be smaller."""
    clear_table(state)
    for dealt in range(0, state.cards_dealt, PACKET):
        for places in range(1, state.seats + 1):
            for _ in range(min(PACKET, state.cards_dealt - dealt)):
                give_card(state, left_of(state, state.dealer, places))
    begin_tricks(state, left_of(state, state.dealer, 1))


@compiled
def turn_trump(state: State) -> None:
    """The last card that came off the deck names trumps."""
    state.turned = state.deck[state.drawn - 1]
    state.trump = suit_of(state.turned)
