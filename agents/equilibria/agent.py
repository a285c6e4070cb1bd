"""The agent `equilibrium`."""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Actions, Agent, Evaluation, Scores
from meldzoo.agents.equilibria.cfr import ALPHA, BETA, GAMMA, Solved, solved
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.trees.building import tree_of
from meldzoo.envs.trees.tree import GameTree

PRECISION = 0.01
NEVER = -1e30


@lru_cache(maxsize=4)
def solution_of(tree: GameTree, precision: float) -> Solved:
    return solved(tree, precision)


class Equilibrium(Agent):
    """Solves the small rules under which it is seated, and plays by the chances that it finds.

    No agent can expect to win more than `precision` points a deal from it. In a match it plays each deal for points.
    """

    history = True

    def __init__(self, name: str, seed: int | None = None, precision: float = PRECISION) -> None:
        super().__init__(name, seed)
        self._precision = precision

    def act(self, batch: Batch) -> Actions:
        return self.evaluate(batch).actions

    def evaluate(self, batch: Batch) -> Evaluation:
        legal, policy = batch.legal, self.policy(batch)
        return Evaluation(policy, None, legal.actions[legal.starts + legal.sample(_logits(policy), self._random)])

    def scores(self, batch: Batch) -> Scores:
        return _logits(self.policy(batch))

    def policy(self, batch: Batch) -> NDArray[np.float64]:
        policy, sets = np.ones(len(batch.legal.actions)), batch.rule_sets
        for place in np.unique(sets):
            if len(rows := np.flatnonzero((sets == place) & (batch.legal.counts > 1))):
                tree = _tree(batch.spec, batch.rule_mix.sets[place] if batch.rule_mix else batch.rule_options)
                legal, places = batch.legal.select(rows)
                sequences = (tree.first_sequences(batch.subset(rows)) - legal.starts)[legal.rows] + np.arange(
                    len(places)
                )
                policy[places] = solution_of(tree, self._precision).policy[sequences]
        return policy

    def check(self, variant: Variant, options: MatchOptions) -> None:
        _tree(variant, options)

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["equilibrium", self._precision, ALPHA, BETA, GAMMA]


def _tree(variant: Variant, options: MatchOptions) -> GameTree:
    return tree_of(variant, options.model_copy(update={"match": False}))


def _logits(policy: NDArray[np.float64]) -> Scores:
    return np.log(policy, out=np.full(len(policy), NEVER), where=policy > 0).astype(np.float32)
