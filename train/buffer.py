"""The rollout buffer. It is kept from one update to the next, since fresh memory is slow to touch."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


class RolloutBuffer:
    """One of the network's inputs, whose rows are appended a batch at a time."""

    def __init__(self, dtype: torch.dtype, device: torch.device) -> None:
        self.rows = torch.empty(0, dtype=dtype, device=device)
        self.length = 0

    def append(self, rows: NDArray[np.float32]) -> Tensor:
        """Keep the rows, and return them, with zeros after them up to a round length."""
        start, end = self.length, self.length + len(rows)
        padded_end = start + round_length(len(rows), self.rows.dtype)
        if padded_end > len(self.rows):
            longer = self.rows.new_empty((2 * padded_end, *rows.shape[1:]))
            longer[:start] = self.rows[:start].view(start, *rows.shape[1:])
            self.rows = longer
        self.rows[start:end] = torch.from_numpy(rows)
        self.rows[end:padded_end] = 0
        self.length = end
        return self.rows[start:padded_end]


def round_length(length: int, dtype: torch.dtype) -> int:
    """For bfloat16 the next of a few lengths, since PyTorch builds those kernels anew for each size that it meets."""
    grain = max(32, 1 << max(0, length.bit_length() - 4)) if dtype == torch.bfloat16 else 1
    return length + -length % grain
