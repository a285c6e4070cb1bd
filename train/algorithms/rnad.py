"""Regularized Nash dynamics, the method of DeepNash (Perolat and others, 2022, arXiv 2206.15378).

Each seat pays `eta` times the divergence of its policy from a reference, and its opponents receive that. Neural
replicator dynamics (NeuRD) then converge to the one equilibrium of this changed game. That becomes the next reference,
and the references tend to an equilibrium of the true game.

Departures: every game is played by the current policy, so V-trace needs no corrections and is TD(lambda). There is no
slowly moving target network, and no fine-tuning or rounding of the final policy. With more than two sides, the
opponents share what a seat pays.
"""

import numpy as np
import torch
from torch import Tensor

from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Algorithm
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config.algorithms import RNaDSettings
from meldzoo.train.rollout import Floats, Rollout


class RNaD(Algorithm):
    by_chance = True

    def __init__(self, settings: RNaDSettings) -> None:
        self.settings = settings

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings, legal = self.settings, rollout.legal
        old_policy, reference = legal.log_softmax(rollout.scores), self._reference(rollout, learner)
        divergences = np.add.reduceat(np.exp(old_policy) * (old_policy - reference), legal.starts)
        costs = np.asarray(settings.eta * divergences, np.float32)
        changed = rollout.with_rewards(rollout.rewards + transfers(rollout, costs, learner.spec.sides))
        advantages = changed.advantages(gae_lambda=settings.td_lambda)
        returns, references = learner.tensor(advantages + rollout.values), learner.tensor(reference)
        # The played action alone stands for what follows. A decision's own cost is known for every action.
        sampled = (advantages + costs) * np.exp(-old_policy[legal.starts + rollout.chosen])
        surprises, counts = learner.tensor(sampled), learner.tensor(legal.counts)

        for minibatch in learner.minibatches(rollout):
            decisions, log_probs, rows = minibatch.decisions, minibatch.log_probs.detach(), minibatch.rows
            action_values = -settings.eta * (log_probs - references[minibatch.choices])
            action_values[minibatch.chosen] += surprises[decisions]
            forces = action_values - _sums(log_probs.exp() * action_values, rows, len(decisions))
            logits = minibatch.scores - _sums(minibatch.scores, rows, len(decisions)) / counts[decisions][rows]
            policy_loss = neurd_loss(logits, forces.clamp(-settings.clip, settings.clip), settings.threshold)
            value_loss = (minibatch.values - returns[decisions]).square().mean()
            learner.step(
                policy_loss / len(decisions) + settings.value_weight * value_loss,
                value_loss=value_loss,
                entropy=minibatch.entropy(),
            )
        return {"kl_to_reference": float(costs.mean()) / settings.eta, "iteration": learner.updates // settings.updates}

    def _reference(self, rollout: Rollout, learner: Learner) -> Floats:
        """[choices]: its log-probabilities. Over the first half of an iteration, it passes from the last to the new."""
        newest, previous = learner.companion("reference"), learner.companion("previous_reference")
        if (age := learner.updates % self.settings.updates) == 0:
            previous.follow(newest)
            newest.follow(learner)
        share = min(1.0, 2 * age / self.settings.updates)
        parts = [(weight, each) for weight, each in ((share, newest), (1 - share, previous)) if weight]
        return np.sum([weight * rollout.legal.log_softmax(each.predict(rollout)) for weight, each in parts], axis=0)


def transfers(rollout: Rollout, costs: Floats, sides: int) -> Floats:
    """[decisions]: what the seat gains by all the `costs` from this decision of its own up to its next."""
    of_own_side = _still_to_come(costs, rollout.games * sides + rollout.seats % sides)
    to_come = (_still_to_come(costs, rollout.games) - of_own_side) / (sides - 1) - of_own_side
    return (to_come - np.where(rollout.successors < 0, 0, to_come[rollout.successors])).astype(np.float32)


def neurd_loss(logits: Tensor, forces: Tensor, threshold: float) -> Tensor:
    """Its gradient moves each centred logit by its force, but none further beyond the threshold."""
    may_move = torch.where(forces > 0, logits < threshold, logits > -threshold)
    return -(logits * forces * may_move).sum()


def _still_to_come(costs: Floats, groups: Indices) -> Floats:
    """For each decision, the sum of its own cost and those of the later decisions in its group."""
    order = np.argsort(groups, kind="stable")
    before = np.r_[0, np.cumsum(costs[order], dtype=np.float64)]
    to_come = np.empty_like(costs)
    to_come[order] = before[np.searchsorted(groups[order], groups[order], side="right")] - before[:-1]
    return to_come


def _sums(by_choice: Tensor, rows: Tensor, decisions: int) -> Tensor:
    """[choices]: the sum over each one's decision."""
    return by_choice.new_zeros(decisions).index_add(0, rows, by_choice)[rows]
