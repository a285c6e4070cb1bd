"""The compiled loops over a rollout: linking each seat's decisions, pruning, and estimating advantages."""

from math import exp, log

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import Ints

Floats = NDArray[np.float32]

LAST = -1  # The successor of a seat's last decision.


@entry("loops over a rollout")
def link_decisions(players: Ints, latest: Ints, successors: Ints, turns: Ints) -> None:
    """`latest` has a place for each player, and it and `successors` begin as LAST."""
    for now, player in enumerate(players):
        before, latest[player] = latest[player], now
        turns[now] = 0 if before == LAST else turns[before] + 1
        if before != LAST:
            successors[before] = now


@entry("loops over a rollout")
def keep_likely(
    scores: Floats, bounds: Ints, chosen: Ints, least: float, best: int, kept: Ints, kept_bounds: Ints, played: Ints
) -> None:
    """List in `kept` the choices that were `chosen`, are among the `best`, or have a softmax of at `least` so much."""
    found = kept_bounds[0] = 0
    for decision in range(len(chosen)):
        own = scores[bounds[decision] : bounds[decision + 1]]
        highest, total = own[0], np.float32(0)
        for score in own:
            highest = max(highest, score)
        for score in own:
            total += exp(score - highest)
        lowest_kept = highest + log(least * total)
        for place, score in enumerate(own):
            ahead = 0
            if score < lowest_kept and place != chosen[decision]:
                for other in range(len(own)):
                    ahead += own[other] > score or (own[other] == score and other < place)
                    if ahead >= best:
                        break
                if ahead >= best:
                    continue
            if place == chosen[decision]:
                played[decision] = found - kept_bounds[decision]
            kept[found] = bounds[decision] + place
            found += 1
        kept_bounds[decision + 1] = found


@entry("loops over a rollout")
def estimate_advantages(
    rewards: Floats, values: Floats, successors: Ints, gamma: float, trace: float, out: Floats
) -> None:
    for now in range(len(rewards) - 1, -1, -1):
        then = successors[now]
        ahead = 0.0 if then == LAST else gamma * (values[then] + trace * out[then])
        out[now] = rewards[now] + ahead - values[now]
