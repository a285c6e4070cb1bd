"""A rollout: the decisions that the learner made in some games, and the rewards that followed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.buffer import RolloutBuffer
from meldzoo.train.replay import Games
from meldzoo.train.rollout_loops import estimate_advantages, keep_likely

Floats = NDArray[np.float32]


@dataclass(frozen=True)
class Rollout:
    """The learner's decisions in the order made. A move with no alternative is no decision, and is left out.

    An algorithm may keep it: later updates leave it as it is. But only a `Learner.buffer` is checkpointed.
    """

    legal: LegalActions
    """The choices of every decision."""
    chosen: Indices
    """[decisions]: the place of the action among the decision's own choices."""
    scores: Floats
    """[choices], as the network gave them."""
    values: Floats
    """[decisions], likewise."""
    successors: Indices
    """[decisions]: the same seat's next decision in that game, or -1."""
    turns: Indices
    """[decisions]: how many decisions the same seat had made before it in that game."""
    rewards: Floats
    """[decisions]: what the seat gained from this decision to its next, whoever moved."""
    games: Indices
    """[decisions]: the number of its game."""
    seats: Indices
    """[decisions]"""
    actors: Indices
    """[decisions]: who made it, as a place in the algorithm's `lineup`."""
    buffer: RolloutBuffer
    """What the network was shown."""
    places: Indices | None = None
    """[choices]: where they lie in the buffer, if some have been pruned."""
    played: Callable[[], Games] | None = None
    """Gives what a replay buffer keeps of its games, if they can be dealt again."""

    def __len__(self) -> int:
        return len(self.chosen)

    def with_rewards(self, rewards: Floats) -> Self:
        """The same decisions with other `rewards`, for `advantages`."""
        return replace(self, rewards=self._for_each(rewards, "rewards"))

    def with_values(self, values: Floats) -> Self:
        """The same decisions with other `values`, for `advantages`."""
        return replace(self, values=self._for_each(values, "values"))

    def _for_each(self, numbers: Floats, what: str) -> Floats:
        if np.shape(numbers) != (len(self),):
            raise BadInput(f"{len(self)} decisions need as many {what}, and not the shape {np.shape(numbers)}")
        return np.ascontiguousarray(numbers, np.float32)

    def pruned(self, least: float, best: int = 1) -> Self:
        """Without the choices whose softmax was under `least`, unless they were played or among so many `best`."""
        legal, scores = self.legal, np.ascontiguousarray(self.scores, np.float32)
        kept, bounds, chosen = np.empty_like(legal.actions), np.empty_like(legal.bounds), np.empty_like(self.chosen)
        keep_likely(scores, legal.bounds, self.chosen, max(0.0, float(least)), int(best), kept, bounds, chosen)
        kept = kept[: bounds[-1]]
        return replace(
            self,
            legal=LegalActions(legal.actions[kept], bounds),
            chosen=chosen,
            scores=self.scores[kept],
            places=kept if self.places is None else self.places[kept],
        )

    def advantages(self, *, gamma: float = 1, gae_lambda: float = 1) -> Floats:
        """Generalized advantage estimation (GAE), along each seat's own decisions. Add `values` to get the returns."""
        advantages = np.empty_like(self.rewards)
        estimate_advantages(self.rewards, self.values, self.successors, float(gamma), float(gae_lambda), advantages)
        return advantages
