"""The legal actions of many positions as one ragged array, so that a network need score no illegal one.

One legal action of one position is a *choice*.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.threads import in_parts
from meldzoo.envs.batches.choice_loops import sample_places, select_choices
from meldzoo.envs.core.state import Indices

NO_LIMIT = 2**62
NOT_FINITE = "the network's scores are not finite"


class LegalActions:
    def __init__(self, actions: Indices, bounds: Indices, threads: int = 1) -> None:
        """Those of position `i` are `actions[bounds[i] : bounds[i + 1]]`. `sample` works on so many `threads`."""
        self.actions, self.bounds, self.threads = actions, bounds, threads
        self.starts = bounds[:-1]  # [positions]: where each position's choices begin.
        self.counts = bounds[1:] - self.starts  # [positions]: how many choices each has.

    @classmethod
    def joined(cls, parts: Sequence[Self], threads: int = 1) -> Self:
        """The positions of each part, one part after another."""
        if len(parts) == 1 and parts[0].threads == threads:
            return parts[0]
        counts = np.concatenate([[0], *(part.counts for part in parts)])
        return cls(np.concatenate([part.actions for part in parts]), np.cumsum(counts), threads)

    @cached_property
    def rows(self) -> Indices:
        """[choices]: the position that each belongs to."""
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def select(self, positions: Indices, first_bid: int = NO_LIMIT, bids: int = NO_LIMIT) -> tuple[Self, Indices]:
        """The choices of some positions, and where they lie among these.

        Of the actions from `first_bid` on, each position keeps only so many `bids`.
        """
        positions = np.asarray(positions)
        positions = np.flatnonzero(positions) if positions.dtype == np.bool_ else positions.astype(np.int64)
        room = self.counts[positions].sum()  # This also checks the positions, for the compiled loop.
        positions[positions < 0] += len(self.counts)
        listed, bounds = np.empty((3, room), np.int64), np.empty(len(positions) + 1, np.int64)
        select_choices(self.actions, self.bounds, positions, first_bid, bids, listed, bounds)
        actions, rows, places = listed[:, : bounds[-1]]
        selected = type(self)(actions, bounds, self.threads)
        selected.rows = rows
        return selected, places

    def sample(self, scores: NDArray[np.floating], random: np.random.Generator) -> Indices:
        """[positions]: a place among each position's own choices, drawn by the softmax of their scores."""
        logits, n = np.ascontiguousarray(scores, np.float32), len(self.counts)
        if logits.shape != self.actions.shape:
            raise BadInput(f"{len(self.actions)} choices need as many scores, not an array of shape {logits.shape}")
        lots, totals, chosen = random.random(n), np.empty_like(logits), np.empty(n, np.int64)

        def sample_part(part: slice) -> bool:
            return sample_places(logits, self.bounds[part.start :], lots[part], totals, chosen[part])

        if not all(in_parts(sample_part, n, self.threads)):
            raise FloatingPointError(NOT_FINITE)
        return chosen

    def best(self, scores: NDArray[np.floating]) -> Indices:
        """[positions]: the place, among each position's own choices, of the first with the highest score."""
        if not np.isfinite(scores).all():
            raise FloatingPointError(NOT_FINITE)
        highest = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.rows])
        return highest[np.searchsorted(highest, self.starts)] - self.starts

    def best_actions(self, scores: NDArray[np.floating]) -> Indices:
        """[positions]: the first action with the highest score."""
        return self.actions[self.starts + self.best(scores)]

    def one_hot(self, actions: Indices) -> NDArray[np.float64]:
        """[choices]: 1 for the given action of each position, and 0 for the rest."""
        return (self.actions == actions[self.rows]).astype(np.float64)

    def log_softmax(self, scores: NDArray[np.floating]) -> NDArray[np.float32]:
        """[choices]: log-probabilities within each position."""
        behind = np.asarray(scores - np.maximum.reduceat(scores, self.starts)[self.rows], np.float32)
        return behind - np.log(np.add.reduceat(np.exp(behind), self.starts))[self.rows]

    def softmax(self, scores: NDArray[np.floating]) -> NDArray[np.float64]:
        """[choices]: probabilities within each position."""
        odds = np.exp(scores.astype(np.float64) - np.maximum.reduceat(scores, self.starts)[self.rows])
        return odds / np.add.reduceat(odds, self.starts)[self.rows]
