"""The agent that makes the algorithm's moves, and collects them into a rollout."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch

from meldzoo.agents import Agent
from meldzoo.agents.base import Actions
from meldzoo.agents.networks.compiled import CompiledModel
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.reading import read_hidden
from meldzoo.agents.networks.scorer import Scorer
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Decisions
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.state import Indices
from meldzoo.train.buffer import RolloutBuffer
from meldzoo.train.replay import NOT_RECORDED, Games
from meldzoo.train.rollout import Floats, Rollout
from meldzoo.train.rollout_loops import LAST, link_decisions
from meldzoo.train.runtime.stopwatch import Stopwatch
from meldzoo.train.runtime.transfer import DeviceTransfer

Explore = Callable[[Floats, LegalActions, np.random.Generator], Indices]
Potentials = Callable[[Batch], Floats]
Scored = Callable[[], Sequence[Floats]]  # It waits for the scores and the values.


class Behaviour(NamedTuple):
    model: Model
    explore: Explore
    is_recorded: bool = True


class _Step(NamedTuple):
    chosen: Indices
    scores: Floats
    values: Floats
    players: Indices  # A number for each seat of each game.
    actors: Indices
    potentials: Floats


class RolloutCollector(Agent):
    """Plays as the algorithm explores, and stores each decision in the rollout buffer."""

    def __init__(self, usual: Behaviour, dtype: torch.dtype, stopwatch: Stopwatch, potentials: Potentials) -> None:
        """The `usual` behaviour's network prepares the inputs for all."""
        super().__init__("learner", 0)
        self._usual, self._potentials, self.history = usual, potentials, bool(usual.model.history)
        self._transfer, self._stopwatch = DeviceTransfer(usual.model.device), stopwatch
        self._buffer = RolloutBuffer(dtype, self._transfer, may_pad=usual.model.takes_spare_rows)
        self.reset(0)

    def reset(self, seed: int, behaviours: Sequence[Behaviour] = (), seating: Indices | None = None) -> None:
        """`seating` [games, seats] has each seat's place among the `behaviours`. Without it, the first has them all."""
        self.reseed(seed)
        self._behaviours, self._seating = behaviours or [self._usual], seating
        self._reader = self._usual.model.reader()
        self._scorers: dict[Model, Scorer] = {}
        self._steps: list[_Step] = []
        self._choices: list[LegalActions] = []
        self._buffer.clear()

    def act(self, batch: Batch) -> Actions:
        return self.start_acting(batch, np.arange(len(batch)))()

    def start_acting(self, batch: Batch, rows: Indices) -> Callable[[], Actions]:
        """It returns while the device computes. What it has started must be finished in the same order."""
        every = batch.legal
        actions, has_choice = every.actions[every.starts[rows]], np.flatnonzero(every.counts[rows] > 1)
        actors = (
            0 * has_choice if self._seating is None else self._seating[batch.origins, batch.seats][rows[has_choice]]
        )
        groups = {actor: has_choice[actors == actor] for actor in np.flatnonzero(np.bincount(actors)).tolist()}
        started = [(places, self._start(batch, rows[places], actor)) for actor, places in groups.items()]

        def finish() -> Actions:
            for places, moves in started:
                actions[places] = moves()
            return actions

        return finish

    def replay(self, batch: Batch, games: Games, model: Model) -> Rollout:
        """The decisions of some past `games`, which the `batch` has dealt again, as the `model` scores them."""
        self.reset(0)
        lengths = np.array([len(moves) // 2 for moves in games.moves])
        moves, firsts = np.frombuffer(b"".join(games.moves), "<i2").astype(np.int64), lengths.cumsum() - lengths
        for step in range(lengths.max()):
            made, actors = moves[firsts[batch.origins] + step], games.actors[batch.origins, batch.seats]
            if len(rows := np.flatnonzero((actors != NOT_RECORDED) & (batch.legal.counts > 1))):
                decisions = model.decisions(batch, rows)
                (scores, values), legal = self._score(decisions, model)(), decisions.legal
                self._note(decisions, legal.best(legal.one_hot(made[rows])), scores, values, actors[rows])
            batch = batch.without(batch.step(made)[1])
        return self.rollout(games.rewards)

    def rollout(self, final_rewards: Floats, played: Callable[[], Games] | None = None) -> Rollout:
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
        games, seats = np.divmod(steps.players, final_rewards.shape[1])
        return Rollout(
            legal=LegalActions.joined(self._choices),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            turns=turns,
            rewards=np.where(successors == LAST, final, steps.potentials[successors]) - steps.potentials,
            games=games,
            seats=seats,
            actors=steps.actors,
            buffer=self._buffer.lend(),
            played=played,
        )

    def _start(self, batch: Batch, rows: Indices, actor: int) -> Callable[[], Actions]:
        model, explore, is_recorded = self._behaviours[actor]
        decisions = model.decisions(batch, rows)
        legal, scored = decisions.legal, self._score(decisions, model) if is_recorded else None

        def finish() -> Actions:
            with self._stopwatch("acting"), torch.no_grad():
                scores, *values = scored() if scored else self._scorer(model).infer(decisions, values=False)[:1]
                chosen = _checked_places(explore(scores, legal, self._random), legal)
            if is_recorded:
                self._note(decisions, chosen, scores, values[0], np.full(len(rows), actor))
            return legal.actions[legal.starts + chosen]

        return finish

    def _note(self, decisions: Decisions, chosen: Indices, scores: Floats, values: Floats, actors: Indices) -> None:
        batch, rows = decisions.batch, decisions.rows
        players = batch.origins[rows] * batch.spec.seats + batch.seats[rows]
        self._choices.append(decisions.legal)
        self._steps.append(_Step(chosen, scores, values, players, actors, self._potentials(batch)[rows]))

    def _scorer(self, model: Model) -> Scorer:
        if model not in self._scorers:
            self._scorers[model] = model.for_play()
        return self._scorers[model]

    @torch.no_grad()
    def _score(self, decisions: Decisions, model: Model) -> Scored:
        """Store the decisions, and start the network on them."""
        if isinstance(compiled := self._scorer(model), CompiledModel):
            return self._score_compiled(decisions, compiled)
        with self._stopwatch("inputs"):
            hidden = read_hidden(decisions.batch, decisions.rows) if model.reads_hidden else None
            shown = self._buffer.append(self._reader.read(decisions, self._buffer.room), hidden, decisions.legal)
            inputs, hidden, legal = shown.trimmed() if hidden else shown
        with self._stopwatch("acting"):
            output = model.run(shown.inputs, legal)
            return self._transfer.fetch(output.scores, model.critic(inputs, legal, output, hidden))

    def _score_compiled(self, decisions: Decisions, model: CompiledModel) -> Scored:
        """Each part is scored while its inputs are in the cache, so the two are timed together."""
        scores, values = np.empty(len(decisions.legal.actions), np.float32), np.empty(len(decisions), np.float32)
        with self._stopwatch("inputs"):
            inputs = self._reader.read(
                decisions, self._buffer.room, lambda part, raw: model.run(raw, scores, values[part])
            )
            self._buffer.keep(inputs, None)
        return lambda: (scores, values)


def _checked_places(given: Indices, legal: LegalActions) -> Indices:
    places = np.asarray(given)
    if (
        places.shape != legal.counts.shape
        or places.dtype.kind not in "iu"
        or ((places < 0) | (places >= legal.counts)).any()
    ):
        raise BadInput("explore must give each position the place of an action among its own choices, counted from 0")
    return places.astype(np.int64, copy=False)
