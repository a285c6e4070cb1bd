"""Recorded games as arrays, for imitation and offline learning."""

import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.validation import unknown
from meldzoo.envs import Game, spec
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.records import Record, parsed_record, positions, record_texts


def decisions(
    path: str | os.PathLike[str], *, player: str | None = None, forced: bool = True, games: range | None = None
) -> dict[str, NDArray[Any]]:
    """A row for each move in the file of records at `path`, such as `benchmark` writes. The arrays, by name:

    - `observations` [n, size] float32 and `masks` [n, actions] int8: what the seat to move was shown.
    - `actions` and `seats` [n] int64.
    - `games` [n] int64: the record's place in the file, from 0.
    - `returns` [n] float32: the reward that the seat was paid at the end of that game, or NaN if it is unfinished.

    Keep only one `player`'s moves by its name, only those with a choice by `forced=False`, and only some of the
    file's `games` by a `range`. A row takes about 2 KB in Pinochle and 10 KB in Pinella.
    """
    path, wanted = Path(path), games if games is not None else range(2**62)
    variants, names, most = set[str](), set[str](), 0
    for _, record, _ in _records(path, wanted):
        variants.add(record.variant)
        names.update(filter(None, record.players))
        most += len(record.moves)
    if len(variants) != 1:
        raise BadInput(f"the games in {path} must be of one variant, not of {', '.join(sorted(variants)) or 'none'}")
    if player is not None and player not in names:
        raise BadInput(f"{path} has an {unknown('player', player, sorted(names))}")
    variant = spec(variants.pop())
    with within_memory(f"the {most:,} moves in {path}", "read a range of its games at a time"):
        arrays: dict[str, NDArray[Any]] = {
            "observations": np.empty((most, variant.observation_size), np.float32),
            "masks": np.empty((most, variant.actions), np.int8),
            **{name: np.empty(most, np.int64) for name in ("actions", "seats", "games")},
            "returns": np.empty(most, np.float32),
        }
    rows = 0
    for number, record, name in _records(path, wanted):
        try:
            rows = _add(arrays, rows, number, record, player, forced)
        except BadInput as fault:
            raise BadInput(f"{name}: {fault}") from None
    return {name: array[:rows] for name, array in arrays.items()}


def _records(path: Path, wanted: range) -> Iterator[tuple[int, Record, str]]:
    for number, (text, name) in enumerate(islice(record_texts(path), max(0, wanted.start, wanted.stop))):
        if number in wanted:
            yield number, parsed_record(text, name), name


def _add(
    arrays: dict[str, NDArray[Any]], first: int, number: int, record: Record, player: str | None, forced: bool
) -> int:
    """Write a game's rows from the `first` on, and return the number of the next."""
    row, made = first, []
    for index, game in enumerate(positions(record)):
        if index < len(record.moves) and (seat := game.to_move) is not None:
            seen = game.observe(seat)
            if (player is None or record.players[seat : seat + 1] == [player]) and (
                forced or seen["action_mask"].sum() > 1
            ):
                arrays["observations"][row], arrays["masks"][row] = seen["observation"], seen["action_mask"]
                arrays["seats"][row], row = seat, row + 1
                made.append(index)
    own = slice(first, row)
    arrays["actions"][own], arrays["games"][own] = np.array(game.actions, np.int64)[made], number
    arrays["returns"][own] = _rewards(game)[arrays["seats"][own]]
    return row


def _rewards(game: Game) -> NDArray[np.float32]:
    rewards = np.full(game.spec.seats, 0 if game.over else np.nan, np.float32)
    if game.over:
        pay(game.state_array[0], rewards)
    return rewards
