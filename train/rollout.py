"""A rollout: the decisions that the learner made in some games, and the rewards that followed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray

from meldzoo.agents import Agent
from meldzoo.agents.base import Actions
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.reading import read_hidden
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.advantages import LAST, estimate_advantages
from meldzoo.train.buffer import RolloutBuffer
from meldzoo.train.runtime.stopwatch import Stopwatch

Floats = NDArray[np.float32]
Explore = Callable[[Floats, LegalActions, np.random.Generator], Indices]
Potentials = Callable[[Batch], Floats]


@dataclass(frozen=True)
class Rollout:
    """The learner's decisions in the order made. A move with no alternative is no decision, and is left out."""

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
    buffer: RolloutBuffer
    """What the network was shown. The next rollout overwrites it."""
    places: Indices | None = None
    """[choices]: where they lie in the buffer, if some have been pruned."""

    def __len__(self) -> int:
        return len(self.chosen)

    def pruned(self, least: float, best: int = 1) -> Self:
        """Without the choices whose softmax was under `least`, unless they were played or among so many `best`."""
        legal, played = self.legal, self.legal.starts + self.chosen
        is_kept, rest = legal.softmax(self.scores) >= least, self.scores.copy()
        is_kept[played] = True
        for _ in range(best):
            is_kept[next_best := legal.starts + legal.best(rest)] = True
            rest[next_best] = np.finfo(rest.dtype).min
        kept, before = np.flatnonzero(is_kept), np.concatenate([[0], np.cumsum(is_kept)])
        return replace(
            self,
            legal=LegalActions(legal.actions[kept], before[legal.bounds]),
            chosen=before[played] - before[legal.starts],
            scores=self.scores[kept],
            places=kept if self.places is None else self.places[kept],
        )

    def advantages(self, *, gamma: float = 1, gae_lambda: float = 1) -> Floats:
        """Generalized advantage estimation (GAE), along each seat's own decisions. Add `values` to get the returns."""
        advantages = np.empty_like(self.rewards)
        estimate_advantages(self.rewards, self.values, self.successors, float(gamma), float(gae_lambda), advantages)
        return advantages


class _Step(NamedTuple):
    actions: Indices
    counts: Indices
    chosen: Indices
    scores: Floats
    values: Floats
    players: Indices  # A number for each seat of each game.
    potentials: Floats


class RolloutCollector(Agent):
    """Plays as the algorithm explores, and stores each decision in the rollout buffers."""

    def __init__(
        self, model: Model, explore: Explore, dtype: torch.dtype, stopwatch: Stopwatch, potentials: Potentials
    ) -> None:
        super().__init__("learner", 0)
        self._model, self._explore, self._potentials, self.history = model, explore, potentials, bool(model.history)
        self._buffer, self._stopwatch = RolloutBuffer(dtype, model.device), stopwatch
        self._steps: list[_Step] = []

    def reset(self, seed: int) -> None:
        self.reseed(seed)
        self._steps.clear()
        self._buffer.clear()

    @torch.no_grad()
    def act(self, batch: Batch) -> Actions:
        actions, model = batch.legal.actions[batch.legal.starts], self._model
        rows = np.flatnonzero(batch.legal.counts > 1)
        if len(rows):
            with self._stopwatch("inputs"):
                deciding = batch.subset(rows)
                hidden = read_hidden(deciding) if model.reads_hidden else None
                inputs, hidden, legal = self._buffer.append(model.read(deciding), hidden, deciding.legal)
            with self._stopwatch("acting"):
                output = model.run(inputs, legal)
                scores, values = output.scores.cpu().numpy(), model.critic(inputs, legal, output, hidden).cpu().numpy()
                chosen = _checked_places(self._explore(scores, legal, self._random), legal)
            actions[rows] = legal.actions[legal.starts + chosen]
            players = deciding.origins * batch.spec.seats + deciding.seats
            potentials = self._potentials(deciding)
            self._steps.append(_Step(legal.actions, legal.counts, chosen, scores, values, players, potentials))
        return actions

    def rollout(self, final_rewards: Floats) -> Rollout:
        """All that it remembers, given each game's `final_rewards` [games, seats].

        Shaping is potential-based, with the side's lead as the potential: a decision gets the change in that lead,
        and the last one gets the rest. The return from any position moves by a constant, so the best play is the same.
        """
        if not self._steps:
            raise BadInput("the games of an update ended before the learner had a choice: raise deals, or the target")
        steps = _Step(*map(np.concatenate, zip(*self._steps, strict=True)))
        order = np.argsort(steps.players, kind="stable")
        goes_on = steps.players[order[1:]] == steps.players[order[:-1]]
        successors = np.full(len(order), LAST)
        successors[order[:-1][goes_on]] = order[1:][goes_on]
        turns, places = np.empty_like(order), np.arange(len(order))
        turns[order] = places - np.maximum.accumulate(np.where(np.r_[False, goes_on], 0, places))
        final = final_rewards.reshape(-1)[steps.players]
        return Rollout(
            legal=LegalActions.with_counts(steps.actions, steps.counts),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            turns=turns,
            rewards=np.where(successors == LAST, final, steps.potentials[successors]) - steps.potentials,
            buffer=self._buffer,
        )


def _checked_places(given: Indices, legal: LegalActions) -> Indices:
    places = np.asarray(given)
    if (
        places.shape != legal.counts.shape
        or places.dtype.kind not in "iu"
        or ((places < 0) | (places >= legal.counts)).any()
    ):
        raise BadInput("explore must give each position the place of an action among its own choices, counted from 0")
    return places.astype(np.int64, copy=False)
