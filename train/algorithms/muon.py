"""Muon: momentum whose every step is made nearly orthogonal, so that a matrix learns in all its directions at once."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from meldzoo.train.runtime.distributed import Ranks

MOMENTUM = 0.95
# Jordan's quintic Newton-Schulz iteration, which takes every singular value to between about 0.7 and 1.2.
ITERATIONS, LINEAR, CUBIC, QUINTIC = 5, 3.4445, -4.7750, 2.0315
SHORTEST_SIDE = 64  # A narrower layer, such as one that reads the features, gets under way far sooner with Adam.
FADED = 1e-12  # Or the momentum of a dead unit fades into denormal numbers, on which some processors crawl.
ADAM_RMS = 0.2  # A step is scaled to about the size of Adam's, so that one learning rate serves both.


def hidden_matrices(network: nn.Module) -> list[nn.Parameter]:
    """The weights that suit it: those of linear layers with many inputs and many outputs."""
    weights = {id(each.weight): each.weight for each in network.modules() if isinstance(each, nn.Linear)}
    return [each for each in weights.values() if isinstance(each, nn.Parameter) and min(each.shape) >= SHORTEST_SIDE]


class Muon:
    """PyTorch's own needs version 2.9, and iterates in bfloat16, which is very slow on most processors."""

    MOMENTS = ("momentum",)

    def __init__(self, matrices: Iterable[nn.Parameter], ranks: Ranks) -> None:
        """The costliest come first, which lets them be shared out evenly."""
        self.state: dict[nn.Parameter, dict[str, Tensor]] = {
            each: {} for each in sorted(matrices, key=_cost, reverse=True)
        }
        self._ranks = ranks

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Workers each make the steps of some matrices. Between machines that would cost more than it saves."""
        ranks = self._ranks
        loads = [0] * (ranks.count if ranks.are_workers else 1)
        matrices, steps = [each for each in self.state if each.grad is not None], []
        for matrix in matrices:
            assert matrix.grad is not None
            if not (state := self.state[matrix]):
                state["momentum"] = torch.zeros_like(matrix)
            momentum = state["momentum"].lerp_(matrix.grad, 1 - MOMENTUM)
            if momentum.is_cpu:
                momentum = state["momentum"] = momentum.hardshrink(FADED)
            worker = loads.index(min(loads))
            loads[worker] += _cost(matrix)
            is_own = worker == ranks.rank % len(loads)
            steps.append(orthogonalized(matrix.grad.lerp(momentum, MOMENTUM)) if is_own else torch.zeros_like(matrix))
        if len(loads) > 1:
            ranks.average(steps)
        for matrix, step in zip(matrices, steps, strict=True):
            matrix.sub_(step, alpha=len(loads) * rate * ADAM_RMS * max(matrix.shape) ** 0.5)


def _cost(matrix: Tensor) -> int:
    return min(matrix.shape) ** 2 * (min(matrix.shape) + 2 * max(matrix.shape))


def orthogonalized(matrix: Tensor) -> Tensor:
    if matrix.shape[0] > matrix.shape[1]:
        return orthogonalized(matrix.T).T
    matrix = matrix / matrix.norm().clamp_min(1e-12)
    for _ in range(ITERATIONS):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC), matrix, beta=LINEAR)
    return matrix
