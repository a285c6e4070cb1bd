"""The legal actions of many positions as one ragged array, so that a network need score no illegal one.

One legal action of one position is a *choice*.
"""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.state import Indices


class LegalActions:
    def __init__(self, actions: Indices, bounds: Indices) -> None:
        """Those of position `i` are `actions[bounds[i] : bounds[i + 1]]`."""
        self.actions, self.bounds = actions, bounds
        self.starts = bounds[:-1]  # [positions]: where each position's choices begin.
        self.counts = bounds[1:] - self.starts  # [positions]: how many choices each has.

    @classmethod
    def with_counts(cls, actions: Indices, counts: Indices) -> Self:
        return cls(actions, np.concatenate([[0], np.cumsum(counts)]))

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

    def one_hot(self, actions: Indices) -> NDArray[np.float64]:
        """[choices]: 1 for the given action of each position, and 0 for the rest."""
        return (self.actions == actions[self.rows]).astype(np.float64)

    def softmax(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        """[choices]: probabilities within each position."""
        odds = np.exp(scores.astype(np.float64) - np.maximum.reduceat(scores, self.starts)[self.rows])
        return odds / np.add.reduceat(odds, self.starts)[self.rows]
