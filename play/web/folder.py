"""The saved games in the current folder. The page knows each by a hash of its file's name."""

import hashlib
import threading
from itertools import islice
from pathlib import Path
from typing import Any

from meldzoo import envs
from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.records import MOST_MEGABYTES, Record, parsed_record, record_texts
from meldzoo.envs.render.text import why_it_won
from meldzoo.play.saved_game import SAVED, new_saved_game
from meldzoo.play.scales import Scale
from meldzoo.play.seating import players_of
from meldzoo.play.web.answers import ListedGame, SavedGames
from meldzoo.play.web.catalogue import describe
from meldzoo.play.web.frames import side_names
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.readiness import Readiness
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.seat import Seat, saving

MOST_OPEN = 8
MANY_GAMES = "It holds many games. Choose one of them under Review a record"


class Folder:
    def __init__(self, roster: Roster, readiness: Readiness, helpers: Helpers, *, clubs_scale: bool) -> None:
        self._clubs_scale = clubs_scale
        self._roster, self._readiness, self._helpers, self._lock = roster, readiness, helpers, threading.Lock()
        self._seats: dict[str, Seat] = {}  # The one that was used last comes last.
        self._listed: dict[tuple[Path, int, int], ListedGame | None] = {}

    def listing(self) -> SavedGames:
        """A file is read again only once it has changed. A helper reads it, since that may compile its game."""
        stamps = [(path, stat.st_mtime_ns, stat.st_size) for path in _files().values() for stat in [path.lstat()]]
        known, new = self._listed, [stamp for stamp in stamps if stamp not in self._listed]
        if new:
            found = self._helpers.run(_listed, [path for path, _, _ in new], self._clubs_scale)
            known = known | dict(zip(new, found, strict=True))
        self._listed = {stamp: known[stamp] for stamp in stamps}
        return {"games": sorted(filter(None, self._listed.values()), key=lambda game: -game["time"])}

    def begin(self, game: envs.Game, players: list[str | None]) -> str:
        """The person has the seat whose player is None."""
        with self._lock:
            saved = new_saved_game(game, None)
            saved.players = players
            players_of(saved, {seat: name for seat, name in enumerate(players) if name}, None, self._roster.networks)
            with saving("The game was not begun"):
                saved.save(game.record())
            return _id(saved.path)

    def record(self, name: str) -> Record:
        return _record(self._path(name))

    def file_name(self, name: str) -> str:
        return _shown_name(self._path(name))

    def seat(self, name: str) -> Seat:
        if (seat := self._seats.get(name)) is None:
            self._readiness.require(_record(path := self._path(name)).variant)
            seat = Seat(path, self._roster, clubs_scale=self._clubs_scale)
        with self._lock:
            self._seats[name] = seat = self._seats.pop(name, seat)
            self._seats = dict(list(self._seats.items())[-MOST_OPEN:])
        return seat

    def _path(self, name: str) -> Path:
        if (path := _files().get(name)) is None:
            raise BadInput("this folder has no such game")
        return path


def _files() -> dict[str, Path]:
    return {_id(path): path for path in Path().glob("*.json") if path.is_file()}


def _id(path: Path) -> str:
    return hashlib.sha256(bytes(path)).hexdigest()[:12]


def _record(path: Path) -> Record:
    return parsed_record(read_text(path, MOST_MEGABYTES), path.name)


def _shown_name(path: Path) -> str:
    return path.name.encode(errors="replace").decode()


def _listed(paths: list[Path], clubs_scale: bool) -> list[ListedGame | None]:
    """None for a file that is no record, and does not look like a damaged one."""
    found: list[ListedGame | None] = []
    for path in paths:
        entry, text = ListedGame(id=_id(path), file=_shown_name(path), time=0), ""
        try:
            entry["time"] = path.stat().st_mtime
            (text, _), *more = islice(record_texts(path), 2)
            record = parsed_record(text, "it")
            entry.update({"why_not": MANY_GAMES} if more else _summary(record, clubs_scale))
        except (BadInput, OSError) as fault:
            entry["why_not"] = f"It cannot be opened: {fault}"
        looks_like_one = path.name.startswith(SAVED.stem) or ('"variant"' in text and '"options"' in text)
        found.append(entry if "why_not" not in entry or looks_like_one else None)
    return found


def _summary(record: Record, clubs_scale: bool) -> Any:
    game = envs.replay(record.model_dump())
    options, scale = game.rule_options, Scale(game.spec, clubs_scale)
    with scale.in_use():
        length = f"match to {scaled(options.target)}, deal {game.table(0)['deal']}" if options.match else "deal"
        scores = " to ".join(str(scaled(score)) for score in game.scores)
    standing = f"{'Finished' if game.over else 'Unfinished'} {length}: {scores}"
    if game.winner is not None and (why := why_it_won(game.spec, game.winner, game.scores)):
        standing += f". {side_names(game)[game.winner]} won. {why}"
    return {
        "variant": record.variant,
        "players": record.players,
        "rules": describe(scale, options),
        "standing": standing,
        "is_over": game.over,
    }
