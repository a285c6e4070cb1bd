"""The legal actions of many positions, listed one position after another, so that only they need scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs import Batch

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Choices:
    actions: Indices  # [choices]
    counts: Indices  # [positions]

    @classmethod
    def of(cls, batch: Batch) -> Self:
        return cls(batch._legal_actions.astype(np.int64), batch._legal_counts)

    @cached_property
    def starts(self) -> Indices:
        """[positions]: where each position's choices begin."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def rows(self) -> Indices:
        """[choices]: the position that each belongs to."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def of_positions(self, positions: Indices) -> Indices:
        """Where the choices of some positions lie."""
        counts = self.counts[positions]
        shifts = np.repeat(self.starts[positions] - (np.cumsum(counts) - counts), counts)
        return shifts + np.arange(len(shifts))

    def best(self, scores: NDArray[np.floating]) -> Indices:
        """[positions]: the place, among each position's own choices, of the first with the highest score."""
        if not np.isfinite(scores).all():
            raise FloatingPointError("the network's scores are not finite")
        highest = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.rows])
        return highest[np.searchsorted(highest, self.starts)] - self.starts

    def best_actions(self, scores: NDArray[np.floating]) -> Indices:
        """[positions]: the first action with the highest score."""
        return self.actions[self.starts + self.best(scores)]
