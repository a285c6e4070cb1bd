"""Discounted counterfactual regret minimization (Brown and Sandholm, 2019), with the seats updated in turn."""

from itertools import count
from typing import NamedTuple

import numpy as np

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import Ints
from meldzoo.envs.trees.sequence_loops import Numbers
from meldzoo.envs.trees.tree import GameTree

ALPHA, BETA, GAMMA = 1.5, 0.0, 2.0  # How slowly gains, losses and past plans fade: the paper's values.
CHECK_EVERY = 10
MOST_ITERATIONS = 100_000


class Solved(NamedTuple):
    policy: Numbers
    value: float
    exploitability: float
    iterations: int


@entry("solver of trees", nogil=True)
def match_regrets(
    parents: Ints,
    bounds: Ints,
    seats: Ints,
    seat: int,
    gains_kept: float,
    losses_kept: float,
    payoffs: Numbers,
    regrets: Numbers,
    policy: Numbers,
) -> None:
    """For one seat, from its last information states to its first: add the regrets, and play in proportion to them."""
    for state in range(len(parents) - 1, -1, -1):
        first, last = bounds[state], bounds[state + 1]
        if seats[first] != seat:
            continue
        value = total = 0.0
        for sequence in range(first, last):
            value += policy[sequence] * payoffs[sequence]
        payoffs[parents[state]] += value
        for sequence in range(first, last):
            regret = regrets[sequence] + payoffs[sequence] - value
            regrets[sequence] = regret * (gains_kept if regret > 0 else losses_kept)
            total += max(0.0, regrets[sequence])
        for sequence in range(first, last):
            policy[sequence] = max(0.0, regrets[sequence]) / total if total else 1 / (last - first)


def solved(tree: GameTree, precision: float) -> Solved:
    """Iterate until the average plan is exploitable by less than `precision`."""
    arrays = tree.arrays
    regrets, total, weight = np.zeros(tree.sequences), np.zeros(tree.sequences), 0.0
    plan = tree.plan_of(policy := _policy_of(tree, regrets))
    for iteration in count(1):
        gains_kept, losses_kept = (iteration**power / (iteration**power + 1) for power in (ALPHA, BETA))
        for seat in range(2):
            payoffs = tree.payoffs(plan)
            match_regrets(
                arrays.parents, arrays.bounds, tree.seats, seat, gains_kept, losses_kept, payoffs, regrets, policy
            )
            plan = tree.plan_of(policy)
        total += iteration**GAMMA * plan
        weight += iteration**GAMMA
        if iteration % CHECK_EVERY == 0:
            if (exploitability := tree.exploitability(average := total / weight)) < precision:
                break
            if iteration >= MOST_ITERATIONS:
                raise BadInput(f"after {iteration:,} iterations the precision is {exploitability:.2g}: ask for less")
    return Solved(_policy_of(tree, average), tree.first_seats_margin(average, average), exploitability, iteration)


def _policy_of(tree: GameTree, plan: Numbers) -> Numbers:
    """In an information state that the plan never reaches, all the actions have the same chance."""
    bounds = tree.arrays.bounds
    counts, reaches = np.diff(bounds), np.add.reduceat(plan, bounds[:-1])
    policy = np.r_[1, 1, np.repeat(1 / counts, counts)]
    np.divide(plan[2:], np.repeat(reaches, counts), out=policy[2:], where=np.repeat(reaches > 0, counts))
    return policy
