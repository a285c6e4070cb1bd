"""Setting a table for a person: a new or a saved game, and who has the other seats."""

from pathlib import Path
from typing import Any

from meldzoo.agents import Agent, load
from meldzoo.agents.importing import is_class_name
from meldzoo.agents.loading import search_settings
from meldzoo.envs import VARIANTS, Game, new_game, replay
from meldzoo.envs.files import unused
from meldzoo.envs.records import read_record

SAVED = Path("meldzoo-game.json")

Names = list[str | None]  # By seat, with None for the person.


def new_sitting(variant: str, seed: int | None, options: dict[str, Any], save: Path | None) -> tuple[Game, Names, Path]:
    if save and save.exists():
        raise ValueError(f"{save} exists already: carry it on with --resume, or save to another file")
    game = new_game(variant, seed=seed, **options)
    return game, _champions(game), save or unused(SAVED)


def saved_sitting(name: str | None) -> tuple[Game, Names, Path]:
    """`name` is a file; or a variant, or None, for the latest unfinished game in this folder."""
    searching = name is None or name in VARIANTS
    latest_first = sorted(Path().glob(f"{SAVED.stem}*.json"), key=lambda path: -path.stat().st_mtime_ns)
    for path in latest_first if searching else [Path(str(name))]:
        record = read_record(path)
        game = replay(record.model_dump())
        if record.players and (len(record.players) != game._variant.seats or record.players.count(None) != 1):
            raise ValueError(f"{path} is damaged: its players do not fit {game.variant}")
        if not game.over and (not searching or name in (None, game.variant)):
            return game, record.players or _champions(game), path
    raise ValueError("this folder has no unfinished game to resume" if searching else f"the game in {name} is over")


def _champions(game: Game) -> Names:
    return [None, *["champion"] * (game._variant.seats - 1)]


def seated(
    game: Game, names: Names, against: list[str], partner: str | None, seed: int | None, network: str | None
) -> list[Agent | None]:
    """The agents that the flags give, and for the other seats those that `names` does."""
    variant, own = game._variant, names.index(None)
    opponents = [seat for seat in range(variant.seats) if (seat - own) % variant.sides]
    if len(against) not in (0, 1, len(opponents)):
        raise ValueError(f"give --against once, or once for each opponent: {game.variant} has {len(opponents)}")
    if partner is not None and variant.sides == variant.seats:
        raise ValueError(f"{game.variant} has no partners")
    given = dict(zip(opponents, against * len(opponents), strict=False))
    if partner is not None:
        given[(own + variant.sides) % variant.seats] = partner
    players: list[Agent | None] = []
    for seat, saved in enumerate(names):
        if saved is not None and seat not in given and _imports(saved):
            raise ValueError(
                f"a saved game never imports code: if you trust {saved}, name it with --against or --partner"
            )
        name = given.get(seat, saved)
        players.append(None if name is None else load(name, None if seed is None else seed ^ seat, network=network))
    return players


def _imports(name: str) -> bool:
    settings = search_settings(name)
    return _imports(settings.base) if settings else is_class_name(name)
