"""The 64-bit keys by which information states are told apart."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.events import DEAL
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NOBODY, Ints
from meldzoo.envs.history.loops import ACTION, CARD, KIND, MOST_KEPT, NUMBER, SEAT

Keys = NDArray[np.uint64]


@compiled
def mixed(key: np.uint64, word: np.uint64) -> np.uint64:
    """SplitMix64's mixing of the two. Among 20 million keys, the odds of a clash are 1 in 90,000."""
    key = (key ^ word) + np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return key ^ (key >> np.uint64(31))


@compiled
def with_row(key: np.uint64, row: Ints, watcher: int) -> np.uint64:
    """The key of all that a seat has watched in a deal, after one more row of its history."""
    actor = 0 if row[SEAT] == NOBODY else 1 + (row[SEAT] != watcher)
    word = actor | row[KIND] << 2 | row[CARD] + 1 << 10 | row[ACTION] + 1 << 18 | row[NUMBER] << 36
    return mixed(np.uint64(0) if row[KIND] == DEAL else key, np.uint64(word))


@entry("keys of information states", nogil=True)
def keys_of_histories(watched: Ints, counts: Ints, seats: Ints, keys: Keys) -> None:
    """For the given seat of each game of a `BatchHistory`."""
    for game, seat in enumerate(seats):
        key = np.uint64(0)
        for index in range(max(0, counts[game, seat] - MOST_KEPT), counts[game, seat]):
            key = with_row(key, watched[game, seat, index % MOST_KEPT], seat)
        keys[game] = key
