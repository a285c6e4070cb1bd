"""The table of algorithms. Each takes its settings from the section of the config that has its name."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from meldzoo.agents.networks.base import Network
from meldzoo.envs.legal_actions import Indices, LegalActions
from meldzoo.train.algorithms.dmc import DMC
from meldzoo.train.algorithms.optimizer import Optimizer
from meldzoo.train.algorithms.ppo import PPO
from meldzoo.train.rollout import Floats, Rollout


class Algorithm(Protocol):
    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        """The behaviour policy: for each position, the place of an action among its own choices."""

    def update(
        self, network: Network, optimizer: Optimizer, rollout: Rollout, random: np.random.Generator
    ) -> dict[str, float]:
        """Learn from the rollout, and return figures for TensorBoard."""


ALGORITHMS: dict[str, Callable[[Any], Algorithm]] = {"ppo": PPO, "dmc": DMC}
