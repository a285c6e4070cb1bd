"""How the inputs of a built-in network are made of the observation and the features."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.agents.networks.arranging_loops import Floats, Written, arrange
from meldzoo.agents.networks.base import Inputs
from meldzoo.envs import Decisions
from meldzoo.envs.core.state import NO_CARD, Indices

Columns = NDArray[np.uint32]
Features = Callable[[Decisions, slice], tuple[Floats, Floats]]
Room = Callable[[str, tuple[int, ...]], Tensor]
"""Given the name of one of the `Inputs` and its shape, a tensor of float32 or bfloat16 on the CPU to write it in."""

NO_COLUMNS = np.empty(0, np.uint32)


class Arrangement(NamedTuple):
    """Each input is one number of the observation or one feature, times a scale, plus a shift.

    The terms are [2, inputs]: a row of scales and a row of shifts.
    """

    suit_columns: Columns
    """The columns of the observation that become `observations`, in that shape."""
    suit_terms: Floats
    summary_columns: Columns
    """Those that come before the features in `positions`."""
    summary_terms: Floats
    planes: Columns
    """Where each plane begins. After its features, an action gets its card's place in each."""
    action_cards: Indices
    action_terms: Floats

    def of_inputs(self, inputs: Inputs) -> Inputs:
        """What `write` does, in PyTorch, for inputs from anywhere."""
        seen, cards = inputs.observations, torch.from_numpy(self.action_cards)[inputs.actions, None]
        suits, summary, planes = (
            torch.from_numpy(each.astype(np.int64)) for each in (self.suit_columns, self.summary_columns, self.planes)
        )
        of_cards = seen[inputs.rows[:, None], planes + cards.clamp_min(0)] * (cards != NO_CARD)
        return inputs._replace(
            observations=_scaled(self.suit_terms, seen[:, suits.flatten()]).view(len(seen), *suits.shape),
            positions=_scaled(self.summary_terms, seen[:, summary], inputs.positions),
            action_features=_scaled(self.action_terms, inputs.action_features, of_cards),
        )

    def write(self, decisions: Decisions, features: Features, room: Room) -> Inputs:
        """Work the inputs out in small parts on the batch's threads, and write each straight into its `room`."""
        n, legal, flat = len(decisions), decisions.legal, self._replace(suit_columns=self.suit_columns.reshape(-1))
        inputs = Inputs(
            observations=room("observations", (n, *self.suit_columns.shape)),
            positions=room("positions", (n, self.summary_terms.shape[1])),
            actions=torch.from_numpy(legal.actions),
            action_features=room("action_features", (len(legal.actions), self.action_terms.shape[1])),
            rows=torch.from_numpy(legal.rows),
        )
        suits, summary, described = (
            _as_array(each.flatten(1)) for each in (inputs.observations, inputs.positions, inputs.action_features)
        )

        def write_part(part: slice) -> None:
            positions, by_action = features(decisions, part)
            seen = decisions.observations(part) if len(self.planes) else np.empty((len(positions), 0), np.float32)
            read = legal.actions, legal.bounds[part.start :], seen, positions, by_action
            written = suits[part], summary[part], described[legal.bounds[part.start] :]
            arrange(*flat, *read, np.empty(seen.shape[1], np.float32), *written)

        decisions.in_parts(write_part)
        return inputs


def plain_terms(inputs: int) -> Floats:
    """Those that change nothing."""
    return np.array([[1], [0]], np.float32).repeat(inputs, axis=1)


def _scaled(terms: Floats, *parts: Tensor) -> Tensor:
    scale, shift = torch.from_numpy(terms)
    return torch.addcmul(shift, torch.cat(parts, dim=1), scale)


def _as_array(tensor: Tensor) -> Written:
    return tensor.view(torch.int16).numpy().view(np.uint16) if tensor.dtype == torch.bfloat16 else tensor.numpy()
