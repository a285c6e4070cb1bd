"""Magnetic mirror descent (Sokota and others, 2023, arXiv 2206.05825).

Each update moves the policy toward high advantages, but holds it near the old policy and draws it toward a magnet:

    maximize  E[A] - temperature * KL(policy, magnet) - proximal * KL(policy, old policy)

The magnet is the uniform policy. At a fixed temperature the policy tends to a quantal response equilibrium, so the
temperature is lowered over the run. As in the paper's experiments with networks, E[A] is PPO's clipped estimate.

Departures: both divergences are summed over the legal actions and not sampled, the temperature falls geometrically,
and it is measured against advantages that have a standard deviation of 1.
"""

from torch import Tensor

from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.algorithms.ppo import clipped_gain
from meldzoo.train.config.algorithms import MMDSettings
from meldzoo.train.rollout import Rollout


class MMD(Algorithm):
    state_values = by_chance = True

    def __init__(self, settings: MMDSettings) -> None:
        self.settings = settings

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings, legal = self.settings, rollout.legal
        temperature = settings.temperature * (settings.final_temperature / settings.temperature) ** learner.progress
        estimates = rollout.advantages(gae_lambda=settings.gae_lambda)
        advantages = learner.tensor((estimates - estimates.mean()) / (estimates.std() + 1e-8))
        returns, old_policy = (
            learner.tensor(estimates + rollout.values),
            learner.tensor(legal.log_softmax(rollout.scores)),
        )
        counts = learner.tensor(legal.counts[legal.rows])

        for minibatch in learner.minibatches(rollout):
            decisions, log_probs, old = minibatch.decisions, minibatch.log_probs, old_policy[minibatch.choices]
            gain = clipped_gain((log_probs - old)[minibatch.chosen].exp(), advantages[decisions], settings.clip)
            to_magnet = divergence(log_probs, -counts[minibatch.choices].log()) / len(decisions)
            to_old = divergence(log_probs, old) / len(decisions)
            value_loss = (minibatch.values - returns[decisions]).square().mean() / 2
            loss = policy_loss(gain, to_magnet, to_old, temperature, settings.proximal)
            learner.step(
                loss + settings.value_weight * value_loss,
                value_loss=value_loss,
                kl_to_magnet=to_magnet,
                kl_to_old=to_old,
                entropy=minibatch.entropy(),
            )
        return {"temperature": temperature}


def divergence(log_probs: Tensor, other_log_probs: Tensor) -> Tensor:
    """KL(policy, other), summed over the decisions."""
    return (log_probs.exp() * (log_probs - other_log_probs)).sum()


def policy_loss(gain: Tensor, to_magnet: Tensor, to_old: Tensor, temperature: float, proximal: float) -> Tensor:
    """Its minimum is the paper's update, with a step size of 1 / `proximal`."""
    return temperature * to_magnet + proximal * to_old - gain
