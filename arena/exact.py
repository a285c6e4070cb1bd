"""Exact figures for small packs, from the whole tree of a deal. Nothing is sampled, so they have no interval.

An agent's *exploitability* is the margin that a best response wins from it, in points a deal, as a mean over the two
seats. The response knows the agent's policy and remembers the whole deal, but sees no hidden card. It is 0 for an
equilibrium and for nothing else.
"""

from dataclasses import dataclass
from typing import Any

from meldzoo.agents import Agent, load
from meldzoo.agents.equilibria.agent import PRECISION, Equilibrium, solution_of
from meldzoo.arena.policies import plan_of
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, is_whole
from meldzoo.envs import spec
from meldzoo.envs.trees.building import tree_of
from meldzoo.envs.trees.tree import GameTree


@dataclass(frozen=True)
class Solution:
    """What `solve` found."""

    value: float
    """The margin of the seat that moves first, when both seats play as `agent` does."""
    exploitability: float
    agent: Agent
    iterations: int
    leaves: int
    information_states: int
    """Those with a choice."""


def exploitability(variant: str, agent: Any, **options: Any) -> float:
    """The points a deal that a best response wins from the `agent`, as it really plays, under a small pack's `options`.

    The agent is anything that `agents.load` takes. One that plays by chance must be able to give its probabilities.
    That is refused with a ValueError otherwise, and so is a `variant` or a pack whose tree is too large.

    >>> from meldzoo import envs
    >>> round(exploitability("pinochle-2p", "random", **envs.spec("pinochle-2p").named_rules["tiny"]), 2)
    20.52
    """
    player, tree = load(agent, 0), _tree(variant, options)
    return tree.exploitability(plan_of(player, tree))


def exact_margin(variant: str, agent: Any, opponent: Any, **options: Any) -> float:
    """The points a deal that the `agent` wins from the `opponent`, as a mean over both seats.

    It is what `benchmark` estimates. The `variant`, the agents and the `options` are as in `exploitability`.
    """
    players, tree = (load(agent, 0), load(opponent, 0)), _tree(variant, options)
    own, other = (plan_of(player, tree) for player in players)
    return (tree.first_seats_margin(own, other) - tree.first_seats_margin(other, own)) / 2


def solve(variant: str, *, precision: float = PRECISION, **options: Any) -> Solution:
    """An equilibrium of the `variant` under a small pack's `options`, exploitable by under `precision` points a deal.

    The method is discounted CFR.
    """
    if not (is_whole(precision) or isinstance(precision, float)) or not precision > 0:
        raise BadInput(f"precision is a number of points above 0, not {brief(precision)}")
    tree = _tree(variant, options)
    _, value, exploitable_by, iterations = solution_of(tree, precision)
    return Solution(
        value, exploitable_by, Equilibrium("equilibrium", None, precision), iterations, tree.leaves, tree.states
    )


def _tree(variant: str, options: dict[str, Any]) -> GameTree:
    return tree_of(spec(variant), spec(variant).keyword_options(options))
