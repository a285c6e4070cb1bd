"""The league: who the learner plays against. That is itself, a pool of its past selves, and any fixed agents."""

from collections.abc import Callable, Mapping

import numpy as np

from meldzoo.agents import Agent
from meldzoo.agents.networks.model import Model
from meldzoo.envs.core.state import Ints
from meldzoo.train.config.settings import POOL, SELF

Seating = tuple[list[Agent], Ints]


class League:
    def __init__(self, weights: Mapping[str, float], pool_size: int, load: Callable[[str], Agent]) -> None:
        self._weights = {name: weight for name, weight in sorted(weights.items()) if weight}
        self._fixed = {name: load(name) for name in self._weights if name not in (SELF, POOL)}
        self._pool_size, self.has_pool = pool_size, POOL in self._weights
        self.reads_history = any(agent.history for agent in self._fixed.values())
        self.pool: list[Model] = []

    def add_to_pool(self, model: Model) -> None:
        """The oldest makes way."""
        self.pool = [*self.pool, model][-self._pool_size :]

    def matchmake(
        self, learner: Agent, as_agent: Callable[[Model], Agent], games: int, sides: int, random: np.random.Generator
    ) -> Seating:
        """The players, and [games, sides] who has each side: the learner one, and a drawn opponent the rest."""
        players, indices = [learner], []
        for name in self._weights:
            if name != SELF:
                players.append(self._fixed.get(name) or as_agent(self.pool[random.integers(len(self.pool))]))
                players[-1].reseed(int(random.integers(2**52)))
            indices.append(0 if name == SELF else len(players) - 1)
        weights = np.array(list(self._weights.values())) / max(self._weights.values())
        seating = random.choice(indices, (games, 1), p=weights / weights.sum()).repeat(sides, axis=1)
        seating[np.arange(games), random.integers(sides, size=games)] = 0
        return players, seating
