"""Laying cards: a new meld, an attachment, a swap."""

from meldzoo.envs.core.bits import lowest
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, State
from meldzoo.envs.pinella.rules.actions import (
    CARD,
    EXTEND,
    KIND,
    LINE,
    MELD,
    NEEDS,
    PLACES,
    SWAP,
    VERB,
    WILD,
    WILD_PLACES,
)
from meldzoo.envs.pinella.rules.cards import JOKER, KINDS, PINELLA
from meldzoo.envs.pinella.rules.melds import (
    NO_MELD,
    THREE_WILDS,
    Meld,
    cards_at,
    natural_places,
    open_places,
    open_to_wilds,
    places_for,
)
from meldzoo.envs.pinella.rules.needs import survey_needs
from meldzoo.envs.pinella.rules.points import meld_points, natural_points
from meldzoo.envs.pinella.rules.state import SWAPS, own_side, part_with, receive_openly
from meldzoo.envs.pinella.rules.targets import meld_meant, swapped_place


@compiled
def survey(state: State, side: int) -> None:
    """Work out anew what a side's melds are worth and what they want."""
    state.laid[side] = state.wanted[side] = state.wild_room[side] = 0
    state.under_joker[side] = state.under_pinella[side] = 0
    for card in range(KINDS):
        state.gain[side, card] = 0
    for number in range(state.meld_count):
        meld = state.melds[number]
        if meld.side != side:
            continue
        state.laid[side] += meld_points(state, meld)
        if meld.kind == THREE_WILDS:
            continue
        state.under_joker[side] |= cards_at(meld, meld.jokers)
        state.under_pinella[side] |= cards_at(meld, meld.pinelle) * state.swap_pinelle
        state.wild_room[side] |= int(open_to_wilds(meld, state.single_wild) != 0) << number
        places, naturals = open_places(meld), natural_places(meld)
        state.wanted[side] |= cards_at(meld, places)
        while places:
            place = places & -places
            places ^= place
            card = lowest(cards_at(meld, place))
            gain = natural_points(state, meld, naturals | place) - natural_points(state, meld, naturals)
            state.gain[side, card] = max(state.gain[side, card], gain)
    if state.wild_room[side]:
        state.gain[side, JOKER], state.gain[side, PINELLA] = state.points[JOKER], state.points[PINELLA]
    if state.close_needs:
        survey_needs(state, side)


@compiled
def fill(meld: Meld, places: int, wild: int) -> None:
    """Put a wild in some places, or with NO_CARD the naturals that belong there."""
    meld.places |= places
    meld.jokers = meld.jokers & ~places | places * (wild == JOKER)
    meld.pinelle = meld.pinelle & ~places | places * (wild == PINELLA)


@compiled
def begin_meld(state: State, action: int) -> None:
    meld = state.melds[state.meld_count]
    state.meld_count += 1
    meld.side, meld.kind, meld.line = own_side(state), KIND[action], LINE[action]
    meld.places, meld.jokers, meld.pinelle = PLACES[action], 0, 0
    fill(meld, WILD_PLACES[action], WILD[action])
    state.just_opened |= not state.opened[state.to_move]
    state.opened[state.to_move] = True


@compiled
def swap(state: State, number: int, action: int) -> None:
    meld, wild = state.melds[number], WILD[action]
    fill(meld, swapped_place(state, meld, own_side(state), CARD[action]), NO_CARD)
    state.on_table[meld.side, wild] -= 1
    receive_openly(state, state.to_move, wild)
    state.owed, state.freed_from = wild, number
    state.tallies[own_side(state), SWAPS] += 1


@compiled
def lay(state: State, action: int) -> None:
    verb = VERB[action]
    number = state.meld_count if verb == MELD else meld_meant(state, action)
    meld = state.melds[number]
    state.owed, state.freed_from = NO_CARD, NO_MELD
    if verb == MELD:
        begin_meld(state, action)
    elif verb == SWAP:
        swap(state, number, action)
    else:
        fill(meld, PLACES[action] if verb == EXTEND else places_for(meld, CARD[action]), WILD[action])
    cards = NEEDS[action]
    for _ in range(3 if verb == MELD else 1):
        card = lowest(cards)
        part_with(state, state.to_move, card)
        state.on_table[meld.side, card] += 1
        cards = cards & cards - 1 or cards  # Three wilds are one card three times.
    survey(state, meld.side)
