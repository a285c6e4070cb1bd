"""From a name to an agent."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from meldzoo.agents.agent import Agent, RandomAgent
from meldzoo.agents.champion import Champion, champion_file
from meldzoo.agents.guest import Guest
from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.importing import imported, is_class_name
from meldzoo.agents.search import Search, SearchSettings
from meldzoo.envs.checks import unknown, validated
from meldzoo.envs.yaml_files import read_assignments

BOT_FILE = "bot.safetensors"
BUILT_IN: dict[str, Callable[[str, int | None], Agent]] = {
    "random": RandomAgent,
    "heuristic": Heuristic,
    "champion": Champion,
}


def load(agent: Any, seed: int | None = None, *, network: Any = None) -> Agent:
    """The agent that `agent` names. `seed` fixes whatever it leaves to chance.

    It is `"random"`, `"heuristic"`, `"champion"`, `"search"` (with settings: `"search,base=heuristic,budget=64"`), a
    bot file, a folder that holds `bot.safetensors`, or `"my_module:MyBot"` for a class of your own. An object with
    `choose(game)` or `act(batch)` is taken as it is. A bot that was trained with your own network needs its class as
    `network`.
    """
    if isinstance(agent, Agent) and type(agent).__module__.startswith("meldzoo."):
        return agent
    if not isinstance(agent, str | os.PathLike):
        return Guest(str(getattr(agent, "name", type(agent).__name__)), agent, seed)
    name = os.fsdecode(agent)
    if isinstance(agent, str):
        if name in BUILT_IN:
            return BUILT_IN[name](name, seed)
        if settings := search_settings(name):
            return Search(name, load(settings.base, network=network), settings, seed)
    if name and Path(name).exists():
        from meldzoo.agents.bot import load_bot

        return load_bot(name, bot_path(name), seed, network)
    if is_class_name(name):
        return Guest(name, _built(name), seed)
    if os.sep in name or name.endswith(".safetensors"):
        raise ValueError(f"there is no bot file or run folder at {name}")
    raise ValueError(f"{unknown('agent', name, [*BUILT_IN, 'search'])} (or give a bot file, a run or my_module:MyBot)")


def search_settings(name: str) -> SearchSettings | None:
    kind, *assignments = name.split(",")
    return validated(SearchSettings, read_assignments(assignments), "search setting") if kind == "search" else None


def bot_path(name: str, variant: str | None = None) -> Path:
    """The bot file at that path or in it. With a variant, `champion` names one too."""
    if name == "champion" and variant:
        return champion_file(variant)
    return Path(name) / BOT_FILE if Path(name).is_dir() else Path(name)


def _built(name: str) -> Any:
    build = imported(name, "agent")
    try:
        return build()
    except Exception as cause:
        raise ValueError(f"{name}() raised {type(cause).__name__}: {cause}") from cause
