"""What the learner did in some games, and what came of it."""

from collections import defaultdict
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
from meldzoo.agents.network import Inputs, Network, padded
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.jit import entry
from meldzoo.envs.state import MOST_SEATS
from meldzoo.train.tape import Tape, round_length

Floats = NDArray[np.float32]
Explore = Callable[[Floats, Choices, np.random.Generator], Indices]

LAST = -1


@dataclass(frozen=True)
class Experience:
    """The learner's decisions in the order made. A move with no alternative is no decision, and is left out."""

    inputs: Inputs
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
        positions, offers, every = self.inputs
        places = every.of_positions(decisions)
        choices = Choices(every.actions[places], every.counts[decisions])
        inputs = Inputs(tuple(_rows(each, decisions) for each in positions), _rows(offers, places), choices)
        scores, values = network.train()(inputs)
        return choices, scores, torch.as_tensor(choices.starts + self.chosen[decisions], device=offers.device), values


def _rows(tensor: Tensor, indices: Indices) -> Tensor:
    return tensor.index_select(0, padded(indices, round_length(len(indices), tensor.dtype)).to(tensor.device))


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

    def __init__(self, network: Network, explore: Explore, dtype: torch.dtype) -> None:
        super().__init__("learner", 0)
        self._network, self._explore = network, explore
        self._tapes: defaultdict[int, Tape] = defaultdict(lambda: Tape(dtype, network.device))
        self._steps: list[_Step] = []

    def forget(self, seed: int) -> None:
        self._reseed(seed)
        self._steps.clear()
        for tape in self._tapes.values():
            tape.length = 0

    @torch.no_grad()
    def act(self, batch: Batch) -> Actions:
        actions = batch._legal[batch._bounds[:-1]].astype(np.int64)
        rows = np.flatnonzero(batch._legal_counts > 1)
        if len(rows):
            deciding = batch._only(rows)
            choices, (positions, offers) = Choices.of(deciding), self._network.encode(deciding)
            *kept, offered = (self._tapes[index].append(each) for index, each in enumerate([*positions, offers]))
            scores, values = (
                each.cpu().numpy() for each in self._network.eval()(Inputs(tuple(kept), offered, choices))
            )
            chosen = self._explore(scores, choices, self._random)
            actions[rows] = choices.actions[choices.starts + chosen]
            players = deciding._ids * MOST_SEATS + deciding.seats
            self._steps.append(
                _Step(choices.actions, choices.counts, chosen, scores, values, players, deciding._leads())
            )
        return actions

    def experience(self, final_rewards: Floats) -> Experience:
        """All that it remembers, given each game's `final_rewards` [games, seats].

        A deal's reward is paid out as the points are laid: a decision gets the change in the seat's lead, and the
        last one gets the rest. The total from any position moves by a constant, so the best play is the same.
        """
        if not self._steps:
            raise BadInput("the games of an update ended before the learner had a choice: raise deals, or the target")
        steps = _Step(*map(np.concatenate, zip(*self._steps, strict=True)))
        order = np.argsort(steps.players, kind="stable")
        goes_on = steps.players[order[1:]] == steps.players[order[:-1]]
        successors = np.full(len(order), LAST)
        successors[order[:-1][goes_on]] = order[1:][goes_on]
        final = final_rewards[steps.players // MOST_SEATS, steps.players % MOST_SEATS]
        *positions, offers = (tape.rows for tape in self._tapes.values())
        return Experience(
            inputs=Inputs(tuple(positions), offers, Choices(steps.actions, steps.counts)),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            rewards=np.where(successors == LAST, final, steps.leads[successors]) - steps.leads,
        )
