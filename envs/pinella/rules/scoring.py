"""The end of a deal."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, Ints, State, best_side, side_of
from meldzoo.envs.pinella.rules.cards import KINDS, POINTS
from meldzoo.envs.pinella.rules.melds import EVERY_SUIT, RUN, SESTAS, natural_places
from meldzoo.envs.pinella.rules.options import Options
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

CLOSING = 100
NO_MELD_PENALTY = 200


@compiled
def points_in(counts: Ints) -> int:
    points = 0
    for card in range(KINDS):
        points += counts[card] * POINTS[card]
    return points


@compiled
def penalty(state: State, seat: int, points_in_hand: float) -> float:
    if state.opened[seat]:
        return points_in_hand
    return 2 * points_in_hand if state.double_penalty else NO_MELD_PENALTY


@compiled
def closing_bonus(state: State) -> int:
    return 2 * CLOSING if state.just_opened else CLOSING


@compiled
def tally_melds(state: State) -> None:
    for meld in state.melds[: state.meld_count]:
        if meld.kind == RUN:
            state.tallies[meld.side, SESTAS_LAID] += SESTAS[natural_places(meld)]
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
        score[side_of(state, seat), FOR_HANDS] -= penalty(state, seat, points_in(state.hand[seat]))
    for side in range(state.sides):
        state.scores[side] += score[side, FOR_MELDS] + score[side, FOR_CLOSING] + score[side, FOR_HANDS]
    tally_melds(state)
    state.to_move, best = NOBODY, best_side(state)
    if state.match and best != NOBODY and state.scores[best] >= state.target:
        state.winner = best


def widest_margin(options: Options) -> int:
    """Every card doubled, on the table or in a hand, a closing at once, and two partners who never opened."""
    every_card = 2 * int(POINTS[:-2].sum()) + 4 * int(POINTS[-2:].sum())
    return 2 * every_card + 2 * CLOSING + 2 * NO_MELD_PENALTY
