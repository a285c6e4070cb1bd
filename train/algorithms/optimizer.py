"""The optimizer, and the minibatches that it steps through. Every algorithm uses them."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from meldzoo.common.errors import BadInput
from meldzoo.envs.legal_actions import Indices
from meldzoo.train.config import OptimizerSettings
from meldzoo.train.runtime.distributed import Ranks

MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Optimizer:
    """Adam on gradients that are averaged over the ranks and clipped."""

    def __init__(self, network: nn.Module, settings: OptimizerSettings, ranks: Ranks) -> None:
        self._parameters = dict(network.named_parameters())
        self._settings, self._ranks = settings, ranks
        self._adam = torch.optim.Adam(self._parameters.values(), settings.learning_rate, eps=1e-5, fused=True)

    def schedule(self, progress: float) -> float:
        """Set the learning rate for a run that is `progress` of the way through, and return it."""
        rate = self._settings.learning_rate * (1 - progress if self._settings.anneal else 1)
        self._adam.param_groups[0]["lr"] = rate
        return rate

    def minibatches(self, decisions: int, random: np.random.Generator) -> Iterator[Indices]:
        """Every rank makes the same number of steps, so with very few decisions some are used twice."""
        count = self._settings.minibatches
        for _ in range(self._settings.epochs):
            yield from np.array_split(np.resize(random.permutation(decisions), max(decisions, count)), count)

    def step(self, loss: Tensor) -> None:
        self._adam.zero_grad()
        loss.backward()
        for parameter in self._parameters.values():
            if parameter.grad is not None and parameter.grad.is_sparse:
                parameter.grad = parameter.grad.to_dense()
            elif parameter.grad is None and parameter.requires_grad and self._ranks.count > 1:
                parameter.grad = torch.zeros_like(parameter)  # Another rank may have used it.
        used = [parameter for parameter in self._parameters.values() if parameter.grad is not None]
        self._ranks.average([parameter.grad for parameter in used if parameter.grad is not None])
        length = nn.utils.clip_grad_norm_(used, self._settings.max_grad_norm)
        if not length.isfinite():
            raise FloatingPointError("the loss is not finite")
        self._adam.step()

    def tensors(self) -> dict[str, Tensor]:
        """Adam's state, by moment and parameter name."""
        state = self._adam.state
        return {
            f"{moment}.{name}": state[parameter][moment]
            for name, parameter in self._parameters.items()
            if parameter in state
            for moment in MOMENTS
        }

    def restore(self, tensors: dict[str, Tensor]) -> None:
        """Fused Adam checks nothing, and would write beyond a moment of the wrong size."""
        for name, parameter in self._parameters.items():
            moments = {moment: tensors[key] for moment in MOMENTS if (key := f"{moment}.{name}") in tensors}
            if moments:
                wanted = [((), torch.float32), *[(parameter.shape, parameter.dtype)] * 2]
                if [(each.shape, each.dtype) for each in moments.values()] != wanted:
                    raise BadInput(f"Adam's moments for {name} do not fit that weight")
                if not all(each.isfinite().all() for each in moments.values()):
                    raise BadInput(f"Adam's moments for {name} are not finite")
                self._adam.state[parameter] = {key: each.to(parameter.device) for key, each in moments.items()}
