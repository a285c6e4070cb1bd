"""Algorithms, rewards and positions as users write them."""

import os
import time

import numpy as np
import torch
from torch import nn

from meldzoo import envs, train


class Reinforce(train.Algorithm, nn.Module):
    """With a running baseline, which the checkpoint must keep."""

    def __init__(self, decay=0.5):
        super().__init__()
        self.decay = decay
        self.register_buffer("baseline", torch.randn(()))

    def update(self, rollout, learner):
        returns = learner.tensor(rollout.advantages() + rollout.values)
        for minibatch in learner.minibatches(rollout):
            loss = -(minibatch.log_probs[minibatch.chosen] * (returns[minibatch.decisions] - self.baseline)).mean()
            learner.step(loss, loss=loss)
        self.baseline.lerp_(returns.std(), self.decay)
        return {"decisions": len(rollout), "mean_return": returns.mean(), "widest": rollout.legal.counts.max()}


class Wandering(Reinforce):
    def explore(self, scores, legal, random):
        return legal.actions[legal.starts]  # Actions, where places are wanted.


def seven(outcomes):
    return np.full_like(outcomes.scores, 7)


def by_game(outcomes):
    return outcomes.deals


def last_tricks(variant, **rules):
    game = envs.new_game(variant, seed=0, **rules)
    while len(game.hand(0)) + len(game.hand(1)) > 6:
        game.step(game.legal_actions()[0])
    return [game]


def other_rules(variant, **rules):
    return envs.make_batch(variant, 2, must_beat="always")


def slow_at_home(job):
    """A job that keeps the caller waiting until a helper has begun another."""
    number, home, flag, helpers_fail = job
    if os.getpid() != home:
        flag.touch()
        assert not helpers_fail
    while not flag.exists():
        time.sleep(0.01)
    return number, os.getpid()


def divided_by_zero(outcomes):
    return 1 // 0


def fails_in_a_worker(outcomes):
    return outcomes.rewards if os.environ["FIRST_PROCESS"] == str(os.getpid()) else divided_by_zero(outcomes)


class Magnetic(train.PPO):
    """With a KL term toward a reference that follows the network."""

    def __init__(self, weight=1.0):
        self.weight, self.reference = weight, {}

    def update(self, rollout, learner):
        for name, now in learner.network.named_parameters():
            self.reference[name] = self.reference.get(name, now).detach().lerp(now.detach(), 0.1)
        return super().update(rollout, learner) | {
            "progress": learner.progress,
            "entropy_weight": self.settings.entropy,
        }

    def extra_loss(self, minibatch, learner):
        gaps = minibatch.log_probs - learner.log_probs_with(self.reference, minibatch)
        return self.weight * (minibatch.log_probs.exp() * gaps).sum() / len(minibatch.decisions)

    def state_dict(self):
        return self.reference

    def load_state_dict(self, tensors):
        self.reference = tensors


class Unchanged(train.PPO):
    def __init__(self):
        super().__init__()


class Delegating(train.Algorithm):
    def __init__(self):
        self.inner = train.PPO()

    def update(self, rollout, learner):
        return self.inner.update(rollout, learner)


class Replaying(train.Algorithm):
    """It keeps every rollout, and counts those that still show what they showed at first."""

    def __init__(self):
        self.kept = []

    def update(self, rollout, learner):
        def shown(rollout):
            minibatch = learner.evaluate(rollout, np.arange(len(rollout)))
            assert len(minibatch.inputs.observations) == len(rollout)
            return minibatch.inputs.observations

        self.kept.append((rollout, shown(rollout)))
        for minibatch in learner.minibatches(rollout):
            learner.step(minibatch.values.square().mean())
        return {"unchanged": sum(shown(each).equal(seen) for each, seen in self.kept)}


class Uneven(Reinforce):
    def update(self, rollout, learner):
        return super().update(rollout, learner) if os.environ["FIRST_PROCESS"] == str(os.getpid()) else None
