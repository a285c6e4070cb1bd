"""What the learner did in some games, and what came of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.agents import Agent
from meldzoo.agents.agent import Actions
from meldzoo.agents.choices import Choices, Indices
from meldzoo.agents.network import Network
from meldzoo.envs import Batch
from meldzoo.envs.jit import entry
from meldzoo.envs.rewards import POINTS_PER_REWARD
from meldzoo.envs.state import MOST_SEATS

Floats = NDArray[np.float32]
Explore = Callable[[Floats, Choices, np.random.Generator], Indices]

LAST = -1


@dataclass(frozen=True)
class Experience:
    """The learner's decisions in the order made. A move with no alternative is no decision, and is left out."""

    inputs: tuple[Tensor, ...]  # Each [decisions, ...], as the network takes them.
    choices: Choices
    chosen: Indices  # [decisions]: the place of the action among the decision's choices.
    scores: Floats  # [choices], as the network gave them.
    values: Floats  # [decisions], likewise.
    successors: Indices  # [decisions]: the same seat's next decision in that game, or LAST.
    rewards: Floats  # [decisions]: what the seat gained from this decision to its next, whoever moved.

    def advantages(self, *, gamma: float, gae_lambda: float) -> Floats:
        """Generalised advantage estimates, along each seat's own decisions."""
        advantages = np.empty_like(self.rewards)
        _estimate(self.rewards, self.values, self.successors, float(gamma), float(gae_lambda), advantages)
        return advantages

    def evaluate(self, network: Network, decisions: Indices) -> tuple[Choices, Tensor, Tensor, Tensor]:
        """Run the network on some decisions: their choices, the scores, where the chosen are among them, the values."""
        choices = self.choices.take(decisions)
        rows = torch.as_tensor(decisions, device=self.inputs[0].device)
        scores, values = network(*(each.index_select(0, rows) for each in self.inputs), choices)
        return choices, scores, torch.as_tensor(choices.starts + self.chosen[decisions], device=rows.device), values


@entry("advantage estimator")
def _estimate(rewards: Floats, values: Floats, successors: Indices, gamma: float, trace: float, out: Floats) -> None:
    for now in range(len(rewards) - 1, -1, -1):
        then = successors[now]
        ahead = 0.0 if then == LAST else gamma * (values[then] + trace * out[then])
        out[now] = rewards[now] + ahead - values[now]


class _Step(NamedTuple):
    actions: Indices
    counts: Indices
    chosen: Indices
    scores: Floats
    values: Floats
    players: Indices  # A number for each seat of each game.
    leads: Floats


class Learner(Agent):
    """Plays as its algorithm explores, and remembers each decision."""

    def __init__(self, network: Network, explore: Explore, dtype: torch.dtype, seed: int) -> None:
        super().__init__("learner", seed)
        self._network, self._explore, self._dtype = network, explore, dtype
        self._inputs: list[tuple[Tensor, ...]] = []
        self._steps: list[_Step] = []

    @torch.no_grad()
    def act(self, batch: Batch) -> Actions:
        every = Choices.of(batch)
        actions = every.actions[every.starts]
        rows = np.flatnonzero(every.counts > 1)
        if len(rows):
            choices = every.take(rows)
            observations = batch.observations if len(rows) == len(batch) else batch.observations[rows]
            inputs = self._network.encode(torch.as_tensor(observations, device=self._network.suit_bias.device), self._dtype)
            scores, values = (output.cpu().numpy() for output in self._network(*inputs, choices))
            chosen = self._explore(scores, choices, self._random)
            actions[rows] = choices.actions[choices.starts + chosen]
            players = batch._ids[rows] * MOST_SEATS + batch.seats[rows]
            self._inputs.append(inputs)
            self._steps.append(_Step(choices.actions, choices.counts, chosen, scores, values, players, leads(batch)[rows]))
        return actions

    def experience(self, final_rewards: Floats) -> Experience:
        """All that it remembers, given each game's `final_rewards` [games, seats].

        A deal's reward is paid out as the points are laid: a decision gets the change in the seat's lead, and the
        last one gets the rest. The total from any position moves by a constant, so the best play is the same.
        """
        if not self._steps:
            raise ValueError("the games of an update ended before the learner had a choice: raise deals, or the target")
        steps = _Step(*map(np.concatenate, zip(*self._steps, strict=True)))
        order = np.argsort(steps.players, kind="stable")
        goes_on = steps.players[order[1:]] == steps.players[order[:-1]]
        successors = np.full(len(order), LAST)
        successors[order[:-1][goes_on]] = order[1:][goes_on]
        final = final_rewards[steps.players // MOST_SEATS, steps.players % MOST_SEATS]
        return Experience(
            inputs=tuple(map(torch.cat, zip(*self._inputs, strict=True))),
            choices=Choices(steps.actions, steps.counts),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            rewards=np.where(successors == LAST, final, steps.leads[successors]) - steps.leads,
        )


def leads(batch: Batch) -> Floats:
    """[n]: the reward that the seat to move has as good as earned. In a match that is nothing, since only a win pays."""
    if batch._options.match:
        return np.zeros(len(batch), np.float32)
    sides = batch._variant.sides
    standings = np.empty((len(batch), sides), np.int64)
    batch._variant.rules.standings(batch._states, standings)
    own = standings[np.arange(len(batch)), batch.seats % sides]
    lead: Floats = ((own * sides - standings.sum(axis=1)) / ((sides - 1) * POINTS_PER_REWARD)).astype(np.float32)
    return lead
