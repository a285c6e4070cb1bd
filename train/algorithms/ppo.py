"""Proximal policy optimization (PPO), with actions masked by a softmax over the legal ones alone."""

import numpy as np
import torch
from torch import Tensor

from meldzoo.agents.networks.base import Network
from meldzoo.envs.legal_actions import Indices, LegalActions
from meldzoo.train.algorithms.optimizer import Optimizer
from meldzoo.train.config import PPOSettings
from meldzoo.train.rollout import Floats, Rollout


class PPO:
    def __init__(self, settings: PPOSettings) -> None:
        self.settings = settings

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        """Sample from the softmax of the scores: the highest after Gumbel noise is such a sample."""
        return legal.best(scores + random.gumbel(size=len(scores)))

    def update(
        self, network: Network, optimizer: Optimizer, rollout: Rollout, random: np.random.Generator
    ) -> dict[str, float]:
        """Learn from the rollout, and return figures for TensorBoard."""
        settings, legal, device = self.settings, rollout.inputs.legal, network.device
        estimates = rollout.advantages(gamma=settings.gamma, gae_lambda=settings.gae_lambda)
        returns = torch.as_tensor(estimates + rollout.values, device=device)
        advantages = torch.as_tensor((estimates - estimates.mean()) / (estimates.std() + 1e-8), device=device)
        old_log_probs = log_softmax(legal, torch.as_tensor(rollout.scores, device=device))
        old_log_probs = old_log_probs[legal.starts + rollout.chosen]

        figures = []
        for decisions in optimizer.minibatches(len(returns), random):
            minibatch, scores, chosen, values = rollout.evaluate(network, decisions)
            log_probs = log_softmax(minibatch, scores)
            log_ratio = log_probs.index_select(0, chosen) - old_log_probs[decisions]
            ratio, advantage = log_ratio.exp(), advantages[decisions]

            clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
            policy_loss = -torch.minimum(ratio * advantage, clipped * advantage).mean()
            value_loss = (values - returns[decisions]).square().mean() / 2
            entropy = -(log_probs.exp() * log_probs).sum() / len(decisions)
            optimizer.step(policy_loss + settings.value_weight * value_loss - settings.entropy * entropy)

            with torch.no_grad():
                kl, clipped_share = (ratio - 1 - log_ratio).mean(), (ratio != clipped).float().mean()
                figures.append(torch.stack([policy_loss, value_loss, entropy, kl, clipped_share]))

        names = ("policy_loss", "value_loss", "entropy", "approx_kl", "clipped_share")
        explained = 1 - estimates.var() / ((estimates + rollout.values).var() + 1e-8)
        means = torch.stack(figures).mean(0).tolist()
        return dict(zip(names, means, strict=True)) | {"explained_variance": float(explained)}


def log_softmax(legal: LegalActions, scores: Tensor) -> Tensor:
    """[choices]: log probabilities within each position. No illegal action is there to make a NaN."""
    rows = torch.as_tensor(legal.rows, device=scores.device)
    highest = np.maximum.reduceat(scores.detach().cpu().numpy(), legal.starts)
    shifted = scores - torch.as_tensor(highest[legal.rows], device=scores.device)
    sums = scores.new_zeros(len(legal.counts)).index_add(0, rows, shifted.exp())
    return shifted - sums.log().index_select(0, rows)
