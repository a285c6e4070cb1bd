"""Neural fictitious self-play (Heinrich and Silver, 2016, arXiv 1603.01121).

One network learns a best response by deep Q-learning, from all the games. The bot's network learns the average of all
the past best responses, by imitating a reservoir of their moves. In each deal a side plays the best response with the
chance `anticipatory`, and otherwise the average. With two players, that average tends to an equilibrium.

Departures: all the seats share the two networks, and `epsilon` does not decay. The best response also has the
departures of `dqn.py`.
"""

import numpy as np
from torch import Tensor

from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Actor, Algorithm
from meldzoo.train.algorithms.dqn import DQN
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config.algorithms import NFSPSettings
from meldzoo.train.rollout import Rollout

AVERAGE, BEST_RESPONSE = range(2)


class NFSP(Algorithm):
    by_chance = True

    def __init__(self, settings: NFSPSettings) -> None:
        self.settings, self._q_learning = settings, DQN(settings)

    def lineup(self, learner: Learner) -> tuple[list[Actor], Indices]:
        responds = learner.random.random((learner.games, learner.spec.sides)) < self.settings.anticipatory
        responds[0] = True  # So that the reservoir is never empty.
        actors = [Actor(learner), Actor(self._responder(learner), self._q_learning.explore)]
        return actors, np.where(responds, BEST_RESPONSE, AVERAGE)

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings = self.settings
        reservoir = learner.buffer("reservoir", settings.reservoir_games, reservoir=True)
        reservoir.add(rollout, np.unique(rollout.games[rollout.actors == BEST_RESPONSE]))
        figures = self._q_learning.update(rollout, self._responder(learner))
        responses = learner.replay(reservoir, settings.imitated * learner.games, actor=BEST_RESPONSE)
        for minibatch in learner.minibatches(responses):
            loss = imitation_loss(minibatch.log_probs, minibatch.chosen)
            learner.step(loss, imitation_loss=loss, entropy=minibatch.entropy())
        return figures | {"reservoir_games": len(reservoir)}

    def _responder(self, learner: Learner) -> Learner:
        return learner.companion("best_response", learning_rate=self.settings.q_learning_rate)


def imitation_loss(log_probs: Tensor, chosen: Tensor) -> Tensor:
    """It is least for the policy that makes each move as often as the responses that reached the position did."""
    return -log_probs[chosen].mean()
