"""The optimizer, and the minibatches that it steps through. Every algorithm uses them."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.adam import Adam
from meldzoo.train.algorithms.muon import Muon, hidden_matrices
from meldzoo.train.config.algorithms import OptimizerSettings
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.stopwatch import Stopwatch


class Optimizer:
    """Adam, perhaps with Muon for the matrices, on gradients that are averaged over the ranks and clipped."""

    def __init__(self, network: nn.Module, settings: OptimizerSettings, ranks: Ranks, stopwatch: Stopwatch) -> None:
        self._parameters = dict(network.named_parameters())
        self._settings, self._ranks, self._stopwatch = settings, ranks, stopwatch
        matrices = hidden_matrices(network) if settings.optimizer == "muon" else []
        self._muon = Muon(matrices, ranks)
        self._adam = Adam(each for each in self._parameters.values() if each not in self._muon.state)
        self._rate = settings.learning_rate
        self._norms: list[Tensor] = []

    def schedule(self, progress: float) -> float:
        """Set the learning rate for a run that is `progress` of the way through, and return it."""
        self._rate = self._settings.learning_rate * (1 - progress if self._settings.anneal else 1)
        return self._rate

    def minibatches(self, decisions: int, random: np.random.Generator) -> Iterator[Indices]:
        """Every rank makes the same number of steps, so with very few decisions some are used twice."""
        count = self._settings.minibatches
        for _ in range(self._settings.epochs):
            yield from np.array_split(np.resize(random.permutation(decisions), max(decisions, count)), count)

    def step(self, loss: Tensor) -> None:
        with self._stopwatch("backward"):
            for parameter in self._parameters.values():
                parameter.grad = None
            loss.backward()
        with self._stopwatch("optimizer"):
            for parameter in self._parameters.values():
                if parameter.grad is not None and parameter.grad.is_sparse:
                    parameter.grad = parameter.grad.to_dense()
                elif parameter.grad is None and parameter.requires_grad and self._ranks.count > 1:
                    parameter.grad = torch.zeros_like(parameter)  # Another rank may have used it.
            used = [parameter for parameter in self._parameters.values() if parameter.grad is not None]
            with self._stopwatch("waiting"):
                self._ranks.average([parameter.grad for parameter in used if parameter.grad is not None])
            self._norms.append(norm := nn.utils.clip_grad_norm_(used, self._settings.max_grad_norm))
            if norm.is_cpu:
                self.check()
            self._adam.step(self._rate)
            self._muon.step(self._rate)

    def check(self) -> None:
        """Refuse a gradient that was not finite. On a GPU this waits for the device, so it ends an update."""
        norms, self._norms = self._norms, []
        if norms and not torch.stack(norms).isfinite().all():
            raise FloatingPointError("the loss is not finite")

    def tensors(self) -> dict[str, Tensor]:
        """The state, by moment and parameter name."""
        return {
            f"{moment}.{name}": tensor
            for name, parameter in self._parameters.items()
            for moment, tensor in self._owner(parameter).state[parameter].items()
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        """Fused Adam checks nothing, and would write beyond a moment of the wrong size."""
        for name, parameter in self._parameters.items():
            owner = self._owner(parameter)
            names, title = owner.MOMENTS, type(owner).__name__
            if moments := {moment: tensors[key] for moment in names if (key := f"{moment}.{name}") in tensors}:
                wanted = [
                    ((), torch.float32) if each == "step" else (parameter.shape, parameter.dtype) for each in names
                ]
                if [(each.shape, each.dtype) for each in moments.values()] != wanted:
                    raise BadInput(f"{title}'s moments for {name} do not fit that weight")
                if not all(each.isfinite().all() for each in moments.values()):
                    raise BadInput(f"{title}'s moments for {name} are not finite")
                owner.state[parameter] = {key: each.to(parameter.device) for key, each in moments.items()}

    def _owner(self, parameter: nn.Parameter) -> Adam | Muon:
        return self._muon if parameter in self._muon.state else self._adam
