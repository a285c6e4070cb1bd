"""A bot that is several: one of them is drawn for each side of each deal."""

import json
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from meldzoo.agents.base import Agent
from meldzoo.agents.delegating import Delegating
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.text.story import current_deal

MOST_REMEMBERED = 2**18  # Draws. The one that has gone unused for longest makes way.


class Mixture(Delegating):
    """A deal is known by its game's `id`, or if the game is made anew for each move by its first events."""

    def __init__(self, name: str, members: Sequence[tuple[float, Agent]], seed: int | None = None) -> None:
        self.chances, self.inner_agents = zip(*members, strict=True)
        first = self.inner_agents[0]
        self.history, self.is_portable = first.history, first.is_portable
        self.prune_margin, self.trained_with = first.prune_margin, first.trained_with
        super().__init__(name, seed)

    def mixture(self) -> Sequence[tuple[float, Agent]]:
        return list(zip(self.chances, self.inner_agents, strict=True))

    def check(self, variant: Variant, options: MatchOptions) -> None:
        self.inner_agents[0].check(variant, options)

    def caveats(self, variant: Variant, options: MatchOptions) -> list[str]:
        return self.inner_agents[0].caveats(variant, options)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        self._drawn = OrderedDict[Hashable, int]()

    def _decided_by(self, variant: Variant) -> list[Any]:
        return ["mixture", self.chances]

    def _shares(self, batch: Batch) -> Iterator[tuple[Agent, Indices]]:
        sides, drawn = batch.seats % batch.spec.sides, self._drawn
        deals = list(zip(batch.ids.tolist(), batch.state_array["deals"].tolist(), sides.tolist(), strict=True))
        if new := [deal for deal in deals if deal not in drawn]:
            drawn.update(
                zip(new, self._random.choice(len(self.chances), len(new), p=self.chances).tolist(), strict=True)
            )
            if len(batch) == 1:
                self._keep_to_first_draw(batch, new[0])
        places = np.array([drawn[deal] for deal in deals])
        for deal in deals:
            drawn.move_to_end(deal)
        while len(drawn) > max(MOST_REMEMBERED, 2 * batch.spec.sides * len(batch)):
            drawn.popitem(last=False)
        for place in np.unique(places).tolist():
            yield self.inner_agents[place], np.flatnonzero(places == place)

    def _keep_to_first_draw(self, batch: Batch, deal: Hashable) -> None:
        """`from_events`, and so the engine, gives a game with a new id for each move."""
        seat = int(batch.seats[0])
        events = current_deal(batch.game(0).events(seat))
        own_moves = (index for index, event in enumerate(events) if event["seat"] == seat and "move" in event)
        first_move = next(own_moves, None)
        opening = seat, json.dumps(events[:first_move])
        if first_move is not None and opening in self._drawn:
            self._drawn[deal] = self._drawn[opening]
        self._drawn[opening] = self._drawn[deal]
