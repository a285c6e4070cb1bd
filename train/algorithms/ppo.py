"""Proximal policy optimization (Schulman and others, 2017, arXiv 1707.06347).

Departures: an update learns once from whole games, and the softmax is over the legal actions alone. The manual's
methods give the reasons, and those for pruning, thinning, normalizing by turn and the log barrier.
"""

from contextvars import ContextVar
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor

from meldzoo.agents import log_softmax
from meldzoo.common.errors import BadInput
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.learner import Learner, Minibatch
from meldzoo.train.config.algorithms import PPOSettings
from meldzoo.train.rollout import Floats, Rollout

SETTLED_STRIDE = 4
LEAST_CHANCE = 0.2  # Of being kept in thinning. Even a decision with no advantage has its entropy to teach.
PRIOR_DECISIONS = 20  # A turn's variance is drawn toward the update's, as if by so many decisions.

settings_of_the_run = ContextVar[PPOSettings | None]("settings_of_the_run", default=None)
"""Set while a run's algorithm is built."""


class PPO(Algorithm):
    """The default algorithm. A subclass of yours trains with the config's `ppo` settings, which are its `settings`.

    It is built as `Class(**user_algorithm.arguments)`. Override `extra_loss` to add a term to the loss.
    """

    state_values = True
    settings: PPOSettings

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        """So a subclass has the run's settings whatever its `__init__` does, as has a PPO within another algorithm."""
        algorithm = super().__new__(cls)
        algorithm.settings = settings_of_the_run.get() or PPOSettings()
        return algorithm

    def __init__(self) -> None:
        super().__init__()

    def extra_loss(self, minibatch: Minibatch, learner: Learner) -> Tensor | float | None:
        """A scalar to add to PPO's own loss in each gradient step. TensorBoard shows it as `losses/extra_loss`."""
        return None

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings = self.settings
        rollout = rollout.pruned(settings.prune, 2 if settings.log_barrier else 1) if settings.prune else rollout
        legal = rollout.legal
        estimates = rollout.advantages(gamma=settings.gamma, gae_lambda=settings.gae_lambda)
        returns = learner.tensor(estimates + rollout.values)
        scaled, by_turn = normalized(estimates, rollout.turns if settings.normalize_by_turn else None)
        old_log_probs = log_softmax(learner.tensor(rollout.scores), learner.tensor(legal.rows), len(rollout))
        old_log_probs = old_log_probs.index_select(0, learner.tensor(legal.starts + rollout.chosen))

        # A decision that pruning has left with one choice can teach only the critic, for which a sample will do.
        is_used = legal.counts > 1
        is_used[np.flatnonzero(~is_used)[::SETTLED_STRIDE]] = True

        used, counts_for = thinned(np.flatnonzero(is_used), scaled, settings.thinning, learner.random)
        advantages, value_weights, weights = map(
            learner.tensor, (scaled * counts_for, by_turn * counts_for, counts_for)
        )

        for minibatch in learner.minibatches(rollout, used):
            decisions, log_probs = minibatch.decisions, minibatch.log_probs
            minibatch.weights = weights.index_select(0, decisions)
            log_ratio = log_probs.index_select(0, minibatch.chosen) - old_log_probs.index_select(0, decisions)
            ratio, advantage = log_ratio.exp(), advantages.index_select(0, decisions)

            policy_loss = -clipped_gain(ratio, advantage, settings.clip)
            errors = (minibatch.values - returns.index_select(0, decisions)).square()
            value_loss = (errors * value_weights.index_select(0, decisions)).mean() / 2
            weighted_log_probs = log_probs * minibatch.weights.index_select(0, minibatch.rows)
            entropy = -(log_probs.exp() * weighted_log_probs).sum() / len(decisions)
            bonus = settings.entropy * entropy
            if settings.log_barrier:  # The entropy's pull on an action fades with its probability, and this does not.
                bonus = bonus + settings.log_barrier * weighted_log_probs.mean()
            loss = policy_loss + settings.value_weight * value_loss - bonus
            if (extra := self.extra_loss(minibatch, learner)) is not None and getattr(extra, "ndim", 0) > 0:
                raise BadInput(f"extra_loss must give a scalar, such as a mean, not the shape {tuple(np.shape(extra))}")
            learner.step(
                loss if extra is None else loss + extra,
                policy_loss=policy_loss,
                value_loss=value_loss,
                entropy=entropy,
                approx_kl=ratio.detach() - 1 - log_ratio.detach(),
                clipped_share=(ratio.detach() - 1).abs() > settings.clip,
                **({} if extra is None else {"extra_loss": extra}),
            )
        return {"explained_variance": float(1 - estimates.var() / ((estimates + rollout.values).var() + 1e-8))}


def clipped_gain(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """The mean advantage under the new policy, with no credit for moving a `ratio` further than `clip` from 1."""
    return torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def normalized(estimates: Floats, turns: Indices | None) -> tuple[Floats, Floats]:
    """Advantages with a standard deviation of 1, and a weight for each decision's value error.

    Luck fades as a deal goes on. By `turns`, the few points at stake in an ending are not lost in the opening's noise.
    """
    centred = estimates - estimates.mean()
    if turns is None:
        return centred / (estimates.std() + 1e-8), np.ones_like(estimates)
    squares = np.bincount(turns, centred**2) + PRIOR_DECISIONS * (estimates.var() + 1e-16)
    spreads = np.sqrt(squares / (np.bincount(turns) + PRIOR_DECISIONS)).astype(np.float32)[turns]
    return centred / spreads, np.mean(spreads**2) / (spreads.mean() * spreads)


def thinned(
    decisions: Indices, advantages: Floats, below: float, random: np.random.Generator
) -> tuple[Indices, Floats]:
    """A sample of the decisions, and a weight for each of the rollout's that makes a mean over the sample unbiased.

    The gradients of the policy and of the value are both in proportion to the advantage. So one that is smaller than
    `below` is kept by a chance in that proportion, and little is lost with those that are left out.
    """
    if not below:
        return decisions, np.ones_like(advantages)
    chances = np.clip(np.abs(advantages) / np.float32(below), LEAST_CHANCE, 1)
    kept = decisions[random.random(len(decisions)) < chances[decisions]]
    if not len(kept):
        return decisions, np.ones_like(advantages)
    return kept, (len(kept) / len(decisions) / chances).astype(np.float32)
