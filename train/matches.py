"""Matches, learned deal by deal, as programs for backgammon and mahjong learn them.

A whole match pays once for hundreds of moves. Here each game is one deal at a sampled score, and pays the change in
match equity. That is divided by the equity that a point is worth at the deal's first score, which changes no best play.
Far from the target the reward is then a single deal's, so one network serves both, and a bot of deals is a good start.
"""

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import MatchEquity
from meldzoo.envs import Batch, Outcomes
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.train.rollout import Floats


class MatchDeals:
    def __init__(self, variant: Variant, options: MatchOptions, single_deals: float) -> None:
        self._variant, self._options, self._single_deals = variant, options, single_deals
        self._equity = MatchEquity(variant.name, **options.model_dump())

    def deal(
        self, starts: NDArray[np.uint64], random: np.random.Generator, *, history: bool, threads: int = 1
    ) -> Batch:
        is_match = random.random(len(starts)) >= self._single_deals
        scores = self._equity.sample_scores(len(starts), random) * is_match[:, None]
        batch = deal_batch(self._variant, self._options, starts, scores, history=history, threads=threads)
        batch.state_array["match"] = is_match
        return batch

    def rewards(self, first: Batch, outcomes: Outcomes) -> Floats:
        """[games, seats], for the games of a batch that began as `first`."""
        equity, scores, variant = self._equity, first.opening_scores(), self._variant
        gains = (equity.after(outcomes) - equity.equities(scores)) / equity.slopes(scores)
        by_seat = gains[:, np.arange(variant.seats) % variant.sides]
        return np.where(first.state_array["match"][:, None], by_seat, outcomes.rewards).astype(np.float32)
