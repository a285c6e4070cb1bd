"""Luck-adjusted margins, by the performance difference lemma.

An agent's expected margin against a baseline is the sum, over its decisions, of what its move gains over the
baseline's move when the baseline plays on in every seat. That is 0 wherever the two agree. Elsewhere both moves are
rolled out from the true hands, over the same shuffles of the stock. No player has seen the stock's order, so every
shuffle is as likely as the true one: the sum is unbiased, and most of the luck of the draws is averaged out.
"""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Actions, Agent
from meldzoo.arena.playing import play_games
from meldzoo.envs import Batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import has_stock

SHUFFLES = 96
ROLLOUTS_AT_ONCE = 2048


def why_not_adjustable(variant: Variant, options: MatchOptions) -> str | None:
    if options.match:
        return "Luck-adjusted margins are for single deals, so these matches have none."
    if not has_stock(variant):
        return f"{variant.name} has no stock, so there is no luck of the draw to take out of its margins."
    return None


def margins_of(scores: NDArray[np.int64], is_own: NDArray[np.bool_]) -> NDArray[np.float64]:
    """[games]: the mean points of an agent's sides, less those of the other sides. Both arrays are [games, sides]."""
    return scores.mean(axis=1, where=is_own) - scores.mean(axis=1, where=~is_own)


class LuckAdjuster:
    """Watches one agent's moves. Over a deck's lineups, the mean of its `gains` [games] is its adjusted margin."""

    def __init__(self, baseline: Agent, is_own: NDArray[np.bool_], seed: int) -> None:
        """`is_own` [games, sides] says where the watched agent sits."""
        self._baseline, self._is_own, self._random = baseline, is_own, np.random.default_rng(seed)
        self.gains = np.zeros(len(is_own))

    def watch(self, batch: Batch, actions: Actions) -> None:
        usual = self._baseline.act(batch)
        if len(differing := np.flatnonzero(actions != usual)):
            for rows in np.array_split(differing, ceil(2 * SHUFFLES * len(differing) / ROLLOUTS_AT_ONCE)):
                self.gains[batch.origins[rows]] += self._gains(batch.take(rows), np.stack([actions[rows], usual[rows]]))

    def _gains(self, games: Batch, moves: Actions) -> NDArray[np.float64]:
        worlds = games.copy(history=self._baseline.history).take(np.arange(len(games)).repeat(SHUFFLES))
        worlds = worlds.shuffle_stocks(int(self._random.integers(2**52)))
        trials, sides = worlds.take(np.tile(np.arange(len(worlds)), 2)).copy(), games.spec.sides
        rewards, done = trials.step(moves.repeat(SHUFFLES))
        scores = np.empty((len(trials), games.spec.seats), np.int64)
        scores[done] = trials.outcomes(rewards, done).scores
        if not done.all():
            scores[~done] = play_games(trials.take(np.flatnonzero(~done)).copy(), [self._baseline]).outcomes.scores
        is_own = np.tile(self._is_own[games.origins].repeat(SHUFFLES, axis=0), (2, 1))
        made, usual = margins_of(scores[:, :sides], is_own).reshape(2, len(games), SHUFFLES).mean(axis=2)
        return made - usual
