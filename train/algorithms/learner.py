"""The network and its optimizer, as an algorithm drives them: minibatches in, gradient steps out."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from statistics import fmean
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from meldzoo.agents import Inputs, log_softmax
from meldzoo.agents.networks.model import Model, precision_of
from meldzoo.common.validation import whole_number
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant
from meldzoo.train.algorithms.belongings import Belongings, Trainee
from meldzoo.train.replay import NOT_RECORDED, Games, ReplayBuffer
from meldzoo.train.rollout import Floats, Rollout
from meldzoo.train.runtime.transfer import DeviceTransfer

PREDICTED_AT_ONCE = 2048


@dataclass
class Minibatch:
    """The network's outputs for some of a rollout's decisions, with their gradients."""

    decisions: Tensor
    """[m]: where they are in the rollout."""
    inputs: Inputs
    rows: Tensor
    """[choices]: the decision, from 0 to m - 1, that each belongs to."""
    choices: Tensor
    """[choices]: where they are in the rollout."""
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


@dataclass
class Update:
    """What the learners of one update share."""

    belongings: Belongings
    spec: Variant
    random: np.random.Generator
    progress: float
    number: int
    games: int
    replay: Callable[[Games, Model], Rollout]
    margin: Callable[[Model, Model, int], float]
    figures: defaultdict[str, list[Tensor]] = field(default_factory=lambda: defaultdict(list))


class Learner:
    """A network with its optimizer, for one update. Its `random` is seeded by the run's seed and the update's number.

    `updates` counts those before this one, and `progress` is the share of the run that they made, from 0 to 1. `games`
    is how many this process plays in the update, and `spec` is as `envs.spec` gives it.
    """

    def __init__(self, update: Update, trainee: Trainee) -> None:
        self.model, self._optimizer = trainee
        self.network, self.random, self.progress = self.model.network, update.random, update.progress
        self.spec, self.updates, self.games = update.spec, update.number, update.games
        self._update, self._figures, self._transfer = update, update.figures, DeviceTransfer(self.model.device)
        self._own_losses: dict[str, Tensor] = {}
        self.learning_rate = self._optimizer.schedule(self.progress)

    def companion(self, name: str, **optimizer: Any) -> "Learner":
        """The learner of another network, which the run keeps and checkpoints under that `name`.

        It begins as a copy of this one. Its `optimizer` has the config's settings, but for those that are given.
        """
        return Learner(self._update, self._update.belongings.companion(name, self.model, optimizer))

    @torch.no_grad()
    def follow(self, other: "Learner", share: float = 1.0) -> None:
        """Move the weights that `share` of the way to the `other` learner's. By default they become a copy."""
        theirs = other.network.state_dict()
        for name, own in self.network.state_dict().items():
            own.copy_(own.lerp(theirs[name], share) if share != 1 and own.is_floating_point() else theirs[name])

    def buffer(self, name: str, games: int, *, reservoir: bool = False) -> ReplayBuffer:
        """The replay buffer or the `reservoir` that the run keeps and checkpoints under that `name`.

        It holds so many `games` at most, which the workers share out.
        """
        return self._update.belongings.buffer(name, games, reservoir=reservoir)

    def replay(self, buffer: ReplayBuffer, games: float, *, actor: int | None = None) -> Rollout:
        """So many `games` from the `buffer`, with the scores and values that this network gives them now.

        With an `actor`, the rollout has only the decisions that were made from that place in the `lineup`.
        """
        sample = buffer.sample(ceil(games))
        if actor is not None:
            sample = sample._replace(actors=np.where(sample.actors == actor, actor, NOT_RECORDED))
        return self._update.replay(sample, self.model)

    def margin(self, opponent: "Learner", decks: int) -> float:
        """The points a deal that this network wins from the `opponent`'s, when each plays as the bot would.

        Every such margin of a run is over the same duplicate `decks`. The moves count as steps of the run.
        """
        return self._update.margin(self.model, opponent.model, whole_number("decks", decks, 1, 10**6))

    @torch.no_grad()
    def predict(self, rollout: Rollout) -> Floats:
        """[choices]: the scores that this network gives the `rollout` now, without gradients."""
        parts = np.array_split(np.arange(len(rollout)), ceil(len(rollout) / PREDICTED_AT_ONCE))
        shown = (rollout.buffer.select(rollout.legal, part, rollout.places) for part in parts)
        return torch.cat([self.model.run(each.inputs, each.legal).scores for each in shown]).cpu().numpy()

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
        model, decisions = self.model, np.asarray(decisions)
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
        choices = self.tensor((rollout.legal.starts[decisions] - legal.starts)[legal.rows] + np.arange(len(legal.rows)))
        return Minibatch(self.tensor(decisions), inputs, inputs.rows, choices, chosen, output.scores, values, weights)

    def log_probs_with(self, weights: Mapping[str, Tensor], minibatch: Minibatch) -> Tensor:
        """[choices]: the policy that the network would have with other `weights`, by name. It has no gradient."""
        on_device = {name: tensor.to(self.model.device) for name, tensor in weights.items()}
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
