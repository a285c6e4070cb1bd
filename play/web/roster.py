"""The agents that the page may choose among. It names them by their place in the list, and never by a path."""

from functools import cache

import numpy as np

from meldzoo import agents, envs
from meldzoo.agents.base import Actions, Agent
from meldzoo.agents.bots.bot import Bot
from meldzoo.agents.bots.champion import Champion
from meldzoo.agents.bots.noisy import LEVELS
from meldzoo.agents.search.determinized import Search
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import whole_number
from meldzoo.play.conventions import champion_for, search_for
from meldzoo.play.web.helpers import Helpers


def _champions(bidding: str | None) -> list[str]:
    levels = (f"{champion_for(bidding)},level={level}" for level in sorted(LEVELS)[:-1])
    return [champion_for(bidding), search_for(bidding), *["heuristic", "random"] * (not bidding), *levels]


SHIPPED = [*_champions(None), *_champions("club")]


class Roster:
    def __init__(self, own: list[str], networks: list[str], helpers: Helpers) -> None:
        self.names, self.networks, self._helpers = list(dict.fromkeys([*SHIPPED, *own])), networks, helpers
        self._loaded = [agents.load(name, network=networks) for name in self.names]

    def playing(self, variant: str, bidding: str | None = None) -> list[int]:
        """Those that bid so come first."""
        numbers = [number for number, agent in enumerate(self._loaded) if _plays(agent, variant)]
        return sorted(numbers, key=lambda number: self._loaded[number].bidding != bidding)

    def name(self, number: int, variant: str) -> str:
        name = self.names[whole_number("an agent's number", number, 0, len(self.names) - 1)]
        if number not in self.playing(variant):
            raise BadInput(f"{name} does not play {variant}")
        return name

    def load(self, number: int, variant: str) -> Agent:
        return self.set_apart(agents.load(self.name(number, variant), network=self.networks))

    def set_apart(self, agent: Agent) -> Agent:
        """A search moves to a helper, if its name will load there."""
        is_slow = isinstance(agent, Search) and agent.is_portable and agent.name in self.names
        return InHelper(agent, self._helpers) if is_slow else agent


def _plays(agent: Agent, variant: str) -> bool:
    if agent.inner_agents:
        return all(_plays(inner, variant) for inner in agent.inner_agents)
    if isinstance(agent, Bot):
        return agent.metadata.variant == variant
    return not isinstance(agent, Champion) or agent.plays(variant)


class InHelper(Agent):
    def __init__(self, agent: Agent, helpers: Helpers) -> None:
        super().__init__(agent.name, 0)
        self.inner_agents, self.bidding, self._helpers = (agent,), agent.bidding, helpers

    def act(self, batch: envs.Batch) -> Actions:
        return np.array([self._helpers.run(_action, self.name, batch.game(row)) for row in range(len(batch))])


_agent = cache(agents.load)


def _action(name: str, game: envs.Game) -> int:
    """The same position always gets the same move."""
    (agent := _agent(name)).reseed(0)
    return game.action_of(agent.choose(game))
