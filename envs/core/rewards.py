"""What a finished game pays."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, side_of


@compiled
def pay(state: State, rewards: NDArray[np.floating]) -> None:
    """Write each seat's reward: for a deal, its margin over the mean of the other sides; for a match, win or loss."""
    others = state.sides - 1
    total = 0
    for side in range(state.sides):
        total += state.scores[side]
    for seat in range(state.seats):
        side = side_of(state, seat)
        if not state.match:
            rewards[seat] = (state.scores[side] - (total - state.scores[side]) / others) / state.points_per_reward
        elif state.winner != NOBODY:
            rewards[seat] = 1.0 if side == state.winner else -1 / others
