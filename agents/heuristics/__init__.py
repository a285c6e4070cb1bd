"""The scripted players. Each game's module rates one legal action at a time, and the best rated is played.

A module provides a compiled `rate(state, action, position, features, weights)`, which reads only what the seat to move
may know, and `WEIGHTS`, which gives each named weight for each of the variants in `COLUMNS`. Where house rules or a
release call for other weights, its `weights_under(variant, options, release)` gives them by name.
"""

from functools import cache, lru_cache
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Actions, Agent, Scores
from meldzoo.agents.heuristics.columns import column
from meldzoo.agents.heuristics.rating import rating_loop
from meldzoo.common.threads import in_parts
from meldzoo.envs import Batch, RuleMix
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant

FEATURES_VERSION = 0  # The yardstick never moves.


# By name, the release. How a past one plays never changes.
HEURISTICS = {"heuristic": "0.3", "heuristic@0.3": "0.3", "heuristic@0.2": "0.2"}


class Heuristic(Agent):
    """The rule-based baseline: a good club player of whichever game it is shown. It leaves nothing to chance."""

    is_portable = is_deterministic = True

    def __init__(self, name: str, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._release = HEURISTICS[name]

    def act(self, batch: Batch) -> Actions:
        return batch.legal.best_actions(self.scores(batch))

    def scores(self, batch: Batch) -> Scores:
        if batch.rule_mix:
            return ratings(batch, _weights_by_set(batch.rule_mix, self._release).take(batch.rule_sets))
        return ratings(batch, np.repeat(weights_of(batch.spec, batch.rule_options, self._release), len(batch)))

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["heuristic", self._release]


def weights_of(variant: Variant, options: MatchOptions, release: str = HEURISTICS["heuristic"]) -> NDArray[Any]:
    """As an array of one record."""
    return _weights(variant, options.model_dump_json(), release)


@lru_cache
def _weights(variant: Variant, rules: str, release: str) -> NDArray[Any]:
    script = import_module(variant.definition.heuristic)
    if hasattr(script, "weights_under"):
        by_name = script.weights_under(variant.name, variant.definition.options.model_validate_json(rules), release)
    else:
        by_name = column(script.WEIGHTS, script.COLUMNS.index(variant.name))
    return np.array([by_name[name] for name in script.WEIGHTS], np.float32).view(_record(script))


@cache
def _record(script: ModuleType) -> np.dtype[Any]:
    return features_type(*script.WEIGHTS)


@lru_cache(maxsize=4)
def _weights_by_set(mix: RuleMix, release: str) -> NDArray[Any]:
    rows = [weights_of(mix.variant, options, release) for options in mix.sets]
    return np.concatenate([row.view(np.float32) for row in rows]).view(rows[0].dtype)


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
