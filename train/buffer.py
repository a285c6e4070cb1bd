"""The rollout buffer. It is kept from one update to the next, since fresh memory is slow to touch."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from meldzoo.agents import Hidden, Inputs
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices

BY_CHOICE = "action_features"  # Every other stored tensor has a row for each decision.
STORED = (BY_CHOICE, "observations", "positions", "history")


class Shown(NamedTuple):
    """What a network is shown of some decisions. In bfloat16 the tensors end in spare rows, up to a round length."""

    inputs: Inputs
    hidden: Hidden | None
    legal: LegalActions


class RolloutBuffer:
    def __init__(self, dtype: torch.dtype, device: torch.device) -> None:
        self._dtype, self._device = dtype, device
        self._tensors: dict[str, Tensor] = {}
        self._lengths: defaultdict[str, int] = defaultdict(int)

    def clear(self) -> None:
        self._lengths.clear()

    def append(self, inputs: Inputs, hidden: Hidden | None, legal: LegalActions) -> Shown:
        """Keep a batch's decisions, and return them as they are kept."""
        given = {name: getattr(inputs, name) for name in STORED} | (hidden._asdict() if hidden else {})
        return self._shown({name: self._append(name, rows) for name, rows in given.items() if rows is not None}, legal)

    def select(self, every: LegalActions, decisions: Indices, stored_at: Indices | None) -> Shown:
        """Some of the decisions, given the choices of them all, and where those are stored if not in a row."""
        places = every.of_positions(decisions)
        by_choice, by_decision = (
            self._padded(places if stored_at is None else stored_at[places]),
            self._padded(decisions),
        )
        return self._shown(
            {
                name: each.index_select(0, by_choice if name == BY_CHOICE else by_decision)
                for name, each in self._tensors.items()
            },
            LegalActions.with_counts(every.actions[places], every.counts[decisions]),
        )

    def _append(self, name: str, rows: Tensor) -> Tensor:
        start = self._lengths[name]
        end, padded_end = start + len(rows), start + self._round_length(len(rows))
        if (kept := self._tensors.get(name)) is None or padded_end > len(kept):
            dtype = self._dtype if rows.is_floating_point() else rows.dtype
            self._tensors[name] = torch.empty((2 * padded_end, *rows.shape[1:]), dtype=dtype, device=self._device)
            if kept is not None:
                self._tensors[name][:start] = kept[:start]
            kept = self._tensors[name]
        kept[start:end], self._lengths[name] = rows, end
        if padded_end > end:
            kept[end:padded_end] = 0
        return kept[start:padded_end]

    def _shown(self, tensors: dict[str, Tensor], legal: LegalActions) -> Shown:
        hidden = [tensors.pop(name) for name in Hidden._fields if name in tensors]
        inputs = Inputs(actions=self._padded(legal.actions), rows=self._padded(legal.rows), **tensors)
        return Shown(inputs, Hidden(*hidden) if hidden else None, legal)

    def _padded(self, indices: Indices) -> Tensor:
        spare = np.zeros(self._round_length(len(indices)) - len(indices), np.int64)
        return torch.as_tensor(np.concatenate([indices, spare]), device=self._device)

    def _round_length(self, length: int) -> int:
        """For bfloat16 the next of a few lengths, since PyTorch builds its kernels anew for each size."""
        grain = max(32, 1 << max(0, length.bit_length() - 4)) if self._dtype == torch.bfloat16 else 1
        return length + -length % grain
