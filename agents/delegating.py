"""An agent that hands each game to one of its inner agents."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np

from meldzoo.agents.base import Actions, Agent, Attempt, Evaluation, Scores
from meldzoo.envs import Batch, Game
from meldzoo.envs.core.state import Indices


class Delegating(Agent):
    def act(self, batch: Batch) -> Actions:
        actions = np.empty(len(batch), np.int64)
        for member, rows in self._shares(batch):
            actions[rows] = member.act(batch.subset(rows))
        return actions

    def attempt(self, batch: Batch) -> Attempt:
        actions, faults = np.empty(len(batch), np.int64), []
        for member, rows in self._shares(batch):
            actions[rows], own = member.attempt(batch.subset(rows))
            faults += own
        return Attempt(actions, faults)

    def evaluate(self, batch: Batch) -> Evaluation:
        """It has values only if each member that is to move has."""
        probabilities, actions = np.empty(len(batch.legal.actions)), np.empty(len(batch), np.int64)
        values: Scores | None = np.empty(len(batch), np.float32)
        for member, rows in self._shares(batch):
            seen = member.evaluate(batch.subset(rows))
            probabilities[batch.legal.select(rows)[1]], actions[rows] = seen.probabilities, seen.actions
            if values is None or seen.values is None:
                values = None
            else:
                values[rows] = seen.values
        return Evaluation(probabilities, values, actions)

    def scores(self, batch: Batch) -> Scores:
        scores = np.empty(len(batch.legal.actions), np.float32)
        for member, rows in self._shares(batch):
            scores[batch.legal.select(rows)[1]] = member.scores(batch.subset(rows))
        return scores

    def weigh(self, game: Game) -> dict[str, float]:
        member, _ = next(self._shares(self._batch_of(game)))
        return member.weigh(game)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        for member in self.inner_agents:
            member.reseed(self._fresh_seed())

    @abstractmethod
    def _shares(self, batch: Batch) -> Iterator[tuple[Agent, Indices]]:
        """Each member that is to move somewhere, with those rows."""
