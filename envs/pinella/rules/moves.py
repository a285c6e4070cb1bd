"""Listing the legal actions. Each function appends to the `found` actions in `out`, and returns the new count."""

from meldzoo.envs.core.bits import has, list_members, lowest
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, Ints, State
from meldzoo.envs.pinella.rules.actions import DRAW_ACTION, FILLS, MELDS, NEEDS, SWAPS, TAKES
from meldzoo.envs.pinella.rules.cards import JOKER, MIDDLES, NATURALS, PINELLA, WILDS, above, below, in_other_suits
from meldzoo.envs.pinella.rules.debts import can_free, can_take
from meldzoo.envs.pinella.rules.melds import RUN, THREE_WILDS, cards_at, open_places, open_to_wilds
from meldzoo.envs.pinella.rules.needs import can_spare_one, can_spare_three
from meldzoo.envs.pinella.rules.refusals import must_open
from meldzoo.envs.pinella.rules.state import naturals_held, own_side
from meldzoo.envs.pinella.rules.targets import aimed_at, extension, freeable, swapped_place, wild_at


@compiled
def append(action: int, out: Ints, found: int) -> int:
    out[found] = action
    return found + 1


@compiled
def list_takes(state: State, out: Ints, found: int) -> int:
    once = twice = jokers = pinelle = 0  # Among the cards passed so far.
    for depth in range(1, state.pile_size + 1):
        card = state.pile[state.pile_size - depth]
        twice |= once & 1 << card
        once |= 1 << card
        jokers, pinelle = jokers + (card == JOKER), pinelle + (card == PINELLA)
        copies = 1 + has(twice, card) if card < NATURALS else jokers if card == JOKER else pinelle
        if can_take(state, depth, once, copies):
            found = append(TAKES[card] + copies - 1, out, found)
    return found


@compiled
def list_around(cards: int, actions: Ints, out: Ints, found: int) -> int:
    while cards:
        found = append(actions[lowest(cards)], out, found)
        cards &= cards - 1
    return found


@compiled
def list_melds(state: State, out: Ints, found: int) -> int:
    """The cards around which the hand has each of the shapes that `actions` describes."""
    seat = state.to_move
    held = naturals_held(state, seat)
    middle, low, high = held & MIDDLES, above(held) & MIDDLES, below(held) & MIDDLES
    first, second, third = in_other_suits(held)
    found = list_around(low & middle & high, MELDS[0, 0], out, found)
    found = list_around(first & second & third, MELDS[0, 4], out, found)
    with_a_wild = (0, middle & high, low & high, low & middle, 0, second & third, first & third, first & second)
    for wild in range(JOKER, PINELLA + 1):
        choice = 1 + wild - JOKER
        if state.hand[seat, wild]:
            for shape, cards in enumerate(with_a_wild):
                found = list_around(cards, MELDS[choice, shape], out, found)
        if state.hand[seat, wild] >= 3:
            found = append(MELDS[choice, 0, wild], out, found)
    return found


@compiled
def list_attachments(state: State, out: Ints, found: int) -> int:
    side, held = own_side(state), state.held[state.to_move]
    if not held & (state.wanted[side] | WILDS):
        return found
    for number in range(state.meld_count):
        meld = state.melds[number]
        places = open_places(meld) if meld.side == side and number != state.freed_from else 0
        while places:
            place = places & -places
            places ^= place
            card = lowest(cards_at(meld, place))
            choices = held >> card & int(can_spare_one(state, meld, place))
            if place & open_to_wilds(meld, state.single_wild) and can_spare_one(state, meld, 0):
                choices |= held >> JOKER << 1
            while choices:  # A natural, a joker, a pinella.
                first = extension(meld, place, lowest(choices)) if meld.kind == RUN else FILLS[card]
                found = append(aimed_at(state, number, first), out, found)
                choices &= choices - 1
    return found


@compiled
def list_swaps(state: State, out: Ints, found: int) -> int:
    side, held = own_side(state), state.held[state.to_move]
    for number in range(state.meld_count):
        meld = state.melds[number]
        places = freeable(state, meld, side)
        cards = held & cards_at(meld, places) if places and meld.kind != THREE_WILDS else 0
        while cards:
            card = lowest(cards)
            cards &= cards - 1
            wild = wild_at(meld, swapped_place(state, meld, side, card))
            if can_free(state, number, card, wild):
                found = append(aimed_at(state, number, SWAPS[1 + wild - JOKER, card]), out, found)
    return found


@compiled
def keep_those_laying(card: int, out: Ints, found: int) -> int:
    kept = 0
    for index in range(found):
        if has(NEEDS[out[index]], card):
            kept = append(out[index], out, kept)
    return kept


@compiled
def legal_actions(state: State, out: Ints) -> int:
    seat = state.to_move
    if not state.laying:
        return list_takes(state, out, append(DRAW_ACTION, out, 0))
    found = 0
    if can_spare_three(state):
        found = list_melds(state, out, found)
    if state.opened[seat]:
        found = list_attachments(state, out, found)
    if state.owed != NO_CARD:
        return keep_those_laying(state.owed, out, found)
    if state.opened[seat]:
        found = list_swaps(state, out, found)
    return found if must_open(state) else list_members(state.held[seat], 0, out, found)
