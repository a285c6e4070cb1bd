"""The agents that the page may choose among. It names them by their place in the list, and never by a path."""

from functools import cache

import numpy as np

from meldzoo import agents, envs
from meldzoo.agents.base import Actions, Agent
from meldzoo.agents.bots.bot import Bot
from meldzoo.agents.bots.champion import CHAMPIONS, champions_of
from meldzoo.agents.bots.noisy import LEVELS
from meldzoo.agents.search.determinized import Search
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import whole_number
from meldzoo.play.web.helpers import Helpers

SHIPPED = ["champion", "search", "heuristic", "random", *(f"champion,level={level}" for level in sorted(LEVELS)[:-1])]


class Roster:
    def __init__(self, own: list[str], networks: list[str], helpers: Helpers) -> None:
        self.names, self.networks, self._helpers = list(dict.fromkeys([*SHIPPED, *own])), networks, helpers
        self._loaded = [agents.load(name, network=networks) for name in self.names]

    def playing(self, variant: str) -> list[int]:
        return [number for number, agent in enumerate(self._loaded) if _plays(agent, variant)]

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
    return agent.name not in CHAMPIONS or agent.name in champions_of(variant)


class InHelper(Agent):
    def __init__(self, agent: Agent, helpers: Helpers) -> None:
        super().__init__(agent.name, 0)
        self.inner_agents, self._helpers = (agent,), helpers

    def act(self, batch: envs.Batch) -> Actions:
        return np.array([self._helpers.run(_action, self.name, batch.game(row)) for row in range(len(batch))])


_agent = cache(agents.load)


def _action(name: str, game: envs.Game) -> int:
    """The same position always gets the same move."""
    (agent := _agent(name)).reseed(0)
    return game.action_of(agent.choose(game))
