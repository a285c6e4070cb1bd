"""One run of a study, in a process of its own: train it to its end, and then benchmark its bot."""

import json
import os
import traceback
import warnings
from pathlib import Path
from typing import Any

from meldzoo.agents.loading import Loader
from meldzoo.arena.benchmarking import run_plan
from meldzoo.arena.plan import Entrants, planned
from meldzoo.arena.results import RESULT
from meldzoo.common.errors import BadInput
from meldzoo.common.files import locked, read_text, write_whole
from meldzoo.common.processes.child import Child
from meldzoo.common.processes.cores import cores
from meldzoo.common.signals import Stopped
from meldzoo.envs import spec
from meldzoo.train.running import carry_on
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.studies.consistency import RECORD, code_digests
from meldzoo.train.studies.plan import Run

LOG = "log.txt"
PATIENCE_SECONDS = 60  # For a run that has been asked to stop.
WARNING = "warning: "  # Begins the lines of the log that the study passes on.

Digests = dict[str, str | None]
"""By name, those of the user's code as the study found it."""


def take_slot(slots: int, slot: int) -> None:
    """The jobs that run at once share the GPUs and the cores as ranks do."""
    os.environ.update(LOCAL_RANK=str(slot), LOCAL_WORLD_SIZE=str(slots))


def in_a_child(run: Run, code: Digests, *, home: Path, study: Path) -> None:
    """`train_and_benchmark` on a worker of any executor, which may be a thread, or a process on another machine.

    The child works in the study's own current folder, `home`, and on one core.
    """
    if not (home / study / RECORD).exists():
        raise BadInput(f"a worker cannot see {home / study}: all the machines must share that folder")
    child = Child(saves=True)
    try:
        child.call(_away_from_home, run, code, home).result()
    finally:
        child.end()


def _away_from_home(run: Run, code: Digests, home: Path) -> None:
    """If a worker has been lost, the child that it left may still be saving this run."""
    os.chdir(home)
    take_slot(cores(), 0)
    with locked(run.folder, "worker", LOG, patience=PATIENCE_SECONDS):
        train_and_benchmark(run, code)


def train_and_benchmark(run: Run, code: Digests) -> None:
    """All that the job prints goes to its log."""
    folder, config = run.folder, run.config
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / LOG).open("wb") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    warnings.showwarning = lambda message, *_, **__: print(WARNING + " ".join(str(message).splitlines()), flush=True)
    try:
        if changed := [name for name, digest in code_digests(config).items() if digest != code.get(name)]:
            raise BadInput(f"{changed[0]} has changed since the study began")
        files.clear_if_untrained(folder)
        files.save_config(folder, config)
        (folder / RESULT).unlink(missing_ok=True)
        carry_on(folder, {}, trust=True, home=Path.cwd())  # The study's file names all the code that it runs.

        loader = Loader(config.user_networks, bots=Checkpoint.read(folder / files.CHECKPOINT).bots)
        bot, opponent = loader.load(folder.absolute()), loader.load(config.evaluation.against[-1])
        bot.name, opponent.name = folder.name, config.evaluation.label(config.evaluation.against[-1])
        # The decks come from the run's seed, so an interval over seeds also covers the luck of the cards.
        entrants = Entrants.of([bot, opponent])
        plan = planned(spec(config.variant), config.mix().usual, entrants, run.benchmark_deals, config.seed)
        write_whole(folder / RESULT, json.dumps(run_plan(plan, entrants, 1).as_json(), indent=2).encode())
    except Stopped as stop:
        raise InterruptedError(str(stop)) from None
    except Exception:
        traceback.print_exc()
        raise


def read_result(folder: Path, deals: int) -> dict[str, Any] | None:
    """The pair that a finished job has benchmarked, with its result's `notes`, or None if that is still to be done."""
    try:
        match json.loads(read_text(folder / RESULT, 1)):
            case {"pairs": [{"points_per_deal": float() | int(), "win_rate": float() | int()} as pair]} as result:
                return pair | {"notes": result.get("notes", [])} if pair.get("deals") == deals else None
    except (BadInput, ValueError):
        pass
    return None
