"""A benchmark, from top to bottom: plan it, play its decks, store them, and summarise them."""

import os
import signal
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from meldzoo.arena.journal import PLAN, Journal
from meldzoo.arena.plan import Entrants, Plan, planned, room_for
from meldzoo.arena.results import RESULT, Result
from meldzoo.arena.summary import is_settled, summarised
from meldzoo.arena.tournament import Tournament
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.cores import checked_workers, cores
from meldzoo.common.signals import Stopped
from meldzoo.envs import spec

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
    game = spec(variant)
    rules = game.keyword_options(options)
    processes = cores() if checked_workers(workers) == "auto" else int(workers)
    entrants = Entrants.of(agents, against, on_fault, cross_play=cross_play)
    asked = {"anchor": anchor, "precision": precision, "until_clear": until_clear, "games": games}
    plan = planned(game, rules, entrants, deals, seed, luck_adjusted=luck_adjusted, **asked)
    return run_plan(plan, entrants, processes, None if out is None else Path(out))


def run_plan(plan: Plan, entrants: Entrants, processes: int, folder: Path | None = None) -> Result:
    with room_for(plan.deals), Journal(plan, folder).opened(entrants) as journal:
        tournament = Tournament(journal.plan, entrants)
        kept = f" The finished decks are kept in {folder}, and the same benchmark carries on from them." * bool(folder)
        failure: Any = None
        try:
            _play(tournament, journal, processes)
        except KeyboardInterrupt as stop:
            failure = Stopped(f"Stopped.{kept}", getattr(stop, "signal_number", signal.SIGINT))
        except OSError as fault:
            failure = type(fault)(f"the benchmark stopped: {fault}.{kept}")
    result = summarised(journal, tournament.going_on())
    if not (failure := failure or tournament.fault()):
        return result
    failure.result = result
    if result.pairs:
        failure.add_note(f"{result.title}\n{result.as_markdown()}")  # So that a traceback shows what was finished.
    raise failure


def _play(tournament: Tournament, journal: Journal, processes: int) -> None:
    with ExitStack() as stack:
        stack.callback(lambda: journal.add_unfinished(b"".join(tournament.unfinished_transcripts)))
        finished_parts = stack.enter_context(closing(tournament.play(journal.decks, processes)))
        for decks in journal.plan.interim_checks():
            while any(journal.decks(pair) < decks for pair in tournament.going_on()):
                if finished := next(finished_parts):
                    journal.add(*finished)
            if is_settled(journal, tournament.going_on(), decks):
                return


def load(path: PathLike) -> Result:
    """A stored `Result`. `path` is a `result.json`, a folder that has one, or a journal's folder.

    An unfinished journal gives the result of the decks that it has.
    """
    path = Path(path)
    if (folder := path.parent if path.name == PLAN else path).joinpath(PLAN).is_file():
        journal = Journal.read(folder)
        return summarised(journal, journal.plan.pairs)
    if path.is_dir() and not (path := path / RESULT).exists():
        raise BadInput(f"{path.parent} holds no benchmark: it has neither {PLAN} nor {RESULT}")
    return Result.read(path)
