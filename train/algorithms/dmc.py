"""Deep Monte Carlo, the method of DouZero (Zha and others, 2021, arXiv 2106.06135).

An action's value is fitted to the result that followed it, in games that the current network plays epsilon-greedily.

Departures: all the seats share one network, and an action's value is the position's value plus the action's score.
"""

import numpy as np

from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Algorithm, epsilon_greedy
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config.algorithms import DMCSettings
from meldzoo.train.rollout import Floats, Rollout


class DMC(Algorithm):
    action_values = True

    def __init__(self, settings: DMCSettings) -> None:
        self.settings = settings

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        return epsilon_greedy(scores, legal, random, self.settings.epsilon)

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        results = rewards_to_come(rollout)
        targets = learner.tensor(results)
        for minibatch in learner.minibatches(rollout):
            # The position's value carries what its actions share, which leaves the scores to tell them apart.
            estimates = minibatch.values + minibatch.scores.index_select(0, minibatch.chosen)
            loss = (estimates - targets[minibatch.decisions]).square().mean()
            learner.step(loss, value_loss=loss)
        return {"explained_variance": 1 - learner.figures()["value_loss"] / (float(results.var()) + 1e-8)}


def rewards_to_come(rollout: Rollout) -> Floats:
    """[decisions]. With nothing discounted or bootstrapped, that is an advantage plus its value."""
    return rollout.advantages() + rollout.values
