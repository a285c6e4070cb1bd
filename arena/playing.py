"""Seating agents at many games, and playing them all to the end."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import load
from meldzoo.agents.base import Actions, Agent
from meldzoo.agents.external import AgentFault
from meldzoo.envs import Batch, Outcomes
from meldzoo.envs.core.state import Ints


class Played(NamedTuple):
    outcomes: Outcomes
    steps: int


def play_out(batch: Batch, agent: Any) -> NDArray[np.float32]:
    """[n, seats]: the rewards of each game, played to its end with the agent in every seat. The batch is unchanged."""
    player = load(agent)
    return play_games(batch.copy(history=player.history), [player]).outcomes.rewards


def play_games(batch: Batch, players: Sequence[Agent], seating: Ints | None = None) -> Played:
    """Play each game of a new batch once, and use the batch up.

    `seating` [games, sides] gives each side's index in `players`. Without it the first player has every seat.
    """
    variant, final_states = batch.spec, np.zeros_like(batch.final_states)
    rewards = np.zeros((len(batch), variant.seats), np.float32)
    made: list[tuple[Ints, Actions]] = []
    while len(batch):
        try:
            actions = _moves(batch, players, seating)
        except AgentFault as fault:
            fault.actions = [int(actions[rows == fault.row][0]) for rows, actions in made]
            raise
        made.append((batch.origins, actions))
        paid, done = batch.step(actions)
        if done.any():
            rows = np.flatnonzero(done)
            final_states.put(batch.origins[rows], batch.final_states.take(rows))
            rewards[batch.origins[rows]] = paid[rows]
            batch = batch.take(np.flatnonzero(~done))
    return Played(Outcomes.of(variant, final_states, rewards), sum(len(rows) for rows, _ in made))


def _moves(batch: Batch, players: Sequence[Agent], seating: Ints | None) -> Actions:
    if seating is None or len(players) == 1:
        return players[0].act(batch)
    movers = seating[batch.origins, batch.seats % batch.spec.sides]
    actions = np.empty(len(batch), np.int64)
    for index, player in enumerate(players):
        rows = np.flatnonzero(movers == index)
        if len(rows):
            actions[rows] = player.act(batch.subset(rows))
    return actions
