"""From a name to an agent."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from meldzoo.agents.agent import Agent, RandomAgent
from meldzoo.agents.guest import Guest
from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.importing import imported, is_class_name
from meldzoo.envs.checks import unknown

BOT_FILE = "bot.safetensors"
BUILT_IN: dict[str, Callable[[str, int | None], Agent]] = {"random": RandomAgent, "heuristic": Heuristic}


def load(agent: Any, seed: int | None = None, *, network: Any = None) -> Agent:
    """The agent that `agent` names. `seed` fixes whatever it leaves to chance.

    It is `"random"`, `"heuristic"`, a bot file, a folder that holds `bot.safetensors`, or `"my_module:MyBot"` for a
    class of your own. An object with `choose(game)` or `act(batch)` is taken as it is.
    """
    if isinstance(agent, Agent):
        return agent
    if not isinstance(agent, str | os.PathLike):
        return Guest(name_of(agent), agent, seed)
    name = name_of(agent)
    if isinstance(agent, str) and name in BUILT_IN:
        return BUILT_IN[name](name, seed)
    if name and Path(name).exists():
        from meldzoo.agents.bot import load_bot

        return load_bot(name, bot_path(name), seed, network)
    if is_class_name(name):
        return Guest(name, imported(name, "agent")(), seed)
    if os.sep in name or name.endswith(".safetensors"):
        raise ValueError(f"there is no bot file or run folder at {name}")
    raise ValueError(f"{unknown('agent', name, BUILT_IN)} (or give a bot file, a run folder or my_module:MyBot)")


def name_of(agent: Any) -> str:
    if isinstance(agent, str | os.PathLike):
        return os.fsdecode(agent)
    return str(getattr(agent, "name", type(agent).__name__))


def bot_path(path: str | Path) -> Path:
    """The bot file at `path`, or in it."""
    return Path(path) / BOT_FILE if Path(path).is_dir() else Path(path)
