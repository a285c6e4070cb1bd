"""The cards that a player must keep: one for the discard, and another until the side has what closing needs."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinella.rules.melds import Meld, cards_at, makes, natural_places, open_places
from meldzoo.envs.pinella.rules.state import own_side


@compiled
def lacking_after(state: State, side: int, meld: Meld, place: int) -> int:
    """What the side would lack, with a natural in that place of a meld."""
    if meld.side != side:
        return state.lacking[side]
    return state.lacking[side] & ~makes(meld, natural_places(meld) | place, state.sesta_length)


@compiled
def survey_needs(state: State, side: int) -> None:
    state.lacking[side], state.finishing[side] = state.close_needs, 0
    for meld in state.melds[: state.meld_count]:
        state.lacking[side] = lacking_after(state, side, meld, 0)
    for meld in state.melds[: state.meld_count]:
        places = open_places(meld) * (meld.side == side)
        while places:
            place = places & -places
            places ^= place
            state.finishing[side] |= 0 if lacking_after(state, side, meld, place) else cards_at(meld, place)


@compiled
def cards_to_keep(lacking: int) -> int:
    return 2 if lacking else 1


@compiled
def can_spare_three(state: State) -> bool:
    return state.hand_size[state.to_move] - 3 >= cards_to_keep(state.lacking[own_side(state)])


@compiled
def can_spare_one(state: State, meld: Meld, natural_place: int) -> bool:
    """To attach to a meld. For a wild, the place is 0."""
    lacking = state.lacking[own_side(state)] and lacking_after(state, own_side(state), meld, natural_place)
    return state.hand_size[state.to_move] > cards_to_keep(lacking)
