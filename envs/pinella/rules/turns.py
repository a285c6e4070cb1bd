"""Dealing, and the course of a turn: get cards, lay, discard."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, State, left_of, next_card, stock_size
from meldzoo.envs.pinella.rules.actions import CARD, DISCARD, DRAW, TAKE, VERB
from meldzoo.envs.pinella.rules.cards import KINDS
from meldzoo.envs.pinella.rules.laying import lay, survey
from meldzoo.envs.pinella.rules.melds import NO_MELD
from meldzoo.envs.pinella.rules.scoring import end_deal
from meldzoo.envs.pinella.rules.state import (
    CARDS_TAKEN,
    MOST_DISCARDS,
    PILE_TAKES,
    own_side,
    part_with,
    receive,
    receive_openly,
)
from meldzoo.envs.pinella.rules.targets import depth_of


@compiled
def clear_table(state: State) -> None:
    state.discards = state.pile_size = state.meld_count = 0
    for seat in range(state.seats):
        state.held[seat] = state.held_twice[seat] = state.hand_size[seat] = 0
        state.opened[seat], state.last_discard[seat] = False, NO_CARD
        for card in range(KINDS):
            state.hand[seat, card] = state.known[seat, card] = state.on_table[seat, card] = 0
            state.discarded[seat, card] = state.taken[seat, card] = state.in_pile[card] = 0
    for side in range(state.sides):
        survey(state, side)


@compiled
def begin_turn(state: State, seat: int) -> None:
    state.to_move, state.laying, state.just_opened = seat, False, False
    state.took, state.owed, state.freed_from = 0, NO_CARD, NO_MELD


@compiled
def put_on_pile(state: State, card: int) -> None:
    state.pile[state.pile_size] = card
    state.pile_size += 1
    state.in_pile[card] += 1


@compiled
def deal(state: State) -> None:
    clear_table(state)
    for _ in range(state.cards_dealt):
        for places in range(1, state.seats + 1):
            receive(state, left_of(state, state.dealer, places), next_card(state))
    put_on_pile(state, next_card(state))
    begin_turn(state, left_of(state, state.dealer, 1))


@compiled
def take(state: State, depth: int) -> None:
    seat = state.to_move
    state.pile_size -= depth
    for card in state.pile[state.pile_size : state.pile_size + depth]:
        receive_openly(state, seat, card)
        state.in_pile[card] -= 1
        state.taken[seat, card] += 1
    if depth > 1 or not state.free_top_card:
        state.owed = state.pile[state.pile_size]
    state.laying, state.took = True, depth
    state.tallies[own_side(state), PILE_TAKES] += 1
    state.tallies[own_side(state), CARDS_TAKEN] += depth


@compiled
def discard(state: State, card: int) -> None:
    seat = state.to_move
    part_with(state, seat, card)
    put_on_pile(state, card)
    state.discarded[seat, card] += 1
    state.last_discard[seat] = card
    state.discards += 1


@compiled
def move_open_cards(state: State, action: int) -> None:
    """The part of a move that its player can foresee: all but the card drawn and the end of the turn."""
    if VERB[action] == TAKE:
        take(state, depth_of(state, action))
    elif VERB[action] == DISCARD:
        discard(state, CARD[action])
    elif VERB[action] != DRAW:
        lay(state, action)


@compiled
def apply(state: State, action: int) -> None:
    seat = state.to_move
    move_open_cards(state, action)
    if VERB[action] == DRAW:
        receive(state, seat, next_card(state))
        state.laying = True
    elif VERB[action] == DISCARD:
        if state.hand_size[seat] == 0 or stock_size(state) == 0 or state.discards == MOST_DISCARDS:
            end_deal(state)
        else:
            begin_turn(state, left_of(state, seat, 1))
