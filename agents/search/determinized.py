"""Determinized search: sample the hidden cards many times, and roll out each of the likeliest moves in those worlds.

All the moves meet the same worlds (common random numbers), and those that fall clearly behind are dropped (racing).
"""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from meldzoo.agents.base import Actions, Agent
from meldzoo.agents.external import AgentFault
from meldzoo.agents.search.endings import solver_for
from meldzoo.common.validation import Settings
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.legal_actions import Indices

GAMES_AT_ONCE = 1024
MOST_ROLLOUTS = 8192  # At one time.
ROUNDS = 4  # The budget is spent in parts, and after each the moves that are clearly behind are dropped.
LEAD = 0.5  # Standard errors by which a move must lead the base agent's to be played.
LAG = 1.0  # Standard errors by which a move must trail the base agent's to be dropped.


class SearchSettings(Settings):
    base: str = Field(default="champion", description="The agent that proposes the moves and plays them out.")
    budget: int = Field(default=128, ge=2 * ROUNDS, le=100_000, description="The most determinizations for one move.")
    moves: int = Field(
        default=4, ge=2, le=1000, description="How many of the base agent's favourite moves are compared."
    )
    depth: int = Field(default=8, ge=1, description="Steps after which a trained base agent's value ends a rollout.")


class Search(Agent):
    """Plays the base agent's move unless another does better. It aims at the deal's margin, even in a match."""

    decks_at_once = 32

    def __init__(self, name: str, base: Agent, settings: SearchSettings, seed: int | None = None) -> None:
        self.base, self.settings, self.history = base, settings, base.history
        self.is_portable = base.is_portable
        super().__init__(name, seed)

    def act(self, batch: Batch) -> Actions:
        actions = np.empty(len(batch), np.int64)
        solver = solver_for(batch.variant)
        exact = solver.solvable(batch.state_array) if solver else np.zeros(len(batch), np.bool_)
        if solver and exact.any():
            endings = batch.subset(np.flatnonzero(exact))
            legal, proposed = endings.legal, self.base.act(endings)
            actions[exact] = solver.solve(endings.state_array, legal.actions, legal.bounds, proposed)[0]
        if not exact.all():
            actions[~exact] = self._compare(batch.subset(np.flatnonzero(~exact)))
        return actions

    def _compare(self, batch: Batch) -> Actions:
        moves, alive = self._favourites(batch)
        try:
            return self._race(batch.copy(match=False, history=self.history), moves, alive)
        except AgentFault as fault:  # Blame the real game that was being searched.
            fault.row = batch.origins[fault.row]
            raise

    def _race(self, batch: Batch, moves: Actions, alive: NDArray[np.bool_]) -> Actions:
        total, squares, count = np.zeros((3, *moves.shape))  # Of each move's result less that of the first.
        lead = error = total
        for _ in range(ROUNDS):
            for rows in self._groups(np.flatnonzero(alive[:, 1:].any(axis=1))):
                for worlds in self._parts(alive[rows].sum()):
                    results = self._results(batch, rows, moves[rows], alive[rows], worlds)
                    gains = (results - results[:, :1]) * alive[rows, :, None]
                    total[rows] += gains.sum(axis=2)
                    squares[rows] += (gains**2).sum(axis=2)
                    count[rows] += worlds * alive[rows]
            lead = total / count.clip(1)
            error = np.sqrt((squares / count.clip(1) - lead**2).clip(0) / (count - 1).clip(1))
            alive[:, 1:] &= (lead + LAG * error > 0)[:, 1:]
        best: Actions = moves[np.arange(len(moves)), np.where(alive, lead - LEAD * error, -np.inf).argmax(axis=1)]
        return best

    def _favourites(self, batch: Batch) -> tuple[Actions, NDArray[np.bool_]]:
        """[games, moves]: the base agent's best scored actions in order, and which of those places a game can fill."""
        legal = batch.legal
        places = np.arange(min(self.settings.moves, legal.counts.max()))
        scores = self.base.scores(batch)
        order = np.lexsort((self._random.random(len(scores)), -scores, legal.rows))
        picks = order[legal.starts[:, None] + np.minimum(places, legal.counts[:, None] - 1)]
        hopeful = scores[picks[:, :1]] - scores[picks] < self.base.prune_margin
        return legal.actions[picks], hopeful & (places < legal.counts[:, None])

    def _groups(self, rows: Indices) -> list[Indices]:
        size = max(1, GAMES_AT_ONCE * ROUNDS // (self.settings.budget * 3))
        return [rows[first : first + size] for first in range(0, len(rows), size)]

    def _parts(self, moves: int) -> list[int]:
        """A round's worlds, split so that trying so many `moves` in them takes bounded memory."""
        worlds, size = self.settings.budget // ROUNDS, max(1, MOST_ROLLOUTS // moves)
        return [min(size, worlds - first) for first in range(0, worlds, size)]

    def _results(
        self, batch: Batch, rows: Indices, moves: Actions, alive: NDArray[np.bool_], count: int
    ) -> NDArray[np.float32]:
        """[rows, moves, worlds]: the mover's reward. All the moves of a game are tried in the same worlds."""
        worlds = batch.take(rows.repeat(count)).resample(self._fresh_seed())
        game, move = np.nonzero(alive)
        trials = worlds.take((game[:, None] * count + np.arange(count)).ravel())
        results = np.zeros((*moves.shape, count), np.float32)
        results[game, move] = self._roll_out(trials, moves[game, move].repeat(count)).reshape(-1, count)
        return results

    def _roll_out(self, trials: Batch, actions: Actions) -> NDArray[np.float32]:
        """The mover's reward in each game, or its value at the mover's first decision beyond the depth."""
        seats, rewards, steps = trials.seats.copy(), np.zeros(len(trials), np.float32), 0
        going = np.arange(len(trials))
        while len(trials):
            paid, done = trials.step(actions)
            rewards[going[done]] = paid[done, seats[going[done]]]
            trials, going, steps = trials.subset(np.flatnonzero(~done)), going[~done], steps + 1
            if not len(trials):
                break
            _, values, actions = self.base.evaluate(trials)
            if values is not None and steps >= self.settings.depth:
                valued = (trials.seats == seats[going]) & (trials.legal.counts > 1)
                rewards[going[valued]] = values[valued]
                trials, going, actions = trials.subset(np.flatnonzero(~valued)), going[~valued], actions[~valued]
        return rewards

    def check(self, variant: Variant, options: MatchOptions) -> None:
        self.base.check(variant, options)

    def clone(self) -> Self:
        return type(self)(self.name, self.base.clone(), self.settings, 0)

    def reseed(self, seed: int) -> None:
        super().reseed(seed)
        self.base.reseed(self._fresh_seed())
