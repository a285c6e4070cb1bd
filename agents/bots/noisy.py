"""A bot that does not always make its best move: at a level of strength, or by sampling at a temperature."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from meldzoo.agents.base import Actions, Agent, Evaluation, Scores
from meldzoo.agents.bots.champion import Champion
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import Settings
from meldzoo.envs import Batch
from meldzoo.envs.core.variant import Variant


class Level(NamedTuple):
    temperature: float
    margin: float
    """It never makes a move whose logit is further than this behind the best."""
    caution: float = 0.0
    """It takes so much off the logit of each bid, since it cannot make all that its bot could."""


LEVELS = {
    1: Level(12.0, 30.0, 6.0),
    2: Level(7.5, 20.0, 4.5),
    3: Level(4.5, 13.0, 3.0),
    4: Level(2.5, 8.0, 1.5),
    5: Level(0.0, 0.0),
}
# A level that bids with caution has only this share of its temperature and margin, or it could make no partner's bid.
MILDER = {"auction-pinochle-4p": 0.7, "double-deck-pinochle-4p": 0.3}
BOLD_RELEASES = ("0.1", "0.2", "0.3")  # The levels of their champions have no caution, and err freely in the exchange.
CLOSE_CALL = 1.0  # The margin for any move but playing a card. One bad bid would cost more than many bad cards.
LOGITS_A_REWARD = 25.0  # For a bot whose scores are action values.
NEVER = -1e30


class Noise(Settings):
    level: int | None = Field(default=None, ge=min(LEVELS), le=max(LEVELS))
    temperature: float | None = Field(default=None, ge=0, le=1e6)

    @model_validator(mode="after")
    def _only_one(self) -> Self:
        if (self.level is None) == (self.temperature is None):
            raise BadInput("a bot takes either a level or a temperature")
        return self


class NoisyPolicy(Agent):
    """At a level it errs as a person does: most often between moves that are close, and never absurdly.

    At a temperature it samples the softmax of all its scores, divided by that. At level 5, or at 0, it is greedy.
    """

    def __init__(self, name: str, base: Agent, noise: Noise, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self.inner_agents = (base,)
        self.history, self.is_portable = base.history, base.is_portable
        self.prune_margin, self.trained_with, self.bidding = base.prune_margin, base.trained_with, base.bidding
        self._has_level = noise.level is not None
        self._level = LEVELS[noise.level] if noise.level else Level(noise.temperature or 0.0, np.inf)
        if isinstance(base, Champion) and base.release in BOLD_RELEASES:
            self.drop_caution()
        self.is_deterministic = not self._level.temperature

    @property
    def base(self) -> Agent:
        return self.inner_agents[0]

    def drop_caution(self) -> None:
        """From now on, play as a level of release 0.3 did."""
        self._level = self._level._replace(caution=0.0)

    def act(self, batch: Batch) -> Actions:
        is_the_bot = self.is_deterministic and self.base.is_deterministic
        return self.base.act(batch) if is_the_bot else self.evaluate(batch).actions

    def evaluate(self, batch: Batch) -> Evaluation:
        """It has no values, since the bot's are those of its best play."""
        if not self._level.temperature:
            seen = self.base.evaluate(batch)
            return (
                seen
                if self.base.is_deterministic
                else seen._replace(actions=batch.legal.best_actions(seen.probabilities))
            )
        legal, logits = batch.legal, self._logits(batch)
        return Evaluation(legal.softmax(logits), None, legal.actions[legal.starts + legal.sample(logits, self._random)])

    def policy(self, batch: Batch) -> NDArray[np.float64] | None:
        return batch.legal.softmax(self._logits(batch)) if self._level.temperature else super().policy(batch)

    def scores(self, batch: Batch) -> Scores:
        return self.base.scores(batch)

    def _decided_by(self, variant: Variant) -> list[Any]:
        temperature, margin, caution = self._level_in(variant)
        return [
            "noisy",
            temperature,
            margin,
            *[CLOSE_CALL, LOGITS_A_REWARD] * self._has_level,
            *[caution] * bool(caution),
        ]

    def _level_in(self, variant: Variant) -> Level:
        temperature, margin, caution = self._level
        share = MILDER.get(variant.name, 1) if caution else 1
        return Level(share * temperature, share * margin, caution if variant.definition.first_bid else 0.0)

    def _logits(self, batch: Batch) -> NDArray[np.float64]:
        legal, scores, level = batch.legal, self.base.scores(batch).astype(np.float64), self._level_in(batch.spec)
        in_logits = LOGITS_A_REWARD if self._has_level and np.isinf(self.base.prune_margin) else 1
        scores[legal.actions >= (batch.spec.definition.first_bid or np.inf)] -= level.caution / in_logits
        best = (legal.starts + legal.best(scores))[legal.rows]
        behind = (scores[best] - scores) * in_logits
        if self._has_level:
            behind[behind > _margins(level, batch, legal.actions[best])] = np.inf
        return np.maximum(-behind / level.temperature, NEVER)


def _margins(level: Level, batch: Batch, best_actions: Actions) -> NDArray[np.float64]:
    """[choices]. By mistake it makes no bid but the lowest that is open."""
    actions, definition = batch.legal.actions, batch.spec.definition
    margins = np.full(len(actions), level.margin)
    first_careful = definition.first_of_exchange if level.caution else definition.first_of_contract
    if definition.first_bid is not None and first_careful is not None:
        margins[np.maximum(actions, best_actions) >= first_careful] = CLOSE_CALL
        is_bid = actions >= definition.first_bid
        margins[1:][is_bid[1:] & is_bid[:-1]] = 0
    return margins
