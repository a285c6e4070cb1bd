"""How an agent really plays in every information state of a small pack."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent
from meldzoo.agents.external import ExternalAgent
from meldzoo.agents.game_by_game import GameByGame
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.cores import cores
from meldzoo.envs import Batch
from meldzoo.envs.trees.sequence_loops import Numbers
from meldzoo.envs.trees.tree import GameTree

FEWEST_TRIALS, MOST_TRIALS, QUESTIONS = 2, 8, 50_000  # A small tree affords more trials.
TOLERANCE = 1e-4  # For the sum of a user's probabilities.


def plan_of(agent: Agent, tree: GameTree) -> Numbers:
    """A mixture's plan is the mean of its members' plans, which weighs each of them by its chance to reach a state."""
    agent.check(tree.variant, tree.options)
    return np.sum([chance * _plan_of_one(member, tree) for chance, member in agent.mixture()], axis=0)


def _plan_of_one(agent: Agent, tree: GameTree) -> Numbers:
    if isinstance(agent, GameByGame):
        return tree.plan_of(_found_by_trial(agent, tree))

    def policy(batch: Batch) -> NDArray[np.float64]:
        if (found := agent.policy(batch)) is None:
            raise BadInput(f"{agent.name} plays by chance and cannot give its probabilities, so it has no exact figure")
        return found

    policy(tree.games_at(np.arange(1), history=agent.history))  # So that a refusal comes at once.
    return tree.plan_of(tree.ask(policy, history=agent.history, threads=cores() if agent.is_portable else 1))


def _found_by_trial(agent: GameByGame, tree: GameTree) -> Numbers:
    """meldzoo cannot see whether a user's agent leaves anything to chance, so it asks everything several times.

    The trials change seats, and deal the hidden cards anew. If any answer differs, the agent's `weigh` is its policy.
    """

    def moves(batch: Batch) -> NDArray[np.float64]:
        return batch.legal.one_hot(agent.act(batch))

    made = first = tree.ask(moves, history=agent.history, dealer=0)
    for trial in range(1, min(MOST_TRIALS, max(FEWEST_TRIALS, ceil(QUESTIONS / tree.states)))):
        made = np.maximum(made, tree.ask(moves, history=agent.history, dealer=trial % 2))
        if not np.array_equal(made, first):
            return _weighed(agent, tree, made > 0)
    return first


def _weighed(agent: GameByGame, tree: GameTree, was_made: NDArray[np.bool_]) -> Numbers:
    varies = f"{agent.name} made different moves when it knew the same, so it plays by chance or by its seat's number"
    if not (isinstance(agent, ExternalAgent) and agent.has_weights):
        raise BadInput(f"{varies}. An exact figure then needs its probabilities, from a method weigh(game)")

    def chances(batch: Batch) -> NDArray[np.float64]:
        games = [batch.game(row) for row in range(len(batch))]
        weights = [agent.weigh(game) for game in games]
        choices = zip(batch.legal.rows.tolist(), batch.legal.actions.tolist(), strict=True)
        found = np.array([weights[row][games[row].move_of(action)] for row, action in choices])
        totals = np.add.reduceat(found, batch.legal.starts)
        if abs(totals - 1).max() > TOLERANCE:
            raise BadInput(f"{varies}, and the probabilities from its weigh(game) do not add up to 1")
        return found / totals[batch.legal.rows]

    policy = tree.ask(chances, history=agent.history)
    if not policy[was_made].all():
        raise BadInput(f"{varies}, and its weigh(game) gives no chance to some of the moves that it made")
    return policy
