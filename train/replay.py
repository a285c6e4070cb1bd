"""A replay buffer or a reservoir. It keeps whole games, as their seeds and their moves, so it is small.

`Learner.replay` plays a sample of them again, and gives an ordinary rollout.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.state import Indices

NOT_RECORDED = -1


class Games(NamedTuple):
    """All that is needed to play some games of training again. Each field has a row for each."""

    streams: NDArray[np.uint64]
    """The random stream that dealt it."""
    rule_sets: Indices
    scores: Indices
    """[games, sides]: those at which a match was taken up."""
    are_matches: NDArray[np.bool_]
    actors: Indices
    """[games, seats]: who played, or NOT_RECORDED."""
    rewards: NDArray[np.float32]
    """[games, seats]"""
    moves: NDArray[np.object_]
    """Its actions, as the bytes of 16-bit numbers."""

    def take(self, rows: Indices) -> "Games":
        return Games._make(np.asarray(field)[rows] for field in self)


def packed_moves(actions_by_game: Sequence[Indices]) -> NDArray[np.object_]:
    return np.array([actions.astype("<i2").tobytes() for actions in actions_by_game], np.object_)


class ReplayBuffer:
    """Past games, for an algorithm to learn from again. `Learner.buffer` makes one.

    A game takes about 100 bytes, and 2 more for each of its moves."""

    def __init__(self, capacity: int, *, reservoir: bool, random: Callable[[], np.random.Generator]) -> None:
        self._capacity, self._is_reservoir, self._random = capacity, reservoir, random
        self._games: Games | None = None
        self._offered = 0

    def __len__(self) -> int:
        return min(self._offered, self._capacity)

    def add(self, rollout: Any, games: Indices | None = None) -> None:
        """Keep some `games` of this update's `rollout`, by default all.

        Once it is full, the oldest make way. In a reservoir, all the games ever added have the same chance to stay.
        """
        if rollout.played is None:
            raise BadInput(
                "a buffer takes the update's own rollout, of games that are dealt without a positions.source"
            )
        new = rollout.played() if games is None else rollout.played().take(np.asarray(games))
        numbers = self._offered + np.arange(len(new.streams))
        places = numbers % self._capacity
        if self._is_reservoir:
            places = np.where(numbers < self._capacity, numbers, self._random().integers(numbers + 1))
        self._put(places[places < self._capacity], new.take(np.flatnonzero(places < self._capacity)))
        self._offered += len(numbers)

    def sample(self, games: int) -> Games:
        """Without replacement, so there may be fewer."""
        if self._games is None or not len(self):
            raise BadInput("the buffer is empty: add a rollout to it first")
        return self._games.take(self._random().choice(len(self), min(games, len(self)), replace=False))

    def tensors(self) -> dict[str, Tensor]:
        """For a checkpoint."""
        if self._games is None:
            return {}
        games = self._games.take(np.arange(len(self)))
        arrays = games._asdict() | {
            "streams": games.streams.view(np.int64),
            "moves": np.frombuffer(b"".join(games.moves), "<i2").copy(),
            "lengths": np.array([len(moves) // 2 for moves in games.moves], np.int64),
            "offered": np.array(self._offered),
        }
        return {name: torch.from_numpy(array) for name, array in arrays.items()}

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        """If the capacity has changed, it goes on as if just the games that fit had been added."""
        arrays = {name: tensor.numpy() for name, tensor in tensors.items()}
        offered, lengths = int(arrays.pop("offered")), arrays.pop("lengths")
        moves = packed_moves(np.split(arrays["moves"], lengths.cumsum())[:-1])
        arrays |= {"streams": arrays["streams"].view(np.uint64), "moves": moves}
        games = Games._make(arrays[name] for name in Games._fields)
        self._put(kept := np.arange(min(len(lengths), self._capacity)), games.take(kept))
        self._offered = offered if len(lengths) == min(offered, self._capacity) else len(kept)

    def _put(self, places: Indices, games: Games) -> None:
        """Of two games for one place, the later stays."""
        fields = [np.asarray(field) for field in games]
        if self._games is None:
            self._games = Games._make(np.empty((self._capacity, *field.shape[1:]), field.dtype) for field in fields)
        for kept, field in zip(self._games, fields, strict=True):
            np.asarray(kept)[places] = field
