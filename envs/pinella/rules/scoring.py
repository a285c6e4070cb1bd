"""The end of a deal."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, best_side, side_of
from meldzoo.envs.pinella.rules.cards import PACK
from meldzoo.envs.pinella.rules.melds import EVERY_SUIT, RUN, in_sestas, natural_places
from meldzoo.envs.pinella.rules.options import Options
from meldzoo.envs.pinella.rules.points import points_by_card, points_in
from meldzoo.envs.pinella.rules.state import (
    CLOSINGS,
    FOR_CLOSING,
    FOR_HANDS,
    FOR_MELDS,
    MELD_POINTS,
    POKERS_LAID,
    SESTAS_LAID,
    own_side,
)

NO_MELD_PENALTY = 200


@compiled
def penalty(state: State, seat: int, points_in_hand: float) -> float:
    if state.opened[seat]:
        return points_in_hand
    return 2 * points_in_hand if state.double_penalty else NO_MELD_PENALTY


@compiled
def closing_bonus(state: State) -> int:
    return state.closing_bonus * (2 if state.just_opened else 1)


@compiled
def tally_melds(state: State) -> None:
    for meld in state.melds[: state.meld_count]:
        if meld.kind == RUN:
            rungs = in_sestas(natural_places(meld), state.sesta_length)
            state.tallies[meld.side, SESTAS_LAID] += size(rungs & ~(rungs << 1))
        else:
            state.tallies[meld.side, POKERS_LAID] += meld.places == EVERY_SUIT


@compiled
def end_deal(state: State) -> None:
    """Score every side, after the discard of the seat to move."""
    score = state.last_score
    for side in range(state.sides):
        score[side, FOR_MELDS], score[side, FOR_CLOSING], score[side, FOR_HANDS] = state.laid[side], 0, 0
        state.tallies[side, MELD_POINTS] += state.laid[side]
    if state.hand_size[state.to_move] == 0:
        score[own_side(state), FOR_CLOSING] = closing_bonus(state)
        state.tallies[own_side(state), CLOSINGS] += 1
    for seat in range(state.seats):
        score[side_of(state, seat), FOR_HANDS] -= penalty(state, seat, points_in(state, state.hand[seat]))
    for side in range(state.sides):
        state.scores[side] += score[side, FOR_MELDS] + score[side, FOR_CLOSING] + score[side, FOR_HANDS]
    tally_melds(state)
    state.to_move, best = NOBODY, best_side(state)
    if state.match and best != NOBODY and state.scores[best] >= state.target:
        state.winner = best


def widest_margin(options: Options) -> int:
    """Every card doubled, on the table or in a hand, a closing at once, and two partners who never opened."""
    return 2 * int(points_by_card(options) @ PACK.counts) + 2 * options.closing_bonus + 2 * NO_MELD_PENALTY
