"""Deep Monte Carlo, the method of DouZero: an action's score is fitted to the result that followed it."""

import numpy as np
import torch

from meldzoo.agents.networks.base import Network
from meldzoo.envs.legal_actions import Indices, LegalActions
from meldzoo.train.algorithms.optimizer import Optimizer
from meldzoo.train.config import DMCSettings
from meldzoo.train.rollout import Floats, Rollout


class DMC:
    def __init__(self, settings: DMCSettings) -> None:
        self.settings = settings

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        """Take the best scored action, or now and then any."""
        at_random = random.random(len(legal.counts)) < self.settings.epsilon
        return np.where(at_random, random.integers(legal.counts), legal.best(scores))

    def update(
        self, network: Network, optimizer: Optimizer, rollout: Rollout, random: np.random.Generator
    ) -> dict[str, float]:
        """Learn from the rollout, and return figures for TensorBoard."""
        # With nothing discounted or bootstrapped, an advantage plus its value is the reward still to come.
        results = rollout.advantages(gamma=1, gae_lambda=1) + rollout.values
        targets = torch.as_tensor(results, device=network.device)

        losses = []
        for decisions in optimizer.minibatches(len(targets), random):
            _, scores, chosen, values = rollout.evaluate(network, decisions)
            # The position's value carries what its actions share, which leaves the scores to tell them apart.
            loss = (values + scores.index_select(0, chosen) - targets[decisions]).square().mean()
            optimizer.step(loss)
            losses.append(loss.item())

        error = float(np.mean(losses))
        return {"value_loss": error, "explained_variance": 1 - error / (float(results.var()) + 1e-8)}
