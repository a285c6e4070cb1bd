"""Samples of an agent's play against itself, from deals that are the same every time."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Agent
from meldzoo.envs import Batch
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import Purpose, streams


def single_deals(variant: Variant, options: MatchOptions, n: int, *, history: bool = False) -> Batch:
    rules = options.model_copy(update={"match": False})
    return deal_batch(variant, rules, streams(Purpose.SAMPLING, 0, n), history=history)


def sample_positions(agent: Agent, batch: Batch, steps: int, stride: int) -> Batch:
    """Play on for so many steps, and keep each game's position at one step in `stride`. The batch is used up."""
    kept = [np.arange(step % stride, len(batch), stride) for step in range(steps)]
    sample, filled = batch.take(np.concatenate(kept)), 0
    for rows in kept:
        sample.put(np.arange(filled, filled := filled + len(rows)), batch.take(rows))
        batch.step(agent.act(batch))
    return sample


def final_scores(agent: Agent, batch: Batch) -> NDArray[np.int64]:
    """[n, sides], in the order in which the games end. The batch is used up."""
    scores = []
    while len(batch):
        rewards, done = batch.step(agent.act(batch))
        scores.append(batch.outcomes(rewards, done).scores[:, : batch.spec.sides])
        batch = batch.subset(np.flatnonzero(~done))
    return np.concatenate(scores)
