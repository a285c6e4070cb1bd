"""The scripted players. Each game's module rates one legal action at a time, and the best rated is played.

A module provides a compiled `rate(state, action, weights)`, which reads only what the seat to move may know, and
`WEIGHTS`, which gives each named weight for two hands, three, four in partnerships and four alone.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.agent import Actions, Agent
from meldzoo.agents.heuristics import pinochle
from meldzoo.envs import Batch
from meldzoo.envs.jit import entry
from meldzoo.envs.state import Ints, States
from meldzoo.envs.variants import SEATINGS, Variant

SCRIPTS: dict[str, Any] = {"Pinochle": pinochle}


class Heuristic(Agent):
    """The yardstick: a good club player of whichever game it is shown. It leaves nothing to chance."""

    def act(self, batch: Batch) -> Actions:
        variant = batch._variant
        weights = np.repeat(weights_of(variant), len(batch))
        return best_rated(variant, batch._states, batch._legal, batch._bounds, weights)


@cache
def weights_of(variant: Variant) -> NDArray[Any]:
    """The variant's weights as an array of one record."""
    column = list(SEATINGS.values()).index((variant.seats, variant.sides))
    table = SCRIPTS[variant.engine.NAME].WEIGHTS
    return np.array([row[column] for row in table.values()], np.float64).view(_record(variant.engine.NAME))


def best_rated(variant: Variant, states: States, legal: Ints, bounds: Ints, weights: NDArray[Any]) -> Actions:
    """The best rated action of each game, under that game's weights."""
    actions = np.empty(len(states), np.int64)
    _chooser(variant.engine.NAME)(states, legal, bounds, weights, actions)
    return actions


@cache
def _record(game: str) -> np.dtype[Any]:
    return np.dtype((np.record, [(name, "f8") for name in SCRIPTS[game].WEIGHTS]))


@cache
def _chooser(game: str) -> Callable[[States, Ints, Ints, NDArray[Any], Actions], None]:
    script = SCRIPTS[game]

    @entry(f"{game} heuristic")
    def choose(states: States, legal: Ints, bounds: Ints, weights: NDArray[Any], actions: Actions) -> None:
        for row, state in enumerate(states):
            choices = legal[bounds[row] : bounds[row + 1]]
            actions[row], best = choices[0], -np.inf
            if len(choices) > 1:
                for action in choices:
                    rating = script.rate(state, np.int64(action), weights[row])
                    if rating > best:
                        actions[row], best = action, rating

    return choose
