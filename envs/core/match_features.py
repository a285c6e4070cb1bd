"""Features of the score in a match, for any game. In a single deal they stay 0, as for a target out of reach."""

from math import exp, sqrt

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import Ints, State, side_of

RACE = 5  # The numbers that `note_race` writes.


@compiled
def best_rival(state: State, scores: Ints) -> int:
    """The side that has the most, of those that play against the seat to move."""
    side = side_of(state, state.to_move)
    best = int(side == 0)
    for other in range(state.sides):
        if other != side and scores[other] > scores[best]:
            best = other
    return best


@compiled
def note_race(state: State, own: float, rivals: float, out: FeatureRecord) -> None:
    """For two scores: how near each is to the target, on a short scale and a long one, and who is likely to win."""
    unit = state.points_per_reward
    own_needs, rival_needs = max(0, state.target - own) / unit, max(0, state.target - rivals) / unit
    out[0], out[1] = exp(-own_needs), exp(-own_needs / 4)
    out[2], out[3] = exp(-rival_needs), exp(-rival_needs / 4)
    lead = (own - rivals) / (unit * sqrt(1 + 2 * min(own_needs, rival_needs)))
    out[4] = lead / (1 + abs(lead))


@compiled
def note_opening(state: State, out: FeatureRecord) -> None:
    """`note_race`, for the scores at which the deal began."""
    scores = state.opening_scores
    note_race(state, scores[side_of(state, state.to_move)], scores[best_rival(state, scores)], out)
