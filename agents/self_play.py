"""Samples of an agent's play against itself, from deals that are the same every time."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Agent
from meldzoo.envs import Batch, RuleMix
from meldzoo.envs.batches.making import deal_batch, deal_mixed
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import Purpose, streams


def single_deals(variant: Variant, options: MatchOptions, n: int, *, history: bool = False) -> Batch:
    rules = options.model_copy(update={"match": False})
    return deal_batch(variant, rules, streams(Purpose.SAMPLING, 0, n), history=history)


def mixed_deals(mix: RuleMix, n: int, *, history: bool = False) -> Batch:
    """Single deals, whose rules are drawn from the mix."""
    sets = mix.draw(n, np.random.default_rng(0))
    if sets is None:
        return single_deals(mix.variant, mix.usual, n, history=history)
    batch = deal_mixed(mix, sets, streams(Purpose.SAMPLING, 0, n), history=history)
    return batch.copy(match=False)


def sample_positions(agent: Agent, batch: Batch, steps: int, stride: int) -> Batch:
    """Play on for so many steps, and keep each game's position at one step in `stride`. The batch is used up."""
    kept = [np.arange(step % stride, len(batch), stride) for step in range(steps)]
    sample, filled = batch.take(np.concatenate(kept)), 0
    for rows in kept:
        sample.put(np.arange(filled, filled := filled + len(rows)), batch.take(rows))
        batch.step(agent.act(batch))
    return sample


def final_scores(agent: Agent, batch: Batch) -> NDArray[np.int64]:
    """[n, sides]. The batch is new, and is used up."""
    scores = np.empty((len(batch), batch.spec.sides), np.int64)
    while len(batch):
        rewards, done = batch.step(agent.act(batch))
        scores[batch.origins[done]] = batch.outcomes(rewards, done).scores[:, : batch.spec.sides]
        batch = batch.subset(np.flatnonzero(~done))
    return scores
