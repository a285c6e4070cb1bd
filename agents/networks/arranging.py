"""How the inputs of a built-in network are made of the observation and the features."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from meldzoo.agents.networks.arranging_loops import Written, arrange
from meldzoo.agents.networks.base import Inputs
from meldzoo.agents.networks.blueprint import INPUTS, Blueprint, Columns, Floats, Weights
from meldzoo.agents.networks.sources import RawInputs
from meldzoo.envs import Decisions
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.state import NO_CARD

Room = Callable[[str, tuple[int, ...]], Tensor]
"""Given the name of one of the `Inputs` and its shape, a tensor of float32 or bfloat16 on the CPU to write it in."""


class Arrangement(NamedTuple):
    """Each input is one number of the observation or one feature, times a scale, plus a shift.

    The terms are [2, inputs]: a row of scales and a row of shifts.
    """

    columns: Columns
    suit_terms: Floats
    summary_terms: Floats
    action_terms: Floats

    @classmethod
    def of(cls, blueprint: Blueprint, weights: Weights) -> Self:
        suit, summary, action = (
            blueprint.scales_and_shifts(name, weights) if name in blueprint.inputs else np.empty((2, 0), np.float32)
            for name in INPUTS
        )
        return cls(blueprint.columns, np.tile(suit, len(SUITS)), summary, action)

    def of_inputs(self, inputs: Inputs) -> Inputs:
        """What `write` does, in PyTorch, for inputs from anywhere."""
        suits, summary, planes, action_cards = (torch.from_numpy(each.astype(np.int64)) for each in self.columns)
        seen, cards = inputs.observations, action_cards[inputs.actions, None]
        of_cards = seen[inputs.rows[:, None], planes + cards.clamp_min(0)] * (cards != NO_CARD)
        return inputs._replace(
            observations=_scaled(self.suit_terms, seen[:, suits]).view(len(seen), *self._suit_shape),
            positions=_scaled(self.summary_terms, seen[:, summary], inputs.positions),
            action_features=_scaled(self.action_terms, inputs.action_features, of_cards),
        )

    def write(self, decisions: Decisions, read_part: Callable[[slice], RawInputs], room: Room) -> Inputs:
        """Work the inputs out in small parts on the batch's threads, and write each straight into its `room`."""
        n, legal = len(decisions), decisions.legal
        inputs = Inputs(
            observations=room("observations", (n, *self._suit_shape)),
            positions=room("positions", (n, self.summary_terms.shape[1])),
            actions=torch.from_numpy(legal.actions),
            action_features=room("action_features", (len(legal.actions), self.action_terms.shape[1])),
            rows=torch.from_numpy(legal.rows),
        )
        suits, summary, described = (_as_array(getattr(inputs, name).flatten(1)) for name in INPUTS)

        def write_part(part: slice) -> None:
            raw = read_part(part)
            written = suits[part], summary[part], described[legal.bounds[part.start] :]
            terms = self.suit_terms, self.summary_terms, self.action_terms
            given: tuple[Any, ...] = (*self.columns, *terms, *raw, np.empty(raw.observations.shape[1], np.float32))
            arrange(*given + written)

        decisions.in_parts(write_part)
        return inputs

    @property
    def _suit_shape(self) -> tuple[int, ...]:
        return (len(SUITS), len(self.columns.suits) // len(SUITS)) if len(self.columns.suits) else (0,)


def _scaled(terms: Floats, *parts: Tensor) -> Tensor:
    scale, shift = torch.from_numpy(terms)
    return torch.addcmul(shift, torch.cat(parts, dim=1), scale)


def _as_array(tensor: Tensor) -> Written:
    return tensor.view(torch.int16).numpy().view(np.uint16) if tensor.dtype == torch.bfloat16 else tensor.numpy()
