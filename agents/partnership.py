"""Two agents as partners."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from meldzoo.agents.base import Agent
from meldzoo.agents.delegating import Delegating
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant


class Partnership(Delegating):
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

    def check(self, variant: Variant, options: MatchOptions) -> None:
        self._check_partners(variant)
        super().check(variant, options)

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["partnership"]

    def _shares(self, batch: Batch) -> Iterator[tuple[Agent, Indices]]:
        self._check_partners(batch.spec)
        places = batch.seats // batch.spec.sides
        for place, member in enumerate(self.members):
            if len(rows := np.flatnonzero(places == place)):
                yield member, rows

    def _check_partners(self, variant: Variant) -> None:
        if variant.seats == variant.sides:
            raise BadInput(f"{self.name} is a partnership, and {variant.name} has no partners")
