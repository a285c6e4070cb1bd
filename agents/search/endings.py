"""Endgame solvers, for positions in which every card is known."""

from importlib import import_module
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.match_equity import MatchEquity
from meldzoo.envs import Batch
from meldzoo.envs.core.state import Indices, Ints, States

# A solver is imported when it is first used, as its game is.
SOLVERS = {"pinochle-2p": "meldzoo.agents.search.pinochle_ending"}


class Solver(Protocol):
    def solvable(self, states: States) -> NDArray[np.bool_]:
        """[games]: whether the seat to move knows every card, and the best margin is the best play."""

    def solve(self, states: States, legal: Ints, bounds: Ints, proposed: Ints) -> NDArray[np.int64]:
        """Given a proposed action for each solvable game, [3, games]:

        - the best action, which is the proposed one if none is better;
        - the margin that the rest of the deal brings after the proposed one, with best play;
        - the same after the best one.
        """


def solver_for(variant: str) -> Solver | None:
    return import_module(SOLVERS[variant]) if variant in SOLVERS else None


def solved(solver: Solver, endings: Batch, proposed: Indices) -> Indices:
    """The best action in each, which is the proposed one if none is better."""
    best: Indices = solver.solve(endings.state_array, endings.legal.actions, endings.legal.bounds, proposed)[0]
    return best


def reward_when_solved(solver: Solver, ending: Batch, action: int) -> float:
    """The mover's, after an action and the best play to the end of the deal. In a match it is the match equity."""
    game, seat = ending.until_next_deal(), ending.seats[0]
    rewards, done = game.step([action])
    while not done[0]:
        rewards, done = game.step(solved(solver, game, game.legal.actions[:1]))
    outcomes = game.outcomes(rewards, done)
    if game.rule_options.match:
        return float(MatchEquity.of(game).after(outcomes)[0, seat])
    return float(outcomes.scores[0, seat] - outcomes.scores[0, 1 - seat]) / game.spec.points_per_reward
