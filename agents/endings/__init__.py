"""Endings in which every card is known, solved exactly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.agent import Actions
from meldzoo.agents.endings import pinochle
from meldzoo.envs import Batch


class Solver(NamedTuple):
    solvable: Callable[[Batch], NDArray[np.bool_]]
    """[games]: whether the seat to move knows every card."""
    solve: Callable[[Batch, Actions], tuple[Actions, NDArray[np.int64], NDArray[np.int64]]]
    """Given a proposed action for each game of a solvable batch: the best action, which is that one if none is better;
    the margin that the rest of the deal brings after the proposed one, with best play; and the same after the best.
    """


SOLVERS = {"pinochle-2p": Solver(pinochle.solvable, pinochle.solve)}
