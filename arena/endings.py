"""How many points an agent gives away in endings that can be solved exactly."""

from typing import Any

import numpy as np

from meldzoo.agents import load
from meldzoo.agents.base import Actions
from meldzoo.agents.search.endings import SOLVERS, Solver, solver_for
from meldzoo.arena.duplicate import in_parts
from meldzoo.arena.plan import benchmark_streams
from meldzoo.arena.playing import Supervised, play_games
from meldzoo.arena.statistics import Interval, Samples, mean_and_interval
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import checked_seed


def solver_of(variant: str) -> Solver:
    if (solver := solver_for(spec(variant).name)) is None:
        raise BadInput(f"only the endings of {', '.join(SOLVERS)} can be solved, not those of {variant}")
    return solver


def given_away(variant: str, agent: Any, deals: int = 2000, seed: int = 0, **options: Any) -> tuple[float, Interval]:
    """The margin that a seat loses by not playing best in the solved ending of a deal, and its 95% interval.

    The `agent` plays every seat in so many `deals`, which `seed` fixes. The `variant` must be `"pinochle-2p"`. Single
    deals are played even if the rule `options` ask for a match.
    """
    solver, game, seed = solver_of(variant), spec(variant), checked_seed(seed)
    rules, player = game.keyword_options(options | {"match": False}), load(agent).clone()
    lost: list[Samples] = []
    player.reseed(seed)

    def add_losses(batch: Batch, actions: Actions) -> None:
        if len(rows := np.flatnonzero(solver.solvable(batch.state_array) & (batch.legal.counts > 1))):
            endings = batch.subset(rows)
            legal = endings.legal
            _, made, best = solver.solve(endings.state_array, legal.actions, legal.bounds, actions[rows])
            lost[-1][endings.origins] += (best - made) / game.seats

    for starts in in_parts(benchmark_streams(seed, deals)):
        lost.append(np.zeros(len(starts)))
        batch = deal_batch(game, rules, starts, history=player.history)
        play_games(batch, [Supervised(player, len(starts), None, [add_losses])])
    return mean_and_interval(np.concatenate(lost))
