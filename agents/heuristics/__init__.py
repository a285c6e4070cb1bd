"""The scripted players. Each game's module rates one legal action at a time, and the best rated is played.

A module provides a compiled `rate(state, action, situation, effects, weights)`, which reads only what the seat to
move may know, and `WEIGHTS`, which gives each named weight for two hands, three, four in partnerships and four alone.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.agent import Actions, Agent, Scores
from meldzoo.agents.choices import Choices
from meldzoo.agents.heuristics import pinella, pinochle
from meldzoo.envs import Batch
from meldzoo.envs.bits import wide
from meldzoo.envs.jit import entry
from meldzoo.envs.layout import Facts, facts_type
from meldzoo.envs.state import Ints, States
from meldzoo.envs.variants import SEATINGS, Variant

SCRIPTS: dict[str, Any] = {"Pinochle": pinochle, "Pinella": pinella}


class Heuristic(Agent):
    """The yardstick: a good club player of whichever game it is shown. It leaves nothing to chance."""

    def act(self, batch: Batch) -> Actions:
        return Choices.of(batch).best_actions(self._scores(batch))

    def _scores(self, batch: Batch) -> Scores:
        return ratings(batch, np.repeat(weights_of(batch._variant), len(batch)))


@cache
def weights_of(variant: Variant) -> NDArray[Any]:
    """The variant's weights as an array of one record."""
    column = list(SEATINGS.values()).index((variant.seats, variant.sides))
    table = SCRIPTS[variant.engine.NAME].WEIGHTS
    return np.array([row[column] for row in table.values()], np.float32).view(facts_type(*table))


def ratings(batch: Batch, weights: Facts) -> Scores:
    """The rating of each legal action, under its own game's weights."""
    out = np.empty(len(batch._legal_actions), np.float32)
    _rater(batch._variant.engine.NAME)(batch._states, batch._legal, batch._bounds, *batch._appraise(), weights, out)
    return out


@cache
def _rater(game: str) -> Callable[..., None]:
    script = SCRIPTS[game]

    @entry(f"{game} heuristic")
    def rate_all(
        states: States, legal: Ints, bounds: Ints, situations: Facts, effects: Facts, weights: Facts, out: Scores
    ) -> None:
        for row, state in enumerate(states):
            for index in range(bounds[row], bounds[row + 1]):
                out[index] = script.rate(state, wide(legal[index]), situations[row], effects[index], weights[row])

    return rate_all
