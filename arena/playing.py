"""Seating agents at many games, and playing them all to the end."""

from collections import deque
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import load
from meldzoo.agents.base import NO_ACTION, Actions, Agent, Answer
from meldzoo.agents.faults import AgentFault
from meldzoo.envs import Batch, Outcomes
from meldzoo.envs.core.state import Ints

Watcher = Callable[[Batch, Actions], None]


class Played(NamedTuple):
    outcomes: Outcomes
    steps: int
    made: Sequence[tuple[Ints, Actions]] = ()
    """For each step of the batch, the games' `origins` and their actions."""

    def actions_by_game(self) -> list[Actions]:
        rows, actions = map(np.concatenate, zip(*self.made, strict=True))
        return np.split(actions[rows.argsort(kind="stable")], np.bincount(rows).cumsum()[:-1])


class Supervised(Agent):
    """Plays as another agent, whose time and answers it keeps, and shows each move to the `watchers`."""

    def __init__(self, agent: Agent, games: int, stand_in: Agent | None, watchers: Sequence[Watcher]) -> None:
        """The `stand_in` makes the moves that the agent fails to. Without one, a fault is raised."""
        super().__init__(agent.name, 0)
        self._agent, self._stand_in, self._watchers = agent, stand_in, watchers
        self.moves, self.seconds, self.faults, self.first_fault = 0, 0.0, np.zeros(games, np.int64), ""
        self.answers: list[Answer] = []

    def act(self, batch: Batch) -> Actions:
        began = perf_counter()
        with self._agent.keeping_answers(self.answers):
            actions, faults = self._agent.attempt(batch) if self._stand_in else (self._agent.act(batch), [])
        self.seconds += perf_counter() - began
        self.moves += len(batch)
        if faults and self._stand_in:
            rows = np.flatnonzero(actions == NO_ACTION)
            actions[rows] = self._stand_in.act(batch.subset(rows))
            self.faults[batch.origins[rows]] += 1
            self.first_fault = self.first_fault or str(faults[0])
        for watch in self._watchers:
            watch(batch, actions)
        return actions


def play_out(batch: Batch, agent: Any) -> NDArray[np.float32]:
    """[n, seats]: the rewards of each game, played to its end with the agent in every seat. The batch is unchanged."""
    player = load(agent)
    return play_games(batch.copy(history=player.history), [player]).outcomes.rewards


def play_games(
    batch: Batch, players: Sequence[Agent], seating: Ints | None = None, *, lanes: int = 1, in_order: bool = True
) -> Played:
    """Play each game of a new batch once, and use the batch up.

    `seating` [games, sides] gives each side's index in `players`. Without it the first player has every seat.

    The games are split into so many `lanes`, which take turns: while an agent on a GPU decides in one, the CPU steps
    the next. Without `in_order` the games may change rows, which spares copying them as others end.
    """
    variant, final_states = batch.spec, np.empty(len(batch), batch.state_array.dtype)
    rewards = np.zeros((len(batch), variant.seats), np.float32)
    made: list[tuple[Ints, Actions]] = []
    parts = [batch.subset(rows) for rows in np.array_split(np.arange(len(batch)), lanes) if len(rows)]
    try:
        asked = deque((games, _start_moves(games, players, seating)) for games in parts)
        while asked:
            games, moves = asked.popleft()
            made.append((games.origins, actions := moves()))
            paid, done = games.step(actions)
            if len(rows := np.flatnonzero(done)):
                final_states.put(games.origins[rows], games.final_states.take(rows))
                rewards[games.origins[rows]] = paid[rows]
                games = games.take(np.flatnonzero(~done)) if in_order else games.without(done)
            if len(games):
                asked.append((games, _start_moves(games, players, seating)))
    except AgentFault as fault:
        fault.actions = [int(action) for rows, actions in made for action in actions[rows == fault.row]]
        raise
    return Played(Outcomes.of(variant, final_states, rewards), sum(len(rows) for rows, _ in made), made)


def _start_moves(batch: Batch, players: Sequence[Agent], seating: Ints | None) -> Callable[[], Actions]:
    if seating is None or len(players) == 1:
        return players[0].start_acting(batch, np.arange(len(batch)))
    movers = seating[batch.origins, batch.seats % batch.spec.sides]
    turns = [(np.flatnonzero(movers == index), player) for index, player in enumerate(players)]
    started = [(rows, player.start_acting(batch, rows)) for rows, player in turns if len(rows)]

    def moves() -> Actions:
        actions = np.empty(len(batch), np.int64)
        for rows, finish in started:
            actions[rows] = finish()
        return actions

    return moves
