"""Seeds, and the separate random streams that one seed gives to each purpose."""

import secrets
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.validation import whole_number

HIGHEST_SEED = 2**64 - 1


class Purpose(IntEnum):
    """Streams of different purposes are unrelated whatever the seeds, so no benchmark meets a deal from training."""

    PLAY = 0
    RESAMPLE = 1
    TRAINING = 2
    EVALUATION = 3
    BENCHMARK = 4
    TUNING = 5
    SAMPLING = 6


def checked_seed(seed: int | None) -> int:
    """`seed` itself, or for None a fresh one that is small enough for any JSON reader."""
    return secrets.randbits(52) if seed is None else whole_number("seed", seed, 0, HIGHEST_SEED)


def streams(purpose: Purpose, seed: int, count: int, branch: int = 0) -> NDArray[np.uint64]:
    """The starts of `count` streams. Asking for more leaves the first ones as they are."""
    return np.random.SeedSequence(seed, spawn_key=(purpose, branch)).generate_state(count, np.uint64).view(np.uint64)
