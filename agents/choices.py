"""The legal actions of many positions, listed one position after another, so that only they need scoring."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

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

    def take(self, positions: Indices) -> Self:
        counts = self.counts[positions]
        shifts = np.repeat(self.starts[positions] - (np.cumsum(counts) - counts), counts)
        return type(self)(self.actions[shifts + np.arange(len(shifts))], counts)

    def best(self, scores: NDArray[np.floating]) -> Indices:
        """[positions]: the place, among each position's own choices, of the first with the highest score."""
        if not np.isfinite(scores).all():
            raise FloatingPointError("the network's scores are not finite")
        highest = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.rows])
        return highest[np.searchsorted(highest, self.starts)] - self.starts

    def sums(self, values: Tensor) -> Tensor:
        """[positions]: the sum of `values` [choices] over each position."""
        return values.new_zeros(len(self.counts)).index_add(0, torch.as_tensor(self.rows, device=values.device), values)

    def log_softmax(self, scores: Tensor) -> Tensor:
        """[choices]: log probabilities within each position. No illegal action is there to make a NaN."""
        rows = torch.as_tensor(self.rows, device=scores.device)
        highest = np.maximum.reduceat(scores.detach().cpu().numpy(), self.starts)
        shifted = scores - torch.as_tensor(highest[self.rows], device=scores.device)
        return shifted - self.sums(shifted.exp()).log().index_select(0, rows)
