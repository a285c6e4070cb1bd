"""Policy-space response oracles (Lanctot and others, 2017, arXiv 1711.00832).

A population of policies grows by one in each iteration. Its members' margins against each other make a small matrix
game. The equilibrium of that game is a mixture of them, and the next member is trained as a best response to it. The
bot is that mixture: it draws a member for each deal. With two players it tends to an equilibrium of the whole game.

Departures: one population serves all the seats, and its matrix game is solved exactly. The oracle is PPO, which goes on
from the last member's weights, and members play greedily. Once the population is full, the oldest of the members with
the least weight makes way.
"""

from functools import partial

import numpy as np
import scipy
import torch
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.envs.core.state import Indices
from meldzoo.train.algorithms.base import Actor, Algorithm, epsilon_greedy
from meldzoo.train.algorithms.learner import Learner
from meldzoo.train.algorithms.ppo import PPO
from meldzoo.train.config.algorithms import PSROSettings
from meldzoo.train.rollout import Rollout

LEAST_WEIGHT = 1e-6


class PSRO(Algorithm):
    def __init__(self, settings: PSROSettings) -> None:
        self.settings, self._oracle = settings, PPO()
        self._oracle.settings = settings
        self._margins = np.zeros((1, 1))  # Of each member against each, in points a deal.
        self._weights = np.ones(1)
        self._births = np.zeros(1, np.int64)  # The update after which each was added.

    def mixture(self, learner: Learner) -> list[tuple[float, Learner]]:
        return [(self._weights[place], _member(learner, place)) for place in np.flatnonzero(self._weights).tolist()]

    def lineup(self, learner: Learner) -> tuple[list[Actor], Indices]:
        """The oracle has one side of each game, and members that are drawn from the mixture have the others."""
        (weights, members), games, sides = zip(*self.mixture(learner), strict=True), learner.games, learner.spec.sides
        seating = 1 + learner.random.choice(len(members), (games, sides), p=weights)
        seating[np.arange(games), learner.random.integers(sides, size=games)] = 0
        greedy = partial(epsilon_greedy, epsilon=0)
        return [Actor(learner), *(Actor(member, greedy, is_recorded=False) for member in members)], seating

    def update(self, rollout: Rollout, learner: Learner) -> dict[str, float]:
        figures = self._oracle.update(rollout, learner)
        if (learner.updates + 1) % self.settings.updates == 0:
            figures["response_margin"] = self._add_member(learner)
        return figures | {"members": len(self._weights), "members_in_mixture": int(np.count_nonzero(self._weights))}

    def _add_member(self, learner: Learner) -> float:
        """Returns its margin against the mixture that it was trained on: a lower bound on that one's exploitability."""
        members = [_member(learner, place) for place in range(len(self._weights))]
        margins = np.array([learner.margin(member, self.settings.decks) for member in members])
        gain = float(margins @ self._weights)
        if len(members) < self.settings.members:
            place, margins = len(members), np.r_[margins, 0]
            self._margins, self._births = np.pad(self._margins, (0, 1)), np.pad(self._births, (0, 1))
        else:
            place = int(np.lexsort((self._births, self._weights))[0])
        _member(learner, place).follow(learner)
        margins[place], self._births[place] = 0, learner.updates + 1
        self._margins[place], self._margins[:, place] = margins, -margins
        self._weights = equilibrium_of(self._margins)
        return gain

    def state_dict(self) -> dict[str, Tensor]:
        arrays = {"margins": self._margins, "weights": self._weights, "births": self._births}
        return {name: torch.tensor(array) for name, array in arrays.items()}

    def load_state_dict(self, tensors: dict[str, Tensor]) -> None:
        self._margins, self._weights, self._births = (tensors[name].numpy().copy() for name in self.state_dict())


def equilibrium_of(margins: NDArray[np.float64]) -> NDArray[np.float64]:
    """The weights of a mixture against which no member has a margin above 0. The game is symmetric, so there is one."""
    count = len(margins)
    found = scipy.optimize.linprog(np.zeros(count), margins, np.zeros(count), np.ones((1, count)), [1]).x
    weights = np.where(found > LEAST_WEIGHT, found, 0)
    return weights / weights.sum()


def _member(learner: Learner, place: int) -> Learner:
    return learner.companion(f"member{place}")
