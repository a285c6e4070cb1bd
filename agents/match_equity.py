"""Match equity: what each side may expect of a match, from the scores between two deals.

The scores walk at random toward the target, by the mean and the spread of a deal between heuristic players. A lead thus
counts for more as fewer deals are left.
"""

from functools import lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.self_play import final_scores, mixed_deals, single_deals
from meldzoo.envs import Batch, Outcomes, RuleMix, spec
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant

Floats = NDArray[np.float64]

SAMPLE_DEALS, MIXED_SAMPLE_DEALS = 512, 2048
LEAST_SPREAD = 0.25  # Of a deal under one set of a mix, as a share of that over the whole mix.
PROBIT_TO_LOGIT = 1.7
OVERSHOOT = 0.5  # Deals by which a match outlasts the moment at which its leader reaches the target.
LEAST_SLOPE = 0.25  # As a share of the slope at level scores.


class MatchEquity:
    """The reward that each side can expect from a match, given the score. It is 1 for a sure win.

    It is made for a `variant` and its rule `options`. Its methods take and give arrays of [n, sides].
    """

    def __init__(self, variant: str, **options: Any) -> None:
        self._variant = spec(variant)
        rules = self._variant.options(options)
        # Each is one number, or under a mix of rules [n, 1].
        self._target: Any = rules.target
        self._mean, self._spread = _typical_deal(self._variant, rules.model_dump_json())

    @classmethod
    def of(cls, batch: Batch) -> Self:
        """The match equity under a batch's variant and rule options."""
        return cls(batch.variant, **batch.options)

    @classmethod
    def under(cls, mix: RuleMix, sets: Indices | None) -> Self:
        """For `n` games, each under its own of the mix's `sets`. Its methods then take a row for each of them."""
        equity = cls(mix.variant.name, **mix.usual.model_dump())
        if mix and sets is not None:
            equity._target, equity._mean, equity._spread = _typical_deals(mix)[:, sets, None]
        return equity

    def chances(self, scores: ArrayLike) -> Floats:
        """[n, sides]: that each side wins, from `scores` [n, sides] that have not decided the match."""
        logits = self._logits(scores)
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)

    def equities(self, scores: ArrayLike) -> Floats:
        """[n, sides]: the rewards that those chances are worth."""
        sides = self._variant.sides
        return (self.chances(scores) * sides - 1) / (sides - 1)

    def after(self, outcomes: Outcomes) -> Floats:
        """[n, sides], for matches that were won, or cut off after a deal."""
        sides = self._variant.sides
        is_decided = outcomes.won.any(axis=1, keepdims=True)
        return np.where(is_decided, outcomes.rewards[:, :sides], self.equities(outcomes.scores[:, :sides]))

    def slopes(self, scores: ArrayLike) -> Floats:
        """[n, sides]: the equity that each side gains by a margin that pays 1 in a single deal."""
        sides, chances = self._variant.sides, self.chances(scores)
        at_stake = np.maximum(chances * (1 - chances), LEAST_SLOPE * (sides - 1) / sides**2)
        return at_stake * self._steepness(scores) * self._variant.points_per_reward * sides / (sides - 1)

    def sample_scores(self, n: int, random: np.random.Generator) -> NDArray[np.int64]:
        """[n, sides]: scores at which a deal of a match might begin."""
        played = np.floor(random.random((n, 1)) * (self._target / self._mean + OVERSHOOT))
        walked = played * self._mean + np.sqrt(played / 2) * self._spread * random.normal(size=(n, self._variant.sides))
        return (self._target - 1 - np.abs(self._target - 1 - walked)).astype(np.int64)

    def _logits(self, scores: ArrayLike) -> Floats:
        return np.asarray(scores) * self._steepness(scores)

    def _steepness(self, scores: ArrayLike) -> Floats:
        """[n, 1]: the log-odds that a point of lead is worth."""
        deals_left = OVERSHOOT + (self._target - np.max(scores, axis=-1, keepdims=True)).clip(0) / self._mean
        return PROBIT_TO_LOGIT / (self._spread * np.sqrt(deals_left))


@lru_cache
def _typical_deal(variant: Variant, rules: str) -> tuple[Any, Any]:
    """A side's mean score, and the standard deviation of its lead over one other side."""
    options: MatchOptions = variant.definition.options.model_validate_json(rules)
    scores = final_scores(Heuristic("heuristic", 0), single_deals(variant, options, SAMPLE_DEALS))
    spread = max(1.0, float((scores - np.roll(scores, 1, axis=1)).std()))
    # Even where the sides lose points on average, the leader's score grows by chance.
    return max(float(scores.mean()), spread / 4), spread


@lru_cache(maxsize=4)
def _typical_deals(mix: RuleMix) -> Floats:
    """[3, sets]: the target, and `_typical_deal`. The sets are too many to play, so each value adds an effect."""
    batch = mixed_deals(mix, MIXED_SAMPLE_DEALS)
    sampled, scores = mix.indicators[batch.rule_sets], final_scores(Heuristic("heuristic", 0), batch)
    leads = scores - np.roll(scores, 1, axis=1)
    # The size of a lead is steadier than its square, which a rare huge meld would swamp.
    sizes, spread = np.abs(leads).mean(axis=1), max(1.0, float(leads.std()))
    effects = np.linalg.lstsq(sampled, np.c_[scores.mean(axis=1), sizes / max(1.0, sizes.mean())], rcond=1e-6)[0]
    means, spreads = (mix.indicators @ effects).T
    spreads = spread * spreads.clip(LEAST_SPREAD)
    return np.array([[each.target for each in mix.sets], np.maximum(means, spreads / 4), spreads])
