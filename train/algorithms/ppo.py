"""Proximal policy optimization (PPO), with actions masked by a softmax over the legal ones alone."""

import numpy as np
import torch

from meldzoo.agents import log_softmax
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config.settings import PPOSettings
from meldzoo.train.rollout import Floats, Rollout

SETTLED_STRIDE = 4
PRIOR_DECISIONS = 20  # A turn's variance is drawn toward the update's, as if by so many decisions.


class PPO(Algorithm):
    state_values = True

    def __init__(self, settings: PPOSettings) -> None:
        self.settings = settings

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings = self.settings
        rollout = rollout.pruned(settings.prune, 2 if settings.log_barrier else 1) if settings.prune else rollout
        legal = rollout.legal
        estimates = rollout.advantages(gamma=settings.gamma, gae_lambda=settings.gae_lambda)
        returns = learner.tensor(estimates + rollout.values)
        advantages, weights = map(
            learner.tensor, normalized(estimates, rollout.turns if settings.normalize_by_turn else None)
        )
        old_log_probs = log_softmax(learner.tensor(rollout.scores), learner.tensor(legal.rows))
        old_log_probs = old_log_probs[legal.starts + rollout.chosen]

        # A decision that pruning has left with one choice can teach only the critic, for which a sample will do.
        is_used = legal.counts > 1
        is_used[np.flatnonzero(~is_used)[::SETTLED_STRIDE]] = True

        for minibatch in learner.minibatches(rollout, np.flatnonzero(is_used)):
            log_ratio = minibatch.log_probs.index_select(0, minibatch.chosen) - old_log_probs[minibatch.decisions]
            ratio, advantage = log_ratio.exp(), advantages[minibatch.decisions]

            clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            policy_loss = -torch.minimum(ratio * advantage, clipped * advantage).mean()
            errors = (minibatch.values - returns[minibatch.decisions]).square()
            value_loss = (errors * weights[minibatch.decisions]).mean() / 2
            entropy = minibatch.entropy()
            bonus = settings.entropy * entropy
            if settings.log_barrier:  # The entropy's pull on an action fades with its probability, and this does not.
                bonus = bonus + settings.log_barrier * minibatch.log_probs.mean()
            learner.step(
                policy_loss + settings.value_weight * value_loss - bonus,
                policy_loss=policy_loss,
                value_loss=value_loss,
                entropy=entropy,
                approx_kl=ratio.detach() - 1 - log_ratio.detach(),
                clipped_share=ratio != clipped,
            )
        return {"explained_variance": float(1 - estimates.var() / ((estimates + rollout.values).var() + 1e-8))}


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
