"""The rollout buffer. It is kept from one update to the next, since fresh memory is slow to touch."""

from collections import defaultdict
from typing import NamedTuple

import torch
from torch import Tensor

from meldzoo.agents import Hidden, Inputs
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.runtime.bus import Bus

BY_CHOICE = "action_features"  # Every other stored tensor has a row for each decision.
STORED = (BY_CHOICE, "observations", "positions", "history")


class Shown(NamedTuple):
    """What a network is shown of some decisions. In bfloat16 the tensors end in spare rows, up to a round length."""

    inputs: Inputs
    hidden: Hidden | None
    legal: LegalActions


class RolloutBuffer:
    def __init__(self, dtype: torch.dtype, bus: Bus) -> None:
        self._dtype, self._bus = dtype, bus
        self._tensors: dict[str, Tensor] = {}
        self._lengths: defaultdict[str, int] = defaultdict(int)

    def clear(self) -> None:
        self._lengths.clear()

    def room(self, name: str, shape: tuple[int, ...]) -> Tensor:
        """A tensor on the CPU for the inputs that are to be appended next. If they stay there, it is their place."""
        if self._bus.is_needed:
            return self._bus.staging(shape, self._dtype)
        return self._next_rows(name, shape, self._dtype)[: shape[0]]

    def append(self, inputs: Inputs, hidden: Hidden | None, legal: LegalActions) -> Shown:
        """Keep a batch's decisions, and return them as they are kept."""
        given = {name: getattr(inputs, name) for name in STORED} | (hidden._asdict() if hidden else {})
        return self._shown({name: self._append(name, rows) for name, rows in given.items() if rows is not None}, legal)

    def select(self, every: LegalActions, decisions: Indices, stored_at: Indices | None) -> Shown:
        """Some of the decisions, given the choices of them all, and where those are stored if not in a row."""
        legal, places = every.select(decisions)
        by_choice, by_decision = self._sent(places if stored_at is None else stored_at[places]), self._sent(decisions)
        return self._shown(
            {
                name: each.index_select(0, by_choice if name == BY_CHOICE else by_decision)
                for name, each in self._tensors.items()
            },
            legal,
        )

    def _append(self, name: str, rows: Tensor) -> Tensor:
        kept = self._next_rows(name, rows.shape, self._dtype if rows.is_floating_point() else rows.dtype)
        given = rows.shape[0]
        if rows.numel() and rows.data_ptr() != kept.data_ptr():
            self._bus.copy(rows, kept[:given])
        if kept.shape[0] > given:
            kept[given:].zero_()
        self._lengths[name] += given
        return kept

    def _next_rows(self, name: str, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
        """With the spare ones."""
        start = self._lengths[name]
        end = start + self._round_length(shape[0])
        if (kept := self._tensors.get(name)) is None or end > kept.shape[0]:
            self._tensors[name] = torch.empty((2 * end, *shape[1:]), dtype=dtype, device=self._bus.device)
            if kept is not None:
                self._tensors[name][:start] = kept[:start]
        return self._tensors[name][start:end]

    def _shown(self, tensors: dict[str, Tensor], legal: LegalActions) -> Shown:
        hidden = [tensors.pop(name) for name in Hidden._fields if name in tensors]
        inputs = Inputs(actions=self._sent(legal.actions), rows=self._sent(legal.rows), **tensors)
        return Shown(inputs, Hidden(*hidden) if hidden else None, legal)

    def _sent(self, indices: Indices) -> Tensor:
        return self._bus.send_indices(indices, self._round_length(len(indices)))

    def _round_length(self, length: int) -> int:
        """For bfloat16 the next of a few lengths, since PyTorch builds or picks its kernels anew for each size."""
        grain = max(32, 1 << max(0, length.bit_length() - 4)) if self._dtype == torch.bfloat16 else 1
        return length + -length % grain
