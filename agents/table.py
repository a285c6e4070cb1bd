"""Seating agents at many games, and playing them all to the end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.agent import Actions, Agent
from meldzoo.agents.guest import AgentFault
from meldzoo.envs import Batch
from meldzoo.envs.state import Ints, States


class Played(NamedTuple):
    last_states: States  # [games]
    rewards: NDArray[np.float32]  # [games, seats]
    steps: int


def play_out(batch: Batch, players: Sequence[Agent], seating: Ints | None = None) -> Played:
    """Play each game of a new batch once.

    `seating` [games, sides] gives each side's index in `players`. Without it the first player has every seat.
    """
    last_states = np.zeros_like(batch._states)
    rewards = np.zeros((len(batch), batch._variant.seats), np.float32)
    history: list[tuple[Ints, Actions]] = []
    while len(batch):
        try:
            actions = _moves(batch, players, seating)
        except AgentFault as fault:
            fault._actions = [int(made[ids == fault._game][0]) for ids, made in history]
            raise
        history.append((batch._ids, actions))
        paid, done = batch.step(actions)
        if done.any():
            rows = np.flatnonzero(done)
            last_states.put(batch._ids[rows], batch._finished.take(rows))
            rewards[batch._ids[rows]] = paid[rows]
            batch = batch._select(np.flatnonzero(~done))
    return Played(last_states, rewards, sum(len(ids) for ids, _ in history))


def _moves(batch: Batch, players: Sequence[Agent], seating: Ints | None) -> Actions:
    if seating is None or len(players) == 1:
        return players[0].act(batch)
    movers = seating[batch._ids, batch.seats % batch._variant.sides]
    actions = np.empty(len(batch), np.int64)
    for index, player in enumerate(players):
        rows = np.flatnonzero(movers == index)
        if len(rows):
            actions[rows] = player.act(batch._only(rows))
    return actions
