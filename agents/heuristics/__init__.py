"""The scripted players. Each game's module rates one legal action at a time, and the best rated is played.

A module provides a compiled `rate(state, action, position, features, weights)`, which reads only what the seat to move
may know, and `WEIGHTS`, which gives each named weight for each of the variants in `COLUMNS`. Where house rules
call for weights of their own, its `column_of(variant, options)` names the column.
"""

from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Actions, Agent, Scores
from meldzoo.agents.heuristics.rating import rating_loop
from meldzoo.common.threads import in_parts
from meldzoo.envs import Batch
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant

FEATURES_VERSION = 0  # The yardstick never moves.


class Heuristic(Agent):
    """The rule-based baseline: a good club player of whichever game it is shown. It leaves nothing to chance."""

    is_portable = True

    def act(self, batch: Batch) -> Actions:
        return batch.legal.best_actions(self.scores(batch))

    def scores(self, batch: Batch) -> Scores:
        return ratings(batch, np.repeat(weights_of(batch.spec, batch.rule_options), len(batch)))


def weights_of(variant: Variant, options: MatchOptions) -> NDArray[Any]:
    """As an array of one record."""
    script = import_module(variant.definition.heuristic)
    return _column(script, script.column_of(variant.name, options) if hasattr(script, "column_of") else variant.name)


@cache
def _column(script: ModuleType, name: str) -> NDArray[Any]:
    column = script.COLUMNS.index(name)
    return np.array([row[column] for row in script.WEIGHTS.values()], np.float32).view(features_type(*script.WEIGHTS))


def ratings(batch: Batch, weights: FeatureRecord) -> Scores:
    """The rating of each legal action, under its own game's weights."""
    legal, features, contract = batch.legal, batch.features(FEATURES_VERSION), batch.spec.features(FEATURES_VERSION)
    positions = features.positions.reshape(-1).view(contract.POSITION_FEATURES)
    by_action = features.actions.reshape(-1).view(contract.ACTION_FEATURES)
    out = np.empty(len(legal.actions), np.float32)
    rate, states = rating_loop(batch.spec.definition.heuristic), batch.state_array

    def rate_part(part: slice) -> None:
        rate(states[part], legal.actions, legal.bounds[part.start :], positions[part], by_action, weights[part], out)

    in_parts(rate_part, len(batch), batch.threads)
    return out
