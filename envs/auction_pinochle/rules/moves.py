"""Which actions are legal, and which rule forbids the others."""

from meldzoo.envs.auction_pinochle.rules.actions import (
    BID,
    BID_TOO_LOW,
    BURY,
    CONCEDE,
    FIRST,
    GIVE,
    NO_MARRIAGE,
    NOT_NOW,
    PASS,
    PLAY,
    TOO_LATE_TO_CONCEDE,
    TRUMP,
    VERB,
)
from meldzoo.envs.auction_pinochle.rules.melds import married_suits
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, NAMING, PLAYING, has_widow, levels
from meldzoo.envs.core.bits import has, list_members
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, NOBODY, Ints, State
from meldzoo.envs.tricks.trick import NOT_HELD, duty_now, duty_refusal

EVERY_SUIT = 0b1111


@compiled
def suits_to_name(state: State, seat: int) -> int:
    return married_suits(state.hand[seat]) if state.needs_marriage else EVERY_SUIT


@compiled
def exchange_verb(state: State) -> int:
    return BURY if has_widow(state) else GIVE


@compiled
def may_concede(state: State) -> bool:
    return state.tricks == 0 and state.taker == NOBODY


@compiled
def refusal(state: State, action: int) -> int:
    verb, held = VERB[action], state.hand[state.to_move, 0]
    index = action - FIRST[verb]
    if state.phase == BIDDING:
        if verb == BID:
            return ALLOWED if index >= state.next_level else BID_TOO_LOW
        return ALLOWED if verb == PASS else NOT_NOW
    if state.phase == NAMING:
        if verb != TRUMP:
            return NOT_NOW
        return ALLOWED if has(suits_to_name(state, state.to_move), index) else NO_MARRIAGE
    if state.phase != PLAYING:
        if verb != exchange_verb(state):
            return NOT_NOW
        return ALLOWED if has(held, index) else NOT_HELD
    if verb == CONCEDE:
        return ALLOWED if may_concede(state) else TOO_LATE_TO_CONCEDE
    return duty_refusal(state, held, index) if verb == PLAY else NOT_NOW


@compiled
def legal_actions(state: State, out: Ints) -> int:
    held = state.hand[state.to_move, 0]
    if state.phase == BIDDING:
        out[0], lowest, bids = FIRST[PASS], FIRST[BID] + state.next_level, levels(state) - state.next_level
        for jump in range(bids):
            out[1 + jump] = lowest + jump
        return 1 + bids
    if state.phase == NAMING:
        return list_members(suits_to_name(state, state.to_move), FIRST[TRUMP], out, 0)
    if state.phase != PLAYING:
        return list_members(held, FIRST[exchange_verb(state)], out, 0)
    found = list_members(duty_now(state, held)[0], FIRST[PLAY], out, 0)
    return list_members(int(may_concede(state)), FIRST[CONCEDE], out, found)
