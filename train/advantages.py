"""Generalized advantage estimation, compiled."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import Ints

Floats = NDArray[np.float32]

LAST = -1  # The successor of a seat's last decision.


@entry("advantage estimator")
def estimate_advantages(
    rewards: Floats, values: Floats, successors: Ints, gamma: float, trace: float, out: Floats
) -> None:
    for now in range(len(rewards) - 1, -1, -1):
        then = successors[now]
        ahead = 0.0 if then == LAST else gamma * (values[then] + trace * out[then])
        out[now] = rewards[now] + ahead - values[now]
