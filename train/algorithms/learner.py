"""The network and its optimizer, as an algorithm drives them: minibatches in, gradient steps out."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from meldzoo.agents import Inputs, log_softmax
from meldzoo.agents.networks.model import Model, precision_of
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.optimizer import Optimizer
from meldzoo.train.rollout import Rollout
from meldzoo.train.runtime.transfer import DeviceTransfer


@dataclass
class Minibatch:
    """The network's outputs for some of a rollout's decisions, with their gradients."""

    decisions: Tensor
    """[m]: where they are in the rollout."""
    inputs: Inputs
    rows: Tensor
    """[choices]: the decision, from 0 to m - 1, that each belongs to."""
    chosen: Tensor
    """[m]: the choice that was played."""
    scores: Tensor
    """[choices]"""
    values: Tensor
    """[m], from the privileged critic if there is one."""
    weights: Tensor
    """[m]: ones, unless PPO has thinned the decisions. A mean with these weights is then unbiased for all of them."""

    @cached_property
    def log_probs(self) -> Tensor:
        """[choices]: the policy, if the scores are taken for logits."""
        return log_softmax(self.scores, self.rows, len(self.decisions))

    def entropy(self) -> Tensor:
        """The mean of that policy's."""
        return -(self.log_probs.exp() * self.log_probs).sum() / len(self.decisions)


class Learner:
    """Serves one update. Its `random` is seeded by the run's seed and the update's number.

    `progress` is the share of the run that was done before this update, from 0 to 1.
    """

    def __init__(self, model: Model, optimizer: Optimizer, random: np.random.Generator, progress: float = 0.0) -> None:
        self.network, self.random, self.progress = model.network, random, progress
        self._model, self._optimizer, self._transfer = model, optimizer, DeviceTransfer(model.device)
        self._own_losses: dict[str, Tensor] = {}
        self._figures: defaultdict[str, list[Tensor]] = defaultdict(list)

    def tensor(self, array: ArrayLike) -> Tensor:
        """On the network's device."""
        return self._transfer.send(array)

    def minibatches(self, rollout: Rollout, decisions: Indices | None = None) -> Iterator[Minibatch]:
        """The decisions, by default all: shuffled, for as many `epochs` and `minibatches` as the config says."""
        decisions = np.arange(len(rollout)) if decisions is None else np.asarray(decisions)
        for places in self._optimizer.minibatches(len(decisions), self.random):
            yield self.evaluate(rollout, decisions[places])

    def evaluate(self, rollout: Rollout, decisions: Indices) -> Minibatch:
        """Run the network on any of the decisions."""
        model, decisions = self._model, np.asarray(decisions)
        shown = rollout.buffer.select(rollout.legal, decisions, rollout.places)
        inputs, hidden, legal = shown.trimmed()
        output = model.run(shown.inputs, legal, training=True)
        values = model.critic(inputs, legal, output, hidden)
        self._own_losses = model.losses(inputs, output, hidden)
        if model.has_privileged_critic and output.values is not None:
            # The mean of the privileged value over all that a seat cannot see is the value that search needs.
            self._own_losses["public_value_loss"] = (output.values - values.detach()).square().mean() / 4
        chosen = self.tensor(legal.starts + rollout.chosen[decisions])
        weights = torch.ones_like(values)
        return Minibatch(self.tensor(decisions), inputs, inputs.rows, chosen, output.scores, values, weights)

    def log_probs_with(self, weights: Mapping[str, Tensor], minibatch: Minibatch) -> Tensor:
        """[choices]: the policy that the network would have with other `weights`, by name. It has no gradient."""
        on_device = {name: tensor.to(self._model.device) for name, tensor in weights.items()}
        with torch.no_grad(), precision_of(minibatch.inputs):
            output = torch.func.functional_call(self.network, on_device, (minibatch.inputs,))
        return log_softmax(output.scores.flatten().float(), minibatch.rows, len(minibatch.decisions))

    def step(self, loss: Tensor, /, **metrics: Tensor | float) -> None:
        """One gradient step on the loss, and on the network's own losses for the last minibatch.

        The mean of each of the `metrics` over the update goes to TensorBoard.
        """
        own, self._own_losses = self._own_losses, {}
        self._optimizer.step(sum(own.values(), loss))
        for name, figure in (metrics | own).items():
            self._figures[name].append(torch.as_tensor(figure).detach().float().mean())

    def figures(self) -> dict[str, float]:
        """The mean of each metric that `step` has been given in this update."""
        return {name: fmean(map(float, figures)) for name, figures in self._figures.items()}
