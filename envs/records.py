"""Reading back what `Game.record` wrote."""

from collections.abc import Mapping
from typing import Any

from meldzoo.envs.checks import IllegalMove, Settings, brief, is_whole, validated
from meldzoo.envs.game import RECORD_FORMAT, Game, new_game
from meldzoo.envs.variants import find_variant


class Record(Settings):
    format: int
    variant: str
    options: dict[str, Any]
    seed: int
    dealer: int
    decks: list[list[str]]
    moves: list[Any]


def replay(record: Mapping[str, Any]) -> Game:
    """The game that a record describes, after its last move."""
    if not isinstance(record, Mapping):
        raise ValueError(f"a record is the mapping that Game.record gives, not {brief(record)}")
    if is_whole(version := record.get("format")) and version != RECORD_FORMAT:
        raise ValueError(f"this record has format {version}, and this meldzoo reads format {RECORD_FORMAT}")
    read = validated(Record, record, "record field")
    options = find_variant(read.variant).options(read.options).model_dump()
    game = new_game(read.variant, seed=read.seed, decks=read.decks, dealer=read.dealer, **options)
    for number, move in enumerate(read.moves, 1):
        try:
            game.play(move)
        except IllegalMove as fault:
            raise IllegalMove(f"move {number} of the record is refused: {fault}") from None
    return game
