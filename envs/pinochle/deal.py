"""Dealing, and the draws after a trick."""

from meldzoo.envs.jit import compiled
from meldzoo.envs.pinochle.cards import nine_of, plus, suit_of
from meldzoo.envs.pinochle.melds import MELD_TYPES
from meldzoo.envs.pinochle.showing import exchange_dix
from meldzoo.envs.pinochle.state import MELD_POINTS, TRICK_POINTS, end_deal, score
from meldzoo.envs.state import NO_CARD, NOBODY, State, left_of, next_card, stock_size

PACKET = 4  # Cards dealt at a time.


@compiled
def clear_table(state: State) -> None:
    state.declaring = state.dix_declared = False
    state.tricks, state.upcard = 0, NO_CARD
    state.taker = state.dix_giver = state.last_leader = NOBODY
    for seat in range(state.seats):
        state.trick[seat] = state.last_trick[seat] = NO_CARD
        state.hand[seat] = state.played[seat] = state.known[seat] = state.lacks[seat] = 0
        state.shown[seat] = state.laid[seat] = state.tricks_won[seat] = state.pending[seat] = 0
        state.deal_score[seat, MELD_POINTS] = state.deal_score[seat, TRICK_POINTS] = 0
    for meld_type in range(MELD_TYPES):
        state.spent[0, meld_type] = state.spent[1, meld_type] = 0


@compiled
def give_card(state: State, seat: int) -> None:
    state.hand[seat] = plus(state.hand[seat], 1 << next_card(state))


@compiled
def deal(state: State) -> None:
    clear_table(state)
    seat = state.dealer
    for _ in range((24 if state.seats == 2 else 48) // PACKET):
        seat = left_of(state, seat, 1)
        for _ in range(PACKET):
            give_card(state, seat)
    if state.seats == 2:
        state.upcard = next_card(state)
    state.turned = state.deck[state.drawn - 1]
    state.trump = suit_of(state.turned)
    state.to_move = state.leader = left_of(state, state.dealer, 1)
    if state.seats > 2:
        exchange_dix(state)
    elif state.upcard == nine_of(state.trump):
        score(state, state.dealer, state.dix_value, MELD_POINTS)
        if state.winner != NOBODY:
            end_deal(state)


@compiled
def draw_after_trick(state: State) -> None:
    """Two hands: the winner draws, then the loser. Once the stock is gone, each can tell what the other holds."""
    winner, loser = state.leader, 1 - state.leader
    state.declaring = state.dix_declared = False
    give_card(state, winner)
    if stock_size(state):
        give_card(state, loser)
    else:
        state.hand[loser] = plus(state.hand[loser], 1 << state.upcard)
        state.upcard = NO_CARD
        state.known[winner], state.known[loser] = state.hand[winner], state.hand[loser]
