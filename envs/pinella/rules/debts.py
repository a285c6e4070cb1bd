"""A take or a swap is legal only if the card that it makes owed can be laid at once."""

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.rules.cards import EVERY_NATURAL, NATURALS, WILDS, completing, pairing
from meldzoo.envs.pinella.rules.melds import NO_MELD
from meldzoo.envs.pinella.rules.needs import cards_to_keep, lacking_after
from meldzoo.envs.pinella.rules.state import own_side
from meldzoo.envs.pinella.rules.targets import swapped_place


@compiled
def could_lay(state: State, card: int, copies: int, held: int, hand_size: int, freed_from: int, lacking: int) -> bool:
    """Whether the seat to move could lay `card`, if it held the set `held` with so many `copies` of that card."""
    side, naturals = own_side(state), held & EVERY_NATURAL
    if card < NATURALS:
        attaches = has(state.wanted[side], card)
        melds = has(pairing(naturals) if held & WILDS else completing(naturals), card)
    else:
        attaches = state.wild_room[side] & ~(0 if freed_from == NO_MELD else 1 << freed_from) != 0
        melds = copies >= 3 or naturals & pairing(naturals) != 0
    if melds and hand_size - 3 >= cards_to_keep(lacking):
        return True
    kept = cards_to_keep(0 if has(state.finishing[side], card) else lacking)
    return attaches and hand_size > kept and state.opened[state.to_move] != 0


@compiled
def can_take(state: State, depth: int, cards: int, copies: int) -> bool:
    """`cards` is the set of the top `depth` cards of the pile, and has so many `copies` of the deepest."""
    if depth == 1 and state.free_top_card:
        return True
    seat, card = state.to_move, state.pile[state.pile_size - depth]
    copies += state.hand[seat, card]
    held, lacking = state.held[seat] | cards, state.lacking[own_side(state)]
    return could_lay(state, card, copies, held, state.hand_size[seat] + depth, NO_MELD, lacking)


@compiled
def can_free(state: State, number: int, card: int, wild: int) -> bool:
    seat, side, meld = state.to_move, own_side(state), state.melds[number]
    lacking = state.lacking[side] and lacking_after(state, side, meld, swapped_place(state, meld, side, card))
    held = state.held[seat] & ~(1 << card) | state.held_twice[seat] | 1 << wild
    return could_lay(state, wild, state.hand[seat, wild] + 1, held, state.hand_size[seat], number, lacking)


@compiled
def can_pay(state: State) -> bool:
    seat, card = state.to_move, state.owed
    copies, lacking = state.hand[seat, card], state.lacking[own_side(state)]
    return could_lay(state, card, copies, state.held[seat], state.hand_size[seat], state.freed_from, lacking)


@compiled
def meldable(held: int, most_of_a_wild: int) -> int:
    """The cards of a hand that are in some new meld."""
    naturals = held & EVERY_NATURAL
    return naturals & (pairing(naturals) if held & WILDS else completing(naturals)) | WILDS * (most_of_a_wild >= 3)
