"""From a name to an agent."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meldzoo.agents.base import Agent, RandomAgent
from meldzoo.agents.bots.champion import Champion
from meldzoo.agents.bots.files import StoredBot, build_agent, read_bot
from meldzoo.agents.bots.mixture import Mixture
from meldzoo.agents.bots.noisy import Noise, NoisyPolicy
from meldzoo.agents.bots.paths import bot_path
from meldzoo.agents.equilibria.agent import Equilibrium
from meldzoo.agents.external import ExternalAgent
from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.importing import imported
from meldzoo.agents.names import WORDS, AgentName, name_of_agent, parse_name
from meldzoo.agents.outside.program import Program, ProgramSettings
from meldzoo.agents.partnership import Partnership
from meldzoo.agents.search.determinized import Search, SearchSettings
from meldzoo.agents.search.ismcts import ISMCTS, ISMCTSSettings
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown, validated
from meldzoo.envs.registry import spec


def load(agent: Any, seed: int | None = None, *, network: Any = None, variant: str | None = None) -> Agent:
    """The agent that `agent` names. `seed` fixes whatever it leaves to chance.

    - `"random"`, `"heuristic"`, `"champion"`, and with a release's version `"champion@0.1"`.
    - `"champion,bidding=club"`, which in double deck bids as clubs do.
    - `"equilibrium"`, which plays perfectly under the rules of a small pack.
    - A bot file, or a run's folder. It and a champion take `",level=1"` to `5`, or `",temperature=1"`.
    - `"search,base=heuristic,budget=64"`, `"ismcts"`, `"program,command=node bot.js"` or `"my_module:MyBot,depth=3"`.
    - `"a+b"`, for two partners. Put a path or a value in quotes if it has a `+`, or a value if it has `,word=`.
    - An object with `choose(game)` or `act(batch)`.

    A bot that was trained with your own network needs its class as `network`, which may also be a list of classes in
    which it finds its own. With a `variant`, a champion is that variant's bot, which has a `network`.
    """
    networks = [] if network is None else list(network) if isinstance(network, list | tuple) else [network]
    loaded = Loader(networks).load(agent, seed)
    return loaded.bot_for(spec(variant)) if variant is not None and isinstance(loaded, Champion) else loaded


@dataclass
class Loader:
    """Loads agents, and keeps the bots that it has read, so that a run or a saved game meets the same ones again."""

    networks: list[Any] = field(default_factory=list)
    """Users' network classes, or their names."""
    home: Path | None = None
    """The folder in which the names were first given. It is searched before the current one."""
    paths: dict[str, Path] = field(default_factory=dict)
    """By the path in a name, where its bot file is."""
    bots: dict[str, StoredBot] = field(default_factory=dict)
    """Likewise, what that file held."""

    def load(self, agent: Any, seed: int | None = None) -> Agent:
        if isinstance(agent, Agent) and type(agent).__module__.startswith("meldzoo."):
            return agent
        if isinstance(agent, str | os.PathLike):
            return self._built(parse_name(name_of_agent(agent)), seed)
        return ExternalAgent(str(getattr(agent, "name", type(agent).__name__)), agent, seed)

    def _built(self, name: AgentName, seed: int | None = None) -> Agent:
        label, values = name.label(), name.values()
        match name.kind:
            case "random" | "heuristic" | "equilibrium" if values:
                raise BadInput(f"{name.head} takes no settings: a level or a temperature is for a champion or a bot")
            case "champion" if values.keys() <= {"bidding"}:
                return Champion(name.head, seed, name.settings.get("bidding"))
            case "champion" | "bot" if values:
                own = {key: text for key, text in name.settings.items() if key == "bidding"}
                noise = validated(Noise, {key: values[key] for key in values.keys() - own}, "setting")
                bots = self._built(name._replace(text=name.head, settings=own)).mixture()
                noisy = [(chance, NoisyPolicy(label, bot, noise, seed)) for chance, bot in bots]
                return noisy[0][1] if len(noisy) == 1 else Mixture(label, noisy, seed)
            case "random":
                return RandomAgent(label, seed)
            case "heuristic":
                return Heuristic(label, seed)
            case "equilibrium":
                return Equilibrium(label, seed)
            case "search":
                beliefs = {"beliefs": name.inner[0].kind in ("champion", "bot")}  # They need a quick base.
                settings = validated(SearchSettings, beliefs | values, "search setting")
                return Search(label, self._built(name.inner[0]), settings, seed)
            case "ismcts":
                return ISMCTS(label, validated(ISMCTSSettings, values, "setting"), seed)
            case "program":
                return Program(**dict(validated(ProgramSettings, values, "setting")), name=label, folder=self.home)
            case "class":
                return ExternalAgent.built(label, imported(name.head, "agent", self.home), values, seed)
            case "partnership":
                return Partnership(label, (self._built(name.inner[0]), self._built(name.inner[1])), seed)
        return self._bot(name.head, seed)

    def _bot(self, path: str, seed: int | None) -> Agent:
        if path not in self.bots and path not in self.paths:
            places = [(self.home or Path()) / path, Path(path)]
            if not path or (place := next(filter(os.path.exists, places), None)) is None:
                if Path(path).name != path or path.endswith(".safetensors"):
                    raise BadInput(f"there is no bot file or run folder at {path}")
                raise BadInput(f"{unknown('agent', path, WORDS)} (or give a bot file, a run or my_module:MyBot)")
            self.paths[path] = bot_path(place)
        if path not in self.bots:
            self.bots[path] = read_bot(self.paths[path])
        return build_agent(path, self.bots[path], seed, self.networks, self.home)
