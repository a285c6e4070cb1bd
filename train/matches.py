"""Matches, learned deal by deal, as programs for backgammon and mahjong learn them.

A whole match pays once for hundreds of moves. Here each game is one deal at a sampled score, and pays the change in
match equity. That is divided by the equity that a point is worth at the deal's first score, which changes no best play.
Far from the target the reward is then a single deal's, so one network serves both, and a bot of deals is a good start.
"""

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import MatchEquity
from meldzoo.envs import Batch, Outcomes, RuleMix
from meldzoo.envs.core.state import Indices
from meldzoo.train.rollout import Floats


class MatchDeals:
    def __init__(self, mix: RuleMix, single_deals: float) -> None:
        self._mix, self._single_deals = mix, single_deals
        MatchEquity.under(mix, np.zeros(1, np.int64))  # It plays its sample now, and not in the first update's time.

    def draw(self, games: int, random: np.random.Generator) -> tuple[Indices | None, Indices, NDArray[np.bool_]]:
        """Each game's place in the mix's sets, the scores at which it begins, and whether it is the deal of a match."""
        is_match, sets = random.random(games) >= self._single_deals, self._mix.draw(games, random)
        return sets, MatchEquity.under(self._mix, sets).sample_scores(games, random) * is_match[:, None], is_match

    def rewards(self, first: Batch, outcomes: Outcomes) -> Floats:
        """[games, seats], for the games of a batch that began as `first`."""
        equity, scores, variant = MatchEquity.under(self._mix, first.rule_sets), first.opening_scores(), first.spec
        gains = (equity.after(outcomes) - equity.equities(scores)) / equity.slopes(scores)
        by_seat = gains[:, np.arange(variant.seats) % variant.sides]
        return np.where(first.state_array["match"][:, None], by_seat, outcomes.rewards).astype(np.float32)
