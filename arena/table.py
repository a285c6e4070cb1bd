"""Seating agents at many games, and playing them all to the end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent
from meldzoo.envs import Batch
from meldzoo.envs.state import Ints, States


class Played(NamedTuple):
    last_states: States  # [games]
    rewards: NDArray[np.float32]  # [games, seats]
    steps: int


def play_out(batch: Batch, players: Sequence[Agent], seating: Ints) -> Played:
    """Play each game of a new batch once. `seating` [games, sides] gives each side's index in `players`."""
    variant = batch._variant
    last_states = np.zeros_like(batch._states)
    rewards = np.zeros((len(batch), variant.seats), np.float32)
    steps = 0
    while len(batch):
        movers = seating[batch._ids, batch.seats % variant.sides]
        actions = np.empty(len(batch), np.int64)
        for index, player in enumerate(players):
            rows = np.flatnonzero(movers == index)
            if len(rows):
                actions[rows] = player.act(batch if len(rows) == len(batch) else batch._select(rows))
        paid, done = batch.step(actions)
        steps += len(batch)
        if done.any():
            rows = np.flatnonzero(done)
            last_states.put(batch._ids[rows], batch._finished.take(rows))
            rewards[batch._ids[rows]] = paid[rows]
            batch = batch._select(np.flatnonzero(~done))
    return Played(last_states, rewards, steps)
