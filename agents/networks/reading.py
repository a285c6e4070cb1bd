"""From a batch to the tensors that a network is given."""

from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from meldzoo.agents.base import reads_history
from meldzoo.agents.networks.arranging import Room
from meldzoo.agents.networks.base import Hidden, Inputs, Network
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.sources import RawInputs, Source
from meldzoo.envs import Batch, Decisions
from meldzoo.envs.batches.arrays import hidden_of
from meldzoo.envs.core.state import Indices


def inputs_of(batch: Batch | Decisions, network: Network | None = None) -> Inputs:
    """A batch, or some of its decisions, as inputs that outlast its next step.

    For a `network`, they have the history and the features that it asks for, have been through its `prepare_inputs`,
    and are on its device.
    """
    decisions = batch if isinstance(batch, Decisions) else Decisions(batch)
    variant, version = decisions.batch.spec, getattr(network, "features_version", None)
    rows = history_rows(network, variant.deal_rows)
    inputs = Reader(network, variant.features_version if version is None else version, rows).read(decisions)
    return inputs if network is None else inputs.to(device_of(network))


def history_rows(network: Any, whole_deal: int) -> int:
    """The rows of events that a network asks for, by its `history`."""
    if not reads_history(network):
        return 0
    return whole_deal if network.history is True else int(network.history)


def _fresh_room(name: str, shape: tuple[int, ...]) -> Tensor:
    return torch.empty(shape, dtype=torch.float32)


class Reader:
    """Makes a network's prepared inputs, on the CPU. It serves until the network is calibrated or given new weights."""

    def __init__(self, network: Network | None, features_version: int, history: int, *, features: bool = True) -> None:
        """`history` is a number of rows. Without `features`, zeros stand in for them."""
        self._network, self._source = network, Source(features_version, features)
        self._history, self._arrangement = history, None
        prepare = getattr(getattr(network, "prepare_inputs", None), "__func__", None)
        if isinstance(network, BuiltInNetwork):
            self._source = self._source.for_blueprint(network.blueprint)
            self._arrangement = network.arrangement() if prepare is BuiltInNetwork.prepare_inputs else None

    def read(
        self, decisions: Decisions, room: Room = _fresh_room, also: Callable[[slice, RawInputs], None] | None = None
    ) -> Inputs:
        """A built-in network's are written in the `room`, and `also` is given what each part of them is made from."""
        history = None
        if self._history:
            history = torch.from_numpy(decisions.batch.history(self._history)[decisions.rows])
        if arrangement := self._arrangement:

            def read_part(part: slice) -> RawInputs:
                raw = self._source.read(decisions, part)
                if also:
                    also(part, raw)
                return raw

            return arrangement.write(decisions, read_part, room)._replace(history=history)
        inputs = self._unprepared(decisions)._replace(history=history)
        return inputs if self._network is None else self._network.prepare_inputs(inputs)

    def _unprepared(self, decisions: Decisions) -> Inputs:
        legal, variant = decisions.legal, decisions.batch.spec
        of_position, of_action = self._source.widths(variant)
        observations = np.empty((len(decisions), variant.observation_size), np.float32)
        positions = np.empty((len(decisions), of_position), np.float32)
        by_action = np.empty((len(legal.actions), of_action), np.float32)

        def write_part(part: slice) -> None:
            raw = self._source._replace(observations=True).read(decisions, part)
            observations[part], positions[part] = raw.observations, raw.positions
            by_action[decisions.choices(part)] = raw.by_action

        decisions.in_parts(write_part)
        return Inputs(*map(torch.from_numpy, (observations, positions, legal.actions, by_action, legal.rows)))


def read_hidden(batch: Batch, rows: Indices | None = None) -> Hidden:
    cards = torch.from_numpy(hidden_of(batch.spec, batch.state_array if rows is None else batch.state_array.take(rows)))
    segments = (batch.spec.hidden.segments[name] for name in Hidden._fields)
    return Hidden._make(cards[:, start : start + prod(shape)].unflatten(1, shape) for start, shape, _ in segments)


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device
