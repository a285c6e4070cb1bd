"""The agent that makes the learner's moves, and collects them into a rollout."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from meldzoo.agents import Agent
from meldzoo.agents.base import Actions
from meldzoo.agents.networks.compiled import CompiledModel
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.reading import read_hidden
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Decisions
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.buffer import RolloutBuffer
from meldzoo.train.rollout import Floats, Rollout
from meldzoo.train.rollout_loops import LAST, link_decisions
from meldzoo.train.runtime.stopwatch import Stopwatch
from meldzoo.train.runtime.transfer import DeviceTransfer

Explore = Callable[[Floats, LegalActions, np.random.Generator], Indices]
Potentials = Callable[[Batch], Floats]


class _Step(NamedTuple):
    chosen: Indices
    scores: Floats
    values: Floats
    players: Indices  # A number for each seat of each game.
    potentials: Floats


class RolloutCollector(Agent):
    """Plays as the algorithm explores, and stores each decision in the rollout buffer."""

    def __init__(
        self, model: Model, explore: Explore, dtype: torch.dtype, stopwatch: Stopwatch, potentials: Potentials
    ) -> None:
        super().__init__("learner", 0)
        self._model, self._explore, self._potentials, self.history = model, explore, potentials, bool(model.history)
        self._transfer, self._stopwatch = DeviceTransfer(model.device), stopwatch
        self._buffer = RolloutBuffer(dtype, self._transfer, may_pad=model.takes_spare_rows)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.reseed(seed)
        self._reader, self._scorer = self._model.reader(), self._model.for_play()
        self._steps: list[_Step] = []
        self._choices: list[LegalActions] = []
        self._buffer.clear()

    def act(self, batch: Batch) -> Actions:
        return self.start_acting(batch, np.arange(len(batch)))()

    @torch.no_grad()
    def start_acting(self, batch: Batch, rows: Indices) -> Callable[[], Actions]:
        """It returns while the device computes. What it has started must be finished in the same order."""
        every = batch.legal
        actions, has_choice = every.actions[every.starts[rows]], np.flatnonzero(every.counts[rows] > 1)
        if not len(has_choice):
            return lambda: actions
        decisions = self._model.decisions(batch, rows := rows[has_choice])
        legal, scorer = decisions.legal, self._scorer
        fetched = (
            self._score_compiled(decisions, scorer) if isinstance(scorer, CompiledModel) else self._score(decisions)
        )
        players, potentials = (batch.origins * batch.spec.seats + batch.seats)[rows], self._potentials(batch)[rows]

        def finish() -> Actions:
            with self._stopwatch("acting"), torch.no_grad():
                scores, values = fetched()
                chosen = _checked_places(self._explore(scores, legal, self._random), legal)
            actions[has_choice] = legal.actions[legal.starts + chosen]
            self._choices.append(legal)
            self._steps.append(_Step(chosen, scores, values, players, potentials))
            return actions

        return finish

    def _score(self, decisions: Decisions) -> Callable[[], Sequence[Floats]]:
        """Store the decisions and start the network on them. The function that is returned gives scores and values."""
        model = self._model
        with self._stopwatch("inputs"):
            hidden = read_hidden(decisions.batch, decisions.rows) if model.reads_hidden else None
            shown = self._buffer.append(self._reader.read(decisions, self._buffer.room), hidden, decisions.legal)
            inputs, hidden, legal = shown.trimmed() if hidden else shown
        with self._stopwatch("acting"):
            output = model.run(shown.inputs, legal)
            return self._transfer.fetch(output.scores, model.critic(inputs, legal, output, hidden))

    def _score_compiled(self, decisions: Decisions, model: CompiledModel) -> Callable[[], Sequence[Floats]]:
        """`_score`. Each part is scored while its inputs are in the cache, so the two are timed together."""
        scores, values = np.empty(len(decisions.legal.actions), np.float32), np.empty(len(decisions), np.float32)
        with self._stopwatch("inputs"):
            inputs = self._reader.read(
                decisions, self._buffer.room, lambda part, raw: model.run(raw, scores, values[part])
            )
            self._buffer.keep(inputs, None)
        return lambda: (scores, values)

    def rollout(self, final_rewards: Floats) -> Rollout:
        """All that it remembers, given each game's `final_rewards` [games, seats].

        Shaping is potential-based, with the side's lead as the potential: a decision gets the change in that lead,
        and the last one gets the rest. The return from any position moves by a constant, so the best play is the same.
        """
        if not self._steps:
            raise BadInput("the games of an update ended before the learner had a choice: raise deals, or the target")
        steps = _Step(*map(np.concatenate, zip(*self._steps, strict=True)))
        final = final_rewards.reshape(-1)[steps.players]
        successors, turns = np.full_like(steps.players, LAST), np.empty_like(steps.players)
        link_decisions(steps.players, np.full(final_rewards.size, LAST, np.int64), successors, turns)
        return Rollout(
            legal=LegalActions.joined(self._choices),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            turns=turns,
            rewards=np.where(successors == LAST, final, steps.potentials[successors]) - steps.potentials,
            buffer=self._buffer.lend(),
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
