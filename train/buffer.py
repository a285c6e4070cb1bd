"""The rollout buffer. Its memory serves one update after another, since fresh memory is slow to touch."""

import weakref
from collections import defaultdict
from copy import copy
from typing import NamedTuple, Self

import torch
from torch import Tensor

from meldzoo.agents import Hidden, Inputs
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.runtime.transfer import DeviceTransfer

BY_CHOICE = "action_features"  # Every other stored tensor has a row for each decision.
STORED = (BY_CHOICE, "observations", "positions", "history")


class Shown(NamedTuple):
    """What a network is shown of some decisions. The tensors may end in spare rows, up to a round length."""

    inputs: Inputs
    hidden: Hidden | None
    legal: LegalActions

    def trimmed(self) -> "Shown":
        """Without the spare rows, as users' code must see it."""
        decisions, choices = len(self.legal.counts), len(self.legal.actions)
        lengths = dict.fromkeys(STORED, decisions) | dict.fromkeys([BY_CHOICE, "actions", "rows"], choices)
        inputs = {name: each[: lengths[name]] for name, each in self.inputs._asdict().items() if each is not None}
        hidden = self.hidden and Hidden._make(each[:decisions] for each in self.hidden)
        return Shown(Inputs(**inputs), hidden, self.legal)


class RolloutBuffer:
    def __init__(self, dtype: torch.dtype, transfer: DeviceTransfer, *, may_pad: bool) -> None:
        """With `may_pad`, tensors of bfloat16 get spare rows."""
        self._dtype, self._transfer, self._pads = dtype, transfer, may_pad and dtype == torch.bfloat16
        self._tensors: dict[str, Tensor] = {}
        self._lengths: defaultdict[str, int] = defaultdict(int)
        self._lent: weakref.ref[Self] | None = None

    def lend(self) -> Self:
        """Its contents, for a rollout. As long as anything holds them, they are not written over."""
        self._lent = None
        self._lent = weakref.ref(contents := copy(self))
        return contents

    def clear(self) -> None:
        if self._lent and self._lent():
            self._tensors = {}
        self._lengths, self._lent = defaultdict(int), None

    def room(self, name: str, shape: tuple[int, ...]) -> Tensor:
        """A tensor on the CPU for the inputs that are to be appended next. If they stay there, it is their place."""
        if self._transfer.is_needed:
            return self._transfer.staging(shape, self._dtype)
        return self._next_rows(name, shape, self._dtype)[: shape[0]]

    def keep(self, inputs: Inputs, hidden: Hidden | None) -> dict[str, Tensor]:
        """Store a batch's decisions, and return their tensors by name."""
        given = {name: getattr(inputs, name) for name in STORED} | (hidden._asdict() if hidden else {})
        return {name: self._append(name, rows) for name, rows in given.items() if rows is not None}

    def append(self, inputs: Inputs, hidden: Hidden | None, legal: LegalActions) -> Shown:
        """`keep` the decisions, and return them as the network is to see them."""
        return self._shown(self.keep(inputs, hidden), legal)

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
            self._transfer.copy(rows, kept[:given])
        if kept.shape[0] > given:
            kept[given:].zero_()
        self._lengths[name] += given
        return kept

    def _next_rows(self, name: str, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
        """With the spare ones."""
        start = self._lengths[name]
        end = start + self._round_length(shape[0])
        if (kept := self._tensors.get(name)) is None or end > kept.shape[0]:
            self._tensors[name] = torch.empty((2 * end, *shape[1:]), dtype=dtype, device=self._transfer.device)
            if kept is not None:
                self._tensors[name][:start] = kept[:start]
        return self._tensors[name][start:end]

    def _shown(self, tensors: dict[str, Tensor], legal: LegalActions) -> Shown:
        hidden = [tensors.pop(name) for name in Hidden._fields if name in tensors]
        inputs = Inputs(actions=self._sent(legal.actions), rows=self._sent(legal.rows), **tensors)
        return Shown(inputs, Hidden(*hidden) if hidden else None, legal)

    def _sent(self, indices: Indices) -> Tensor:
        return self._transfer.send_indices(indices, self._round_length(len(indices)))

    def _round_length(self, length: int) -> int:
        """The next of a few lengths, since PyTorch builds or picks its bfloat16 kernels anew for each size."""
        grain = max(32, 1 << max(0, length.bit_length() - 4)) if self._pads else 1
        return length + -length % grain
