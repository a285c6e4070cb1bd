"""The compiled loop that has a game's heuristic rate every legal action of a batch."""

from collections.abc import Callable
from functools import cache
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import Ints, States


@cache
def rating_loop(module: str) -> Callable[..., None]:
    script = import_module(module)

    @entry(f"{module.rpartition('.')[2].replace('_', ' ').title()} heuristic", nogil=True)
    def rate_all(
        states: States,
        legal: Ints,
        bounds: Ints,
        positions: FeatureRecord,
        by_action: FeatureRecord,
        weights: FeatureRecord,
        out: NDArray[np.float32],
    ) -> None:
        for row, state in enumerate(states):
            for index in range(bounds[row], bounds[row + 1]):
                out[index] = script.rate(state, legal[index], positions[row], by_action[index], weights[row])

    return rate_all
