"""The networks, optimizers and buffers of a run's algorithm. The trainer keeps them, so that it can checkpoint them."""

import re
from collections.abc import Callable, Mapping
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor

from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.tensors import by_prefix, prefixed
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, validated, whole_number
from meldzoo.train.algorithms.optimizer import Optimizer
from meldzoo.train.config.algorithms import MOST_GAMES, OptimizerSettings
from meldzoo.train.replay import ReplayBuffer
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.stopwatch import Stopwatch

Tensors = dict[str, Tensor]


class Trainee(NamedTuple):
    model: Model
    optimizer: Optimizer


class Belongings:
    """Each is made when it is first asked for by its name, and then takes whatever a checkpoint holds for that name."""

    def __init__(
        self,
        model: Model,
        settings: OptimizerSettings,
        copy_model: Callable[[Tensors], Model],
        ranks: Ranks,
        stopwatch: Stopwatch,
    ) -> None:
        self._settings, self._copy_model, self._ranks, self._stopwatch = settings, copy_model, ranks, stopwatch
        self.main = Trainee(model, Optimizer(model.network, settings, ranks, stopwatch))
        self.companions: dict[str, Trainee] = {}
        self.random = np.random.default_rng(0)
        """That of the current update, for the buffers."""
        self._buffers: dict[str, ReplayBuffer] = {}
        self._stored_companions: dict[str, Tensors] = {}
        self._stored_buffers: dict[str, Tensors] = {}

    def companion(self, name: str, like: Model, changes: Mapping[str, Any]) -> Trainee:
        if _checked_name(name) not in self.companions:
            given = self._settings.model_dump(include=set(OptimizerSettings.model_fields)) | dict(changes)
            settings = validated(OptimizerSettings, given, "setting of an optimizer")
            stored = by_prefix(self._stored_companions.pop(name, {}))
            model = self._copy_model(stored.get("network") or like.network.state_dict())
            self.companions[name] = Trainee(model, Optimizer(model.network, settings, self._ranks, self._stopwatch))
            self.companions[name].optimizer.restore(stored.get("adam", {}))
        return self.companions[name]

    def buffer(self, name: str, games: int, *, reservoir: bool) -> ReplayBuffer:
        """Each process keeps its share of the games."""
        if _checked_name(name) not in self._buffers:
            share = ceil(whole_number("the games of a buffer", games, 1, MOST_GAMES) / self._ranks.count)
            self._buffers[name] = ReplayBuffer(share, reservoir=reservoir, random=lambda: self.random)
            if stored := self._stored_buffers.pop(name, None):
                self._buffers[name].restore(stored)
        return self._buffers[name]

    def companion_tensors(self) -> Tensors:
        """They are the same in every process."""
        made = {
            name: prefixed({"network": model.network.state_dict(), "adam": optimizer.tensors()})
            for name, (model, optimizer) in self.companions.items()
        }
        return prefixed(self._stored_companions | made)

    def buffer_tensors(self) -> Tensors:
        """This process's own."""
        return prefixed(self._stored_buffers | {name: buffer.tensors() for name, buffer in self._buffers.items()})

    def restore(self, companions: Tensors, buffers: Tensors) -> None:
        self.companions, self._buffers = {}, {}
        self._stored_companions, self._stored_buffers = by_prefix(companions), by_prefix(buffers)


def _checked_name(name: str) -> str:
    if not (isinstance(name, str) and re.fullmatch(r"\w+", name)):
        raise BadInput(f"a companion or a buffer is named by letters, digits and underscores, and not {brief(name)}")
    return name
