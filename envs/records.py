"""Reading back what `Game.record` wrote, and records as files."""

import json
import sys
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.common.files import read_text, text_lines
from meldzoo.common.validation import Settings, brief, is_whole, validated, whole_number
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import RECORD_FORMAT, Game, Origin, checked_deal, deal_game, record_of
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import checked_seed

MOST_MEGABYTES = 10
MOST_DIGITS = 100


class BotFile(Settings):
    """Where a player's bot file was, and its SHA-256, by which the same bot is found again from any folder."""

    path: str
    sha256: str


class Record(Settings):
    format: int
    variant: str
    options: dict[str, Any]
    seed: int
    dealer: int
    decks: list[list[str]]
    scores: list[int] | None = None  # Of a match that was taken up.
    moves: list[Any]
    # From `meldzoo play`: each seat's agent, or None for the person; and the bot files behind their names.
    players: list[str | None] = Field(default=[])
    bot_files: dict[str, BotFile] = Field(default={})


def checked_record(record: Mapping[str, Any]) -> Record:
    if not isinstance(record, Mapping):
        raise BadInput(f"a record is the mapping that Game.record gives, not {brief(record)}")
    if is_whole(version := record.get("format")) and version != RECORD_FORMAT:
        raise BadInput(f"this record has format {version}, and this meldzoo reads format {RECORD_FORMAT}")
    return validated(Record, record, "record field")


def positions(record: Record) -> Iterator[Game]:
    """One game, yielded before its first move and again after each."""
    variant = spec(record.variant)
    options = variant.options(record.options)
    decks, dealer = checked_deal(variant, options, record.decks, record.dealer)
    scores = variant.checked_scores(options, record.scores)
    game = deal_game(variant, options, checked_seed(record.seed), decks, dealer, scores)
    yield game
    for number, move in enumerate(record.moves, 1):
        with refused_in_a_record(number):
            game.play(move)
        yield game


@contextmanager
def refused_in_a_record(number: int) -> Iterator[None]:
    try:
        yield
    except IllegalMove as fault:
        raise IllegalMove(f"move {number} of the record is refused: {fault}") from None


def replay(record: Mapping[str, Any]) -> Game:
    """The game that a `record` describes, after its last move. A record comes from `Game.record`, or from its JSON.

    A move that the rules refuse raises a ValueError that names it.
    """
    *_, game = positions(checked_record(record))
    return game


def record_from_stream(
    variant: Variant, options: MatchOptions, start: np.uint64, actions: Sequence[int]
) -> dict[str, Any]:
    """The record of a game that a batch dealt. No seed gives its stream, so the record lists its decks."""
    states = variant.blank_states(options, np.array([start]))
    variant.rule_loops.begin(states, variant.no_decks)
    game, state, write_move = Game(variant, options, states), states[0], variant.presentation.write_move
    dealer, decks, moves = int(state.dealer), [variant.pack.write(state.deck[state.left_out :].tolist())], []
    for action in actions:
        moves.append(write_move(state, action))
        game.step(action)
        if options.match and state.deals > len(decks):
            decks.append(variant.pack.write(state.deck[state.left_out :].tolist()))
    return record_of(variant, options, Origin(0, dealer, variant.no_decks, ()), moves) | {"decks": decks}


def read_record(path: Path, game: int = 1) -> Record:
    """A record that is whole, and all of whose moves are legal. `game` picks a line of a file that has many."""
    return legal_record(*record_text(path, game))


def record_text(path: Path, game: int) -> tuple[str, str]:
    """One of the `record_texts`, counted from 1."""
    lines = islice(record_texts(path), whole_number("the game's number", game, 1, sys.maxsize) - 1, None)
    if (found := next(lines, None)) is None:
        raise BadInput(f"{path} has no game {game}: it has {sum(1 for _ in record_texts(path)):,}")
    return found


def legal_record(text: str, name: str) -> Record:
    record = parsed_record(text, name)
    try:
        *_, _last = positions(record)
    except BadInput as fault:
        raise BadInput(f"{name}: {fault}") from None
    return record


def record_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The text of each record in a file, with a name for it. A file with one on each line may be of any size."""
    lines = text_lines(path, MOST_MEGABYTES)
    first, second = next(lines, ""), next(lines, "")
    if not (first.rstrip().endswith("}") and second.startswith("{")):
        yield read_text(path, MOST_MEGABYTES), str(path)
        return
    for number, line in enumerate(chain([first, second], lines), 1):
        if line.endswith("\n") or _is_json(line):
            yield line, f"game {number} of {path}"
        else:  # Its writer was killed, or is still at work.
            warnings.warn(f"the last game of {path} is cut short, so it is left out", stacklevel=2)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def parsed_record(text: str, name: str) -> Record:
    """Its moves are not tried, so nothing is compiled."""
    try:
        return checked_record(json.loads(text, parse_int=_whole))
    except json.JSONDecodeError as fault:
        moves = text[: fault.pos].partition('"moves"')[2].partition("[")
        place = f"move {moves[2].count(',') + 1}" if moves[1] and "]" not in moves[2] else f"line {fault.lineno}"
        raise BadInput(f"{name} is cut short, damaged or not JSON, at {place}") from None
    except RecursionError:
        raise BadInput(f"{name} nests too deep to be a record") from None
    except BadInput as fault:
        raise BadInput(f"{name}: {fault}") from None


def _whole(digits: str) -> int:
    """Python itself refuses thousands of digits, with a ValueError that names no file."""
    if len(digits) > MOST_DIGITS:
        raise BadInput(f"the number {brief(digits)} is too long")
    return int(digits)


def record_json(record: Mapping[str, Any]) -> bytes:
    return json.dumps(record, indent=1).encode() + b"\n"
