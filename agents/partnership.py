"""Two agents as partners."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from meldzoo.agents.base import Actions, Agent, Attempt, Evaluation, Scores
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Game
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant


class Partnership(Agent):
    """The first of its `members` has the lower seat of a side, and the second the seat across the table."""

    def __init__(self, name: str, members: tuple[Agent, Agent], seed: int | None = None) -> None:
        self.inner_agents = members
        self.history = any(member.history for member in members)
        self.is_portable = all(member.is_portable for member in members)
        self.is_deterministic = all(member.is_deterministic for member in members)
        self.decks_at_once = min(member.decks_at_once for member in members)
        self.prune_margin = max(member.prune_margin for member in members)
        super().__init__(name, seed)

    @property
    def members(self) -> tuple[Agent, ...]:
        return self.inner_agents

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

    def check(self, variant: Variant, options: MatchOptions) -> None:
        self._check_partners(variant)
        super().check(variant, options)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        for member in self.members:
            member.reseed(self._fresh_seed())

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["partnership"]

    def _shares(self, batch: Batch) -> Iterator[tuple[Agent, Indices]]:
        """Each member that is to move somewhere, with those rows."""
        self._check_partners(batch.spec)
        places = batch.seats // batch.spec.sides
        for place, member in enumerate(self.members):
            if len(rows := np.flatnonzero(places == place)):
                yield member, rows

    def _check_partners(self, variant: Variant) -> None:
        if variant.seats == variant.sides:
            raise BadInput(f"{self.name} is a partnership, and {variant.name} has no partners")
