"""Matches, learned deal by deal, as programs for backgammon and mahjong learn them.

A whole match pays once for hundreds of moves. Here each game is one deal at a sampled score, and pays the change in
match equity. That is divided by the equity that a point is worth at the deal's first score, which changes no best play.
Far from the target the reward is then a single deal's, so one network serves both, and a bot of deals is a good start.
"""

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import MatchEquity
from meldzoo.envs import Batch, Outcomes, RuleMix
from meldzoo.envs.batches.making import deal_mixed
from meldzoo.train.rollout import Floats


class MatchDeals:
    def __init__(self, mix: RuleMix, single_deals: float) -> None:
        self._mix, self._single_deals = mix, single_deals
        MatchEquity.under(mix, np.zeros(1, np.int64))  # It plays its sample now, and not in the first update's time.

    def deal(
        self, starts: NDArray[np.uint64], random: np.random.Generator, *, history: bool, threads: int = 1
    ) -> Batch:
        is_match, sets = random.random(len(starts)) >= self._single_deals, self._mix.draw(len(starts), random)
        scores = MatchEquity.under(self._mix, sets).sample_scores(len(starts), random) * is_match[:, None]
        batch = deal_mixed(self._mix, sets, starts, scores, history=history, threads=threads)
        batch.state_array["match"] = is_match
        return batch

    def rewards(self, first: Batch, outcomes: Outcomes) -> Floats:
        """[games, seats], for the games of a batch that began as `first`."""
        equity, scores, variant = MatchEquity.under(self._mix, first.rule_sets), first.opening_scores(), first.spec
        gains = (equity.after(outcomes) - equity.equities(scores)) / equity.slopes(scores)
        by_seat = gains[:, np.arange(variant.seats) % variant.sides]
        return np.where(first.state_array["match"][:, None], by_seat, outcomes.rewards).astype(np.float32)
