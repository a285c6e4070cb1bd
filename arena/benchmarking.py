"""Every pair of some agents, on the same decks."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from meldzoo.agents import Agent, load
from meldzoo.arena.duplicate import duel
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.envs.checks import whole_number
from meldzoo.envs.seeds import Purpose, checked_seed, streams
from meldzoo.envs.variants import find_variant

MOST_DEALS = 10**8


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    deals: int
    """Decks, each played from every side."""
    points_per_deal: float
    """The points of a's side minus the mean of b's."""
    interval: tuple[float, float]
    """Its 95% low and high. The games of one deck are not independent, so a deck is one sample."""
    win_rate: float
    """The share of the games that a won. A tie is shared."""


@dataclass(frozen=True)
class Result:
    variant: str
    rules: dict[str, Any]
    seed: int
    pairs: list[Pair]


def benchmark(variant: str, agents: Sequence[Any], deals: int = 2000, seed: int = 0, **options: Any) -> Result:
    """Play each pair of `agents`, which are anything that `agents.load` takes, under the given rule options."""
    found = find_variant(variant)
    rules, seed = found.options(options), checked_seed(seed)
    starts = streams(Purpose.BENCHMARK, seed, whole_number("deals", deals, 2, MOST_DEALS))
    if isinstance(agents, str | os.PathLike) or len(agents) < 2:
        raise ValueError("a benchmark needs a list of at least two agents")
    players = [load(agent) for agent in agents]
    for player in players:
        player._check(found, rules)

    def play(a: Agent, b: Agent) -> Pair:
        # A pair is played in the order of its names and from its own seeds, so its result owes nothing to the list.
        first, second = sorted([a, b], key=lambda player: player.name)
        for player, own_seed in zip((first, second), streams(Purpose.BENCHMARK, seed, 2, branch=1), strict=True):
            player._reseed(int(own_seed))
        margins, wins, _ = duel(found, rules, first, second, starts)
        if first is not a:
            margins, wins = -margins, 1 - wins
        return Pair(a.name, b.name, len(starts), *mean_and_interval(margins), float(wins.mean()))

    return Result(variant, rules.model_dump(), seed, [play(a, b) for a, b in combinations(players, 2)])
