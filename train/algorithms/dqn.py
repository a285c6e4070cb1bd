"""Deep Q-learning (Mnih and others, 2015, Nature 518), in self-play.

An action's value is fitted to its reward plus the best value of the seat's next decision, as a target network sees it.
The decisions come from a replay buffer. In self-play this seeks no equilibrium, and it can go round in circles.

Departures: nothing is discounted, and whole games are sampled from the buffer. An action's value is the position's
value plus the action's score, as in dueling networks (Wang and others, 2016). With a `q_lambda` above 0, the targets
look further ahead, by Peng's Q(lambda).
"""

import numpy as np
from torch.nn.functional import huber_loss

from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Algorithm, epsilon_greedy
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.config.algorithms import DQNSettings
from meldzoo.train.rollout import Floats, Rollout


class DQN(Algorithm):
    action_values = True

    def __init__(self, settings: DQNSettings) -> None:
        self.settings = settings

    def explore(self, scores: Floats, legal: LegalActions, random: np.random.Generator) -> Indices:
        return epsilon_greedy(scores, legal, random, self.settings.epsilon)

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        settings, target = self.settings, learner.companion("target")
        (buffer := learner.buffer("replay", settings.buffer_games)).add(rollout)
        if learner.updates % settings.target_updates == 0:
            target.follow(learner)
        sample = target.replay(buffer, settings.replayed * learner.games)
        targets = learner.tensor(q_targets(sample, settings.q_lambda))
        for minibatch in learner.minibatches(sample):
            estimates = minibatch.values + minibatch.scores[minibatch.chosen]
            loss = huber_loss(estimates, targets[minibatch.decisions])
            learner.step(loss, td_loss=loss, action_value=estimates)
        return {"replay_games": len(buffer)}


def q_targets(sample: Rollout, q_lambda: float) -> Floats:
    """[decisions], from a sample that the target network has scored."""
    best = sample.values + np.maximum.reduceat(sample.scores, sample.legal.starts)
    return sample.with_values(best).advantages(gae_lambda=q_lambda) + best
