"""Endgame solvers, for positions in which every card is known."""

from importlib import import_module
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.state import Ints, States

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
