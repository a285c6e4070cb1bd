"""Endings in which every card is known, solved exactly."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.endings import pinochle
from meldzoo.envs import Batch


class Solver(NamedTuple):
    solvable: Callable[[Batch], NDArray[np.bool_]]
    """[games]: whether the seat to move knows every card."""
    margins: Callable[[Batch], NDArray[np.int64]]
    """For each legal action of a solvable batch, the margin that the rest of the deal brings, with best play."""


SOLVERS = {"pinochle-2p": Solver(pinochle.solvable, pinochle.margins)}
