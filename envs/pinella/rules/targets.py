"""From an action to the card in the pile or the meld that it means, and back."""

from meldzoo.envs.core.bits import lowest, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, State
from meldzoo.envs.pinella.rules.actions import (
    CARD,
    END,
    EXTEND,
    EXTENSIONS,
    FILL,
    HIGH,
    LINE,
    LOW,
    ORDINAL,
    PLACES,
    SWAP,
    TAKE,
    VERB,
    WILD,
)
from meldzoo.envs.pinella.rules.cards import JOKER, PINELLA
from meldzoo.envs.pinella.rules.melds import NO_MELD, RUN, SET, Meld, open_places, places_for
from meldzoo.envs.pinella.rules.state import own_side


@compiled
def depth_of(state: State, action: int) -> int:
    """How many cards a take would bring, or 0 if the pile lacks its card."""
    to_pass = ORDINAL[action]
    for depth in range(1, state.pile_size + 1):
        if state.pile[state.pile_size - depth] == CARD[action]:
            if to_pass == 0:
                return depth
            to_pass -= 1
    return 0


@compiled
def freeable(state: State, meld: Meld, side: int) -> int:
    """The places of a meld whose wilds a side may swap out."""
    return wide(meld.jokers | (meld.pinelle if meld.side == side and state.swap_pinelle else 0))


@compiled
def swapped_place(state: State, meld: Meld, side: int, card: int) -> int:
    """The place, as a bit, that swapping in a card would fill: the lower, if there are two."""
    places = places_for(meld, card) & freeable(state, meld, side)
    return places & -places


@compiled
def wild_at(meld: Meld, place: int) -> int:
    if meld.jokers & place:
        return JOKER
    return PINELLA if meld.pinelle & place else NO_CARD


@compiled
def end_at(meld: Meld, place: int) -> int:
    return LOW if place < meld.places else HIGH


@compiled
def extension(meld: Meld, place: int, wild_choice: int) -> int:
    """The first action that attaches a natural (choice 0), a joker (1) or a pinella (2) at an open place of a run."""
    return wide(EXTENSIONS[wild_choice, end_at(meld, place), meld.line, lowest(place)])


@compiled
def fits(state: State, meld: Meld, side: int, action: int) -> bool:
    """Whether an attach or a swap by that side could mean this meld."""
    if VERB[action] == SWAP:
        return wild_at(meld, swapped_place(state, meld, side, CARD[action])) == WILD[action]
    if meld.side != side:
        return False
    if VERB[action] == EXTEND:
        place = PLACES[action] & open_places(meld)
        return meld.kind == RUN and meld.line == LINE[action] and place != 0 and end_at(meld, place) == END[action]
    return meld.kind == SET and open_places(meld) & places_for(meld, CARD[action]) != 0


@compiled
def meld_meant(state: State, action: int) -> int:
    to_pass = ORDINAL[action]
    for number in range(state.meld_count):
        if fits(state, state.melds[number], own_side(state), action):
            if to_pass == 0:
                return number
            to_pass -= 1
    return NO_MELD


@compiled
def number_named(state: State, action: int) -> int:
    """The depth of a take, or the number, from 1, of the meld that an attach or a swap means. Otherwise it is 0."""
    if VERB[action] == TAKE:
        return depth_of(state, action)
    return meld_meant(state, action) + 1 if VERB[action] in (EXTEND, FILL, SWAP) else 0


@compiled
def aimed_at(state: State, number: int, first_action: int) -> int:
    """The action that does to one meld what `first_action` does to the first that fits."""
    action = first_action
    for earlier in range(number):
        action += fits(state, state.melds[earlier], own_side(state), first_action)
    return action
