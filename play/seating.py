"""Who has the other seats of a person's game."""

import warnings
from pathlib import Path

from meldzoo.agents import Agent
from meldzoo.agents.bots.paths import bot_path
from meldzoo.agents.loading import Loader
from meldzoo.agents.names import RUN_CODE, parse_name
from meldzoo.common.errors import BadInput
from meldzoo.common.files import sha256_of
from meldzoo.envs.records import BotFile
from meldzoo.play.saved_game import SavedGame


def seated(
    saved: SavedGame, against: list[str], partner: str | None, seed: int | None, networks: list[str]
) -> list[Agent | None]:
    """The agents that the flags give, and for the other seats those of the saved game, in which all are then noted."""
    variant, own = saved.game.spec, saved.players.index(None)
    opponents = [seat for seat in range(variant.seats) if (seat - own) % variant.sides]
    if len(against) not in (0, 1, len(opponents)):
        raise BadInput(f"give --against once, or once for each opponent: {variant.name} has {len(opponents)}")
    if partner is not None and variant.sides == variant.seats:
        raise BadInput(f"{variant.name} has no partners")
    given = dict(zip(opponents, against * len(opponents), strict=False))
    if partner is not None:
        given[(own + variant.sides) % variant.seats] = partner
    return players_of(saved, given, seed, networks)


def players_of(saved: SavedGame, given: dict[int, str], seed: int | None, networks: list[str]) -> list[Agent | None]:
    """The `given` names, by seat, are the user's own words and may import code. Those in the file may not."""
    anew = Loader(networks)
    again = Loader(networks, saved.path.parent)
    again.paths = {name: _found(name, file, saved.path.parent) for name, file in saved.bot_files.items()}
    for seat, name in enumerate(saved.players):
        if name and seat not in given and (code := [each for each in parse_name(name).walk() if each.kind in RUN_CODE]):
            raise BadInput(
                f"a saved game never imports code and never runs a command: if you trust {code[0].text}, name it with "
                "--against or --partner"
            )
    saved.players = [given.get(seat, name) for seat, name in enumerate(saved.players)]
    players = [
        None if name is None else (anew if seat in given else again).load(name, None if seed is None else seed ^ seat)
        for seat, name in enumerate(saved.players)
    ]
    paths = {name: again.paths[name] for name in again.bots} | anew.paths
    files = {name: BotFile(path=str(path.absolute()), sha256=sha256_of(path)) for name, path in paths.items()}
    for name in again.bots.keys() & saved.bot_files.keys():
        if name not in anew.paths and files[name].sha256 != saved.bot_files[name].sha256:
            warnings.warn(f"{paths[name]} has changed since this game was saved", stacklevel=2)
    saved.bot_files = files
    return players


def _found(name: str, file: BotFile, beside: Path) -> Path:
    """Where the bot was, unless the very same file has been moved along with the game."""
    places = [Path(file.path), bot_path(beside / name), bot_path(name)]
    return next((place for place in places if place.is_file() and sha256_of(place) == file.sha256), places[0])
