"""Where a bot's file is."""

import os
from pathlib import Path

from meldzoo.agents.bots.champion import champion_file
from meldzoo.agents.names import AgentName

BOT_FILE = "bot.safetensors"  # In a run's folder.


def bot_path(place: str | os.PathLike[str]) -> Path:
    """The bot file at that path, or in that folder."""
    return Path(place, BOT_FILE) if Path(place).is_dir() else Path(place)


def weights_file(name: AgentName, variant: str) -> Path | None:
    """That of a champion or a bot, if the name is just that."""
    if name.kind == "champion" and name.settings.keys() <= {"bidding"}:
        return champion_file(variant, name.head, name.settings.get("bidding"))
    return bot_path(name.head) if name.kind == "bot" and not name.settings else None
