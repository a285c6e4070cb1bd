"""The compiled passes over a tree in sequence form. Each array has a number for each sequence of both seats."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import Ints

Numbers = NDArray[np.float64]


@entry("passes over a tree", nogil=True)
def fill_plan(parents: Ints, bounds: Ints, policy: Numbers, plan: Numbers) -> None:
    """A sequence's chance is that of its parent, times that of its own action."""
    plan[0] = plan[1] = 1
    for state, parent in enumerate(parents):
        for sequence in range(bounds[state], bounds[state + 1]):
            plan[sequence] = plan[parent] * policy[sequence]


@entry("passes over a tree", nogil=True)
def add_payoffs(leaf_sequences: Ints, leaf_margins: Numbers, plan: Numbers, payoffs: Numbers) -> None:
    """What each sequence wins for its seat in the leaves that follow it at once, if the other seat keeps the `plan`."""
    for leaf, margin in enumerate(leaf_margins):
        first, second = leaf_sequences[leaf, 0], leaf_sequences[leaf, 1]
        payoffs[first] += margin * plan[second]
        payoffs[second] -= margin * plan[first]


@entry("passes over a tree", nogil=True)
def add_best_replies(parents: Ints, bounds: Ints, payoffs: Numbers) -> None:
    """From the last information state to the first, add the best payoff of each to the sequence that leads to it."""
    for state in range(len(parents) - 1, -1, -1):
        best = payoffs[bounds[state]]
        for sequence in range(bounds[state] + 1, bounds[state + 1]):
            best = max(best, payoffs[sequence])
        payoffs[parents[state]] += best


@entry("passes over a tree", nogil=True)
def fill_seats(parents: Ints, bounds: Ints, seats: Ints) -> None:
    seats[0], seats[1] = 0, 1
    for state, parent in enumerate(parents):
        seats[bounds[state] : bounds[state + 1]] = seats[parent]
