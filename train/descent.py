"""Gradient descent over an update's decisions, the same for both algorithms."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from meldzoo.agents.choices import Indices
from meldzoo.train.config import Descent
from meldzoo.train.ranks import Ranks

MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Optimizer:
    """Adam on gradients that are averaged over the ranks and clipped."""

    def __init__(self, network: nn.Module, settings: Descent, ranks: Ranks) -> None:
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
        used = [parameter for parameter in self._parameters.values() if parameter.grad is not None]
        self._ranks.average([parameter.grad for parameter in used if parameter.grad is not None])
        length = nn.utils.clip_grad_norm_(used, self._settings.max_grad_norm, foreach=True)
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
        for name, parameter in self._parameters.items():
            if f"step.{name}" in tensors:
                moments = {moment: tensors[f"{moment}.{name}"].to(parameter.device) for moment in MOMENTS}
                self._adam.state[parameter] = moments
