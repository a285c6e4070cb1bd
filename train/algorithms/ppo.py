"""Proximal policy optimization (PPO), with actions masked by a softmax over the legal ones alone."""

import numpy as np
import torch

from meldzoo.agents import log_softmax
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config import PPOSettings
from meldzoo.train.rollout import Rollout

SETTLED_STRIDE = 4


class PPO(Algorithm):
    state_values = True

    def __init__(self, settings: PPOSettings) -> None:
        self.settings = settings

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings = self.settings
        rollout = rollout.pruned(settings.prune) if settings.prune else rollout
        legal = rollout.legal
        estimates = rollout.advantages(gamma=settings.gamma, gae_lambda=settings.gae_lambda)
        returns = learner.tensor(estimates + rollout.values)
        advantages = learner.tensor((estimates - estimates.mean()) / (estimates.std() + 1e-8))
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
            value_loss = (minibatch.values - returns[minibatch.decisions]).square().mean() / 2
            entropy = minibatch.entropy()
            learner.step(
                policy_loss + settings.value_weight * value_loss - settings.entropy * entropy,
                policy_loss=policy_loss,
                value_loss=value_loss,
                entropy=entropy,
                approx_kl=ratio.detach() - 1 - log_ratio.detach(),
                clipped_share=ratio != clipped,
            )
        return {"explained_variance": float(1 - estimates.var() / ((estimates + rollout.values).var() + 1e-8))}
