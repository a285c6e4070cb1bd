"""Pairs of agents, all on the same decks."""

import os
import signal
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.metadata import version
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import load
from meldzoo.arena.entrants import entrants, members_of, notes_on
from meldzoo.arena.journal import Journal
from meldzoo.arena.luck import unadjusted_notes, why_not_adjustable
from meldzoo.arena.plan import Plan
from meldzoo.arena.results import Result
from meldzoo.arena.schedule import Schedule
from meldzoo.arena.summing_up import result_of
from meldzoo.arena.tournament import Tournament
from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.files import locked
from meldzoo.common.processes.cores import checked_workers, cores
from meldzoo.common.signals import Stopped
from meldzoo.common.validation import unknown, validated, whole_number
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import Purpose, checked_seed, streams

MOST_DEALS = 10**8
PathLike = str | os.PathLike[str]


def benchmark(
    variant: str,
    agents: Sequence[Any],
    deals: int = 2000,
    seed: int = 0,
    *,
    against: Any = None,
    cross_play: bool = False,
    workers: int | str = "auto",
    out: PathLike | None = None,
    on_fault: Any = "stop",
    precision: float | None = None,
    until_clear: bool = False,
    luck_adjusted: bool = False,
    games: PathLike | None = None,
    anchor: str | None = None,
    **options: Any,
) -> Result:
    """Play each pair of `agents` on `deals` duplicate decks of the `variant`, under the given rule `options`.

    - `agents`: anything that `agents.load` takes.
    - `seed`: fixes the decks, and whatever the agents leave to chance.
    - `against`: a baseline. Each agent then plays it alone, and the result has their paired `differences`.
    - `cross_play`: every two agents also enter as a partnership, by default against `heuristic`.
    - `workers`: the processes that share a long benchmark, by default one for each core. They change no figure.
    - `out`: a folder for a journal of the finished decks. The same call carries on, and may add decks or agents.
    - `on_fault`: the agent that makes any move which one of yours fails to give. With `"stop"`, the pairs without the
      failing agent are played to their end, and then its `AgentFault` is raised.
    - `precision`: stop once every margin is known to within so many points. `deals` is then the limit.
    - `until_clear`: stop once each pair's winner is known, by a test that allows for looking often.
    - `luck_adjusted`: also give margins with less luck in them, for pairs with the heuristic, a champion or a bot.
    - `games`: a file for every game's record, one on each line.
    - `anchor`: the name of the agent whose rating is 0.

    An `AgentFault`, a `KeyboardInterrupt` or an `OSError` from a full disk has what was finished as its `result`.

    >>> pair = benchmark("pinochle-2p", ["heuristic", "random"], deals=100).pairs[0]
    >>> pair.verdict
    'heuristic is stronger.'
    """
    found = spec(variant)
    rules, seed = found.keyword_options(options), checked_seed(seed)
    starts = benchmark_streams(seed, deals)
    processes = cores() if checked_workers(workers) == "auto" else int(workers)
    against = "heuristic" if cross_play and against is None else against
    players = entrants(agents, against, cross_play=cross_play)
    stand_in = None if on_fault is None or on_fault == "stop" else load(on_fault).clone()
    for player in filter(None, [*players.values(), stand_in]):
        player.check(found, rules)
    anchor = os.fspath(anchor) if isinstance(anchor, os.PathLike) else anchor
    if anchor is not None and anchor not in players:
        raise BadInput(f"the anchor must be one of the agents: {unknown('agent', anchor, players)}")

    *others, last = players
    pairs = list(combinations(players, 2)) if against is None else [(name, last) for name in others]
    no_luck = why_not_adjustable(found, rules) if luck_adjusted else None
    luck_notes = [no_luck] if no_luck else unadjusted_notes(players, pairs) * bool(luck_adjusted)
    fields = {
        "version": version("meldzoo"),
        "variant": found.name,
        "rules": rules.model_dump(),
        "seed": seed,
        "deals": len(starts),
        "matchups": list(map(list, pairs)),
        "against": None if against is None else last,
        "anchor": anchor,
        "on_fault": stand_in and stand_in.name,
        "precision": precision,
        "until_clear": until_clear,
        "luck_adjusted": luck_adjusted and not no_luck,
        "games": None if games is None else os.fsdecode(games),
        "partnerships": members_of(players),
        "hashes": {name: player.hashes(found) for name, player in players.items()},
        "notes": notes_on(players, found, rules) + luck_notes,
    }
    plan, folder = validated(Plan, fields, "argument"), None if out is None else Path(out)
    with room_for(deals), locked(folder, "benchmark") if folder else nullcontext():
        journal = Journal.begun(plan, folder)
        return _played(
            Tournament(Schedule(journal.plan, found, rules, starts, players, stand_in), journal), journal, processes
        )


def _played(tournament: Tournament, journal: Journal, processes: int) -> Result:
    kept = f" The finished decks are kept in {journal.folder}, and the same benchmark carries on from them." * bool(
        journal.folder
    )
    try:
        tournament.play(processes)
    except KeyboardInterrupt as interruption:
        stop = Stopped(f"Stopped.{kept}", getattr(interruption, "signal_number", signal.SIGINT))
        raise _with_result(stop, result_of(journal, tournament.going_on())) from None
    except OSError as fault:
        failure = type(fault)(f"the benchmark stopped: {fault}.{kept}")
        raise _with_result(failure, result_of(journal, tournament.going_on())) from fault
    result = result_of(journal, tournament.going_on())
    if faults := tournament.faults:
        faults[0].args, faults[0].result = ("; ".join(map(str, faults)),), result
        raise faults[0]
    return result


def _with_result(fault: Any, result: Result) -> BaseException:
    """A traceback then shows what was finished."""
    fault.result = result
    if result.pairs:
        fault.add_note(f"{result.title}\n{result.as_markdown()}")
    return fault


def room_for(deals: int) -> AbstractContextManager[None]:
    return within_memory(f"a benchmark of {deals:,} deals", "lower deals")


def benchmark_streams(seed: int, deals: int) -> NDArray[np.uint64]:
    with room_for(whole_number("deals", deals, 2, MOST_DEALS)):
        return streams(Purpose.BENCHMARK, seed, deals)
