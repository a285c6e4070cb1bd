"""A study from start to finish: its runs over the machine's cores, and then its table and figure."""

import os
import subprocess
import time
import warnings
from collections import deque
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from meldzoo.common.console import notify
from meldzoo.common.errors import BadInput
from meldzoo.common.processes import Child, ask_to_stop, cores, last_words, spawn
from meldzoo.common.validation import whole_number
from meldzoo.common.yaml_files import flattened
from meldzoo.train.config import CONFIG, resolve
from meldzoo.train.reporting.plots import plot
from meldzoo.train.running import PathLike
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.signals import Stop, Stopped
from meldzoo.train.studies.job import LOG, RESULT, WARNING, read_result, train_and_benchmark
from meldzoo.train.studies.plan import MOST_RUNS, Run, read_plan
from meldzoo.train.studies.summary import FIGURE, Study, summed_up, write_summary

POLL_SECONDS = 0.05
PATIENCE_SECONDS = 60  # For a run that has been asked to stop.


def study(config: PathLike | Mapping[str, Any], *, out: PathLike | None = None, jobs: int | None = None) -> Study:
    """Train every combination of the settings under `vary` with each of the `seeds`, and sum them up.

    `config` is a YAML file, or a mapping like it. `out` is by default the file's name without its suffix. Runs that it
    already holds are carried on, or kept if they are done. `jobs` runs train at once, by default one for each core.
    """
    if out is None and (isinstance(config, Mapping) or not Path(config).suffix):
        raise BadInput("say which folder the study goes to, with out")
    folder = Path(out) if out is not None else Path(Path(str(config)).stem)
    plan = read_plan(config, folder)
    # Seed by seed, so that a study that is stopped early has as much of one setting as of another.
    runs = [run for same_seed in zip(*(setting.runs for setting in plan), strict=True) for run in same_seed]
    threads = max(run.config.threads * int(run.config.workers) for run in runs)
    jobs = max(1, cores() // threads) if jobs is None else whole_number("jobs", jobs, 1, MOST_RUNS)
    if (folder / CONFIG).exists():
        raise BadInput(f"{folder} holds a run, and a study needs a folder of its own")

    with files.claimed(folder, new=False):
        for run in runs:
            _check_is_same(run)
        waiting = [
            run for run in runs if not (read_result(run.folder, run.benchmark_deals) and (run.folder / CONFIG).exists())
        ]
        if len(waiting) < len(runs):
            notify(f"{len(runs) - len(waiting)} of the {len(runs)} runs are already done.")
        failures = _run_all(waiting, jobs)
        found = summed_up(plan, folder, failures)
        if not found.settings:
            raise BadInput("no run finished. {}: {}".format(*next(iter(failures.items()))))
        write_summary(found)
        labelled = {run: setting.label for setting in found.settings for run in setting.runs}
        plot(
            labelled, folder / FIGURE, labels=list(labelled.values()), by="steps" if runs[0].config.steps else "minutes"
        )
    for name, why in failures.items():
        warnings.warn(f"{name} did not finish, and is left out: {why}", stacklevel=2)
    return found


def _check_is_same(run: Run) -> None:
    if (run.folder / CONFIG).exists():
        had, wanted = (dict(flattened(each.model_dump())) for each in (resolve(run.folder / CONFIG, {}), run.config))
        if name := next((name for name in had | wanted if had.get(name) != wanted.get(name)), None):
            raise BadInput(
                f"{run.folder} has {name}={had.get(name)}, and the study now has {wanted.get(name)}: "
                "change it back, or use another folder"
            )


def _run_all(runs: list[Run], jobs: int) -> dict[str, str]:
    """Returns why each run that failed did."""
    waiting, stop = deque(runs), Stop()
    running: dict[Child, Run] = {}
    failures: dict[str, str] = {}
    warned: set[str] = set()
    with stop.listening(), ExitStack() as stack:
        stack.callback(_stop_all, running)
        while waiting or running:
            if stop.signals:
                raise Stopped("Stopped. The runs are saved, and the same study carries them on.", stop.signal_number)
            while waiting and len(running) < jobs:
                run = waiting.popleft()
                running[_start(run)] = run
                notify(f"Training {run.folder}")
            time.sleep(POLL_SECONDS)
            for child in [child for child in running if child.poll() is not None]:
                ask_to_stop(child)
                folder = running.pop(child).folder
                if why := _read_log(folder, child.returncode, warned):
                    failures[str(folder)] = why
                notify(
                    f"{'Failed' if why else 'Done'}, {len(runs) - len(waiting) - len(running)} of {len(runs)}: {folder}"
                )
    return failures


def _read_log(folder: Path, status: int, warned: set[str]) -> str | None:
    """Pass on the warnings of a job that has ended, unless another gave the same, and say why it failed if it did."""
    log = (folder / LOG).read_text(encoding="utf-8", errors="replace").splitlines()
    for line in log:
        if line.startswith(WARNING) and line not in warned:
            warned.add(line)
            warnings.warn(line.removeprefix(WARNING), stacklevel=4)
    if not status:
        return None
    return f"{last_words(log, status)} (see {folder / LOG})"


def _start(run: Run) -> Child:
    run.folder.mkdir(exist_ok=True)
    files.save_config(run.folder, run.config)
    (run.folder / RESULT).unlink(missing_ok=True)
    with (run.folder / LOG).open("wb") as log:
        utf_8 = {"PYTHONIOENCODING": "utf-8:replace"}
        return spawn(
            train_and_benchmark, os.fspath(run.folder), run.benchmark_deals, saves=True, output=log, environment=utf_8
        )


def _stop_all(running: Mapping[Child, Run]) -> None:
    """They get time to save, unless a second signal comes."""
    with ExitStack() as last_resort:
        for child in running:
            ask_to_stop(child)
            last_resort.callback(child.wait)
            last_resort.callback(child.kill)
        for child in running:
            with suppress(subprocess.TimeoutExpired):
                child.wait(PATIENCE_SECONDS)
