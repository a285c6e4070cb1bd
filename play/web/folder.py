"""The saved games in the current folder. The page knows each by a hash of its file's name."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path

from meldzoo import envs
from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text
from meldzoo.envs.records import MOST_MEGABYTES, Record, parsed_record
from meldzoo.play.saved_game import new_saved_game
from meldzoo.play.seating import players_of
from meldzoo.play.web.answers import ListedGame
from meldzoo.play.web.readiness import Readiness
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.seat import Seat

MOST_LISTED = 12


class Folder:
    def __init__(self, roster: Roster, readiness: Readiness) -> None:
        self._roster, self._readiness, self._lock = roster, readiness, threading.Lock()
        self._seats: dict[str, Seat] = {}

    def listing(self) -> list[ListedGame]:
        """The latest first."""
        found: list[ListedGame] = []
        for path in sorted(_files().values(), key=lambda path: -path.lstat().st_mtime_ns):
            with suppress(BadInput):
                if len(found) < MOST_LISTED and (record := _record(path)).variant in envs.VARIANTS:
                    against = [name for name in record.players if name]
                    found.append(
                        {
                            "id": _id(path),
                            "file": path.name.encode(errors="replace").decode(),
                            "variant": record.variant,
                            "against": against,
                            "time": path.stat().st_mtime,
                        }
                    )
        return found

    def begin(self, game: envs.Game, others: list[str]) -> str:
        with self._lock:
            saved = new_saved_game(game, None)
            players_of(saved, dict(enumerate(others, 1)), None, self._roster.networks)
            saved.save(game.record())
            return _id(saved.path)

    def seat(self, name: str) -> Seat:
        if name not in self._seats:
            if (path := _files().get(name)) is None:
                raise BadInput("this folder has no such game")
            self._readiness.require(_record(path).variant)
            self._seats.setdefault(name, Seat(path, self._roster))
        return self._seats[name]


def _files() -> dict[str, Path]:
    return {_id(path): path for path in Path().glob("*.json") if path.is_file()}


def _id(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:12]


def _record(path: Path) -> Record:
    return parsed_record(read_text(path, MOST_MEGABYTES), path.name)
