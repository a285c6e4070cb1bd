"""Pairs of agents, all on the same decks."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent, load
from meldzoo.agents.partnership import Partnership
from meldzoo.arena.results import Result, result_of
from meldzoo.arena.schedule import Schedule, play_pairs
from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.processes.cores import checked_workers, cores
from meldzoo.common.validation import whole_number
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import Purpose, checked_seed, streams

MOST_DEALS = 10**8


def benchmark(
    variant: str,
    agents: Sequence[Any],
    deals: int = 2000,
    seed: int = 0,
    *,
    against: Any = None,
    cross_play: bool = False,
    workers: int | str = "auto",
    **options: Any,
) -> Result:
    """Play each pair of `agents`, or each of them `against` one baseline, under the given rule options.

    An agent is anything that `agents.load` takes. If one of yours fails, the pairs without it are still played, and
    then its `AgentFault` is raised. With `cross_play`, every two of the agents also enter as a partnership, and the
    baseline is by default `heuristic`. A long benchmark is shared among `workers` processes, by default one for
    each core, and their number changes nothing of the result.
    """
    found = spec(variant)
    rules, seed = found.keyword_options(options), checked_seed(seed)
    starts = benchmark_streams(seed, deals)
    processes = cores() if checked_workers(workers) == "auto" else int(workers)
    against = "heuristic" if cross_play and against is None else against
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Sequence) or len(agents) < 1 + (against is None):
        raise BadInput("a benchmark needs a list of at least two agents, or of one and a baseline to play against")
    players = _by_name([load(agent).clone() for agent in (agents if against is None else [*agents, against])])
    if cross_play:
        players = _with_partnerships(players)
    for player in players.values():
        player.check(found, rules)

    *others, last = players
    pairs = list(combinations(players, 2)) if against is None else [(name, last) for name in others]
    with room_for(deals):
        duels, faults = play_pairs(Schedule(found, rules, seed, starts, players), pairs, processes)
        result = result_of(found, rules, seed, duels, players)
    if faults:
        faults[0].args, faults[0].result = ("; ".join(map(str, faults)),), result
        raise faults[0]
    return result


def room_for(deals: int) -> AbstractContextManager[None]:
    return within_memory(f"a benchmark of {deals:,} deals", "lower deals")


def benchmark_streams(seed: int, deals: int) -> NDArray[np.uint64]:
    with room_for(whole_number("deals", deals, 2, MOST_DEALS)):
        return streams(Purpose.BENCHMARK, seed, deals)


def _with_partnerships(players: dict[str, Agent]) -> dict[str, Agent]:
    """The baseline stays last."""
    *names, baseline = players
    if len(names) < 2:
        raise BadInput("cross-play needs at least two agents")
    for name in names:
        players[name].name = name  # With its number, if it was repeated.
    teams = {f"{a}+{b}": Partnership(f"{a}+{b}", (players[a], players[b]), 0) for a, b in combinations(names, 2)}
    if taken := teams.keys() & players.keys():
        raise BadInput(f"cross-play makes the partnership {min(taken)} itself, so leave it out of the agents")
    return {name: players[name] for name in names} | teams | {baseline: players[baseline]}


def _by_name(players: list[Agent]) -> dict[str, Agent]:
    """A repeated name gets a number."""
    named: dict[str, Agent] = {}
    for player in players:
        name, number = player.name, 1
        while name in named:
            number += 1
            name = f"{player.name} ({number})"
        named[name] = player
    return named
