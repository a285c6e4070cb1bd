"""Which rule forbids an action."""

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import ALLOWED, NO_CARD, State
from meldzoo.envs.pinella.rules.actions import (
    CARD,
    DISCARD,
    DRAW,
    EXTEND,
    KIND,
    MELD,
    NEEDS,
    ORDINAL,
    PLACES,
    SWAP,
    TAKE,
    VERB,
    WILD,
)
from meldzoo.envs.pinella.rules.cards import JOKER, PINELLA
from meldzoo.envs.pinella.rules.debts import can_free, can_take, meldable
from meldzoo.envs.pinella.rules.melds import NO_MELD, THREE_WILDS, open_places, open_to_wilds
from meldzoo.envs.pinella.rules.needs import can_spare_one, can_spare_three
from meldzoo.envs.pinella.rules.targets import depth_of, meld_meant

(
    GET_CARDS_FIRST,
    ALREADY_GOT_CARDS,
    NOT_IN_PILE,
    CANNOT_LAY_DEEPEST,
    CARD_OWED,
    NOT_HELD,
    MUST_OPEN,
    KEEP_A_DISCARD,
    NOT_OPENED,
    NO_MELD_FITS,
    NO_ROOM_FOR_WILD,
    BACK_INTO_MELD,
    CANNOT_LAY_FREED,
    CANNOT_CLOSE_YET,
) = range(ALLOWED + 1, ALLOWED + 15)


@compiled
def must_open(state: State) -> bool:
    seat = state.to_move
    if state.opened[seat] or not state.forced_opening:
        return False
    return meldable(state.held[seat], max(state.hand[seat, JOKER], state.hand[seat, PINELLA])) != 0


@compiled
def take_refusal(state: State, action: int) -> int:
    depth, cards = depth_of(state, action), 0
    if depth == 0:
        return NOT_IN_PILE
    for place in range(state.pile_size - depth, state.pile_size):
        cards |= 1 << state.pile[place]
    return ALLOWED if can_take(state, depth, cards, ORDINAL[action] + 1) else CANNOT_LAY_DEEPEST


@compiled
def keeping_refusal(state: State, cards_laid: int) -> int:
    return CANNOT_CLOSE_YET if state.hand_size[state.to_move] > cards_laid else KEEP_A_DISCARD


@compiled
def table_refusal(state: State, action: int) -> int:
    """For an attach or a swap."""
    seat, number = state.to_move, meld_meant(state, action)
    if not state.opened[seat]:
        return NOT_OPENED
    if number == NO_MELD:
        return NO_MELD_FITS
    if VERB[action] == SWAP:
        return ALLOWED if can_free(state, number, CARD[action], WILD[action]) else CANNOT_LAY_FREED
    if number == state.freed_from:
        return BACK_INTO_MELD
    meld, place = state.melds[number], 0
    if WILD[action] == NO_CARD:
        place = PLACES[action] if VERB[action] == EXTEND else open_places(meld)
    elif not open_to_wilds(meld, state.single_wild) & PLACES[action]:
        return NO_ROOM_FOR_WILD
    return ALLOWED if can_spare_one(state, meld, place) else keeping_refusal(state, 1)


@compiled
def refusal(state: State, action: int) -> int:
    seat, verb = state.to_move, VERB[action]
    if verb in (DRAW, TAKE):
        if state.laying:
            return ALREADY_GOT_CARDS
        return ALLOWED if verb == DRAW else take_refusal(state, action)
    if not state.laying:
        return GET_CARDS_FIRST
    if NEEDS[action] & ~state.held[seat] or (KIND[action] == THREE_WILDS and state.hand[seat, WILD[action]] < 3):
        return NOT_HELD
    if state.owed != NO_CARD and (verb in (DISCARD, SWAP) or not has(NEEDS[action], state.owed)):
        return CARD_OWED
    if verb == DISCARD:
        return MUST_OPEN if must_open(state) else ALLOWED
    if verb == MELD:
        return ALLOWED if can_spare_three(state) else keeping_refusal(state, 3)
    return table_refusal(state, action)
