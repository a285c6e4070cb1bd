"""A rollout: the decisions that the learner made in some games, and the rewards that followed."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.agents import Agent
from meldzoo.agents.base import Actions
from meldzoo.agents.networks.base import Inputs, Network, padded
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.legal_actions import Indices, LegalActions
from meldzoo.train.advantages import LAST, estimate_advantages
from meldzoo.train.buffer import RolloutBuffer, round_length

Floats = NDArray[np.float32]
Explore = Callable[[Floats, LegalActions, np.random.Generator], Indices]


@dataclass(frozen=True)
class Rollout:
    """The learner's decisions in the order made. A move with no alternative is no decision, and is left out."""

    inputs: Inputs
    chosen: Indices  # [decisions]: the place of the action among the decision's choices.
    scores: Floats  # [choices], as the network gave them.
    values: Floats  # [decisions], likewise.
    successors: Indices  # [decisions]: the same seat's next decision in that game, or LAST.
    rewards: Floats  # [decisions]: what the seat gained from this decision to its next, whoever moved.

    def advantages(self, *, gamma: float, gae_lambda: float) -> Floats:
        """Generalized advantage estimation (GAE), along each seat's own decisions."""
        advantages = np.empty_like(self.rewards)
        estimate_advantages(self.rewards, self.values, self.successors, float(gamma), float(gae_lambda), advantages)
        return advantages

    def evaluate(self, network: Network, decisions: Indices) -> tuple[LegalActions, Tensor, Tensor, Tensor]:
        """Run the network on some decisions: their choices, the scores, where the chosen are among them, the values."""
        positions, action_inputs, every = self.inputs
        places = every.of_positions(decisions)
        legal = LegalActions.with_counts(every.actions[places], every.counts[decisions])
        inputs = Inputs(tuple(_rows(each, decisions) for each in positions), _rows(action_inputs, places), legal)
        scores, values = network.train()(inputs)
        chosen = torch.as_tensor(legal.starts + self.chosen[decisions], device=action_inputs.device)
        return legal, scores, chosen, values


def _rows(tensor: Tensor, indices: Indices) -> Tensor:
    return tensor.index_select(0, padded(indices, round_length(len(indices), tensor.dtype)).to(tensor.device))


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

    def __init__(self, network: Network, explore: Explore, dtype: torch.dtype) -> None:
        super().__init__("learner", 0)
        self._network, self._explore = network, explore
        self._buffers: defaultdict[int, RolloutBuffer] = defaultdict(lambda: RolloutBuffer(dtype, network.device))
        self._steps: list[_Step] = []

    def reset(self, seed: int) -> None:
        self.reseed(seed)
        self._steps.clear()
        for buffer in self._buffers.values():
            buffer.length = 0

    @torch.no_grad()
    def act(self, batch: Batch) -> Actions:
        actions = batch.legal.actions[batch.legal.starts]
        rows = np.flatnonzero(batch.legal.counts > 1)
        if len(rows):
            deciding = batch.subset(rows)
            legal, (positions, action_inputs) = deciding.legal, self._network.encode(deciding)
            stored = [self._buffers[index].append(each) for index, each in enumerate([*positions, action_inputs])]
            inputs = Inputs(tuple(stored[:-1]), stored[-1], legal)
            scores, values = (each.cpu().numpy() for each in self._network.eval()(inputs))
            chosen = self._explore(scores, legal, self._random)
            actions[rows] = legal.actions[legal.starts + chosen]
            players = deciding.origins * batch.spec.seats + deciding.seats
            self._steps.append(
                _Step(legal.actions, legal.counts, chosen, scores, values, players, deciding.potentials())
            )
        return actions

    def rollout(self, final_rewards: Floats) -> Rollout:
        """All that it remembers, given each game's `final_rewards` [games, seats].

        The rewards have potential-based shaping, with the side's lead as the potential: a decision gets the change in
        that lead, and the last one gets the rest. The return from any position moves by a constant, so the best play
        is the same.
        """
        if not self._steps:
            raise BadInput("the games of an update ended before the learner had a choice: raise deals, or the target")
        steps = _Step(*map(np.concatenate, zip(*self._steps, strict=True)))
        order = np.argsort(steps.players, kind="stable")
        goes_on = steps.players[order[1:]] == steps.players[order[:-1]]
        successors = np.full(len(order), LAST)
        successors[order[:-1][goes_on]] = order[1:][goes_on]
        final = final_rewards.reshape(-1)[steps.players]
        *positions, action_inputs = (buffer.rows for buffer in self._buffers.values())
        return Rollout(
            inputs=Inputs(tuple(positions), action_inputs, LegalActions.with_counts(steps.actions, steps.counts)),
            chosen=steps.chosen,
            scores=steps.scores,
            values=steps.values,
            successors=successors,
            rewards=np.where(successors == LAST, final, steps.potentials[successors]) - steps.potentials,
        )
