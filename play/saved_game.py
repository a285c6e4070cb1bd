"""A game against agents, and the file in which it is kept after every move."""

import warnings
from pathlib import Path
from typing import Any

from meldzoo.common.console import shell_word
from meldzoo.common.errors import BadInput
from meldzoo.common.files import unused, write_whole
from meldzoo.common.upgrade import upgrade
from meldzoo.envs import Game, replay
from meldzoo.envs.records import BotFile, read_record, record_json
from meldzoo.play.conventions import champion_for, usual_bidding

SAVED = Path("meldzoo-game.json")


class SavedGame:
    def __init__(self, game: Game, path: Path, on_disk: bytes | None = None) -> None:
        """`on_disk` is what the file held when the game was read from it."""
        self.game, self.path, self._on_disk = game, path, on_disk
        # The agents' names by seat, with None for the person.
        self.players: list[str | None] = [None, *[champion_for(usual_bidding(game.spec))] * (game.spec.seats - 1)]
        self.bot_files: dict[str, BotFile] = {}

    def has_changed(self) -> bool:
        """Whether the game has moved on elsewhere, as in a second terminal."""
        return self.path.exists() and self.path.read_bytes() != self._on_disk

    def save(self, record: dict[str, Any]) -> None:
        if self.has_changed():
            raise BadInput(
                f"{self.path} has been changed elsewhere since it was opened here, so it is left as it is. "
                f"Carry on from it with: meldzoo play --resume {shell_word(self.path)}"
            )
        record = record | {"players": self.players}
        if self.bot_files:
            record["bot_files"] = {name: file.model_dump() for name, file in self.bot_files.items()}
        write_whole(self.path, content := record_json(record))
        self._on_disk = content


def new_saved_game(game: Game, path: Path | None) -> SavedGame:
    if path and path.exists():
        raise BadInput(f"{path} exists already: carry it on with --resume, or save to another file")
    return SavedGame(game, path or unused(SAVED))


def open_saved_game(path: Path) -> SavedGame:
    record = read_record(path)
    saved = SavedGame(replay(record.model_dump()), path, path.read_bytes())
    if record.players and (len(record.players) != len(saved.players) or record.players.count(None) != 1):
        raise BadInput(f"{path} is damaged: its players do not fit {record.variant}")
    saved.players = upgrade("saved game", record.model_dump(), path)["players"] or saved.players
    saved.bot_files = record.bot_files
    return saved


def latest_unfinished(variant: str | None) -> SavedGame:
    """Of that variant or of any, in the current folder. A file that cannot be read is passed over with a warning."""
    for path in sorted(Path().glob(f"{SAVED.stem}*.json"), key=lambda path: -path.lstat().st_mtime_ns):
        try:
            saved = open_saved_game(path)
        except BadInput as fault:
            warnings.warn(f"passed over: {fault}", stacklevel=2)
        else:
            if not saved.game.over and variant in (None, saved.game.variant):
                return saved
    raise BadInput("this folder has no unfinished game to resume")
