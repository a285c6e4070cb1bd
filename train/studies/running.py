"""A study from start to finish: its runs over the machine's cores, and then its table and figure."""

import warnings
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Executor, wait
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import torch

from meldzoo.common.console import notify
from meldzoo.common.curve_files import EXPLOITABILITY
from meldzoo.common.errors import BadInput
from meldzoo.common.processes.child import describe
from meldzoo.common.processes.cores import cores
from meldzoo.common.processes.pool import ChildPool
from meldzoo.common.signals import Stopped
from meldzoo.common.validation import whole_number
from meldzoo.train.arguments import PathLike
from meldzoo.train.config import CONFIG
from meldzoo.train.reporting.plots import plot
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.signals import Stop
from meldzoo.train.studies.consistency import Record, carried_on, check_bot_files, write_record
from meldzoo.train.studies.job import LOG, WARNING, read_result, take_slot, train_and_benchmark
from meldzoo.train.studies.plan import MOST_RUNS, Run, read_plan
from meldzoo.train.studies.summary import FIGURE, Study, summed_up, write_summary

POLL_SECONDS = 0.05
PATIENCE_SECONDS = 60  # For a run that has been asked to stop.


def study(config: PathLike | Mapping[str, Any], *, out: PathLike | None = None, jobs: int | None = None) -> Study:
    """Train every combination of the settings under `vary` with each of the `seeds`, and sum them up.

    `config` is a YAML file, or a mapping like it. `out` is by default the file's name without its suffix. Runs that it
    already holds are carried on, or kept if they are done. `jobs` runs train at once, by default one for each core,
    or for each GPU if `device` names one.
    """
    if out is None and (isinstance(config, Mapping) or not Path(config).suffix):
        raise BadInput("say which folder the study goes to, with out")
    folder = Path(out) if out is not None else Path(Path(str(config)).stem)
    if (folder / CONFIG).exists():
        raise BadInput(f"{folder} holds a run, and a study needs a folder of its own")
    plan, record = carried_on(read_plan(config, folder), folder)
    # Seed by seed, so that a study that is stopped early has as much of one setting as of another.
    runs = [run for same_seed in zip(*(setting.runs for setting in plan), strict=True) for run in same_seed]
    jobs = _room_for(runs) if jobs is None else whole_number("jobs", jobs, 1, MOST_RUNS)

    with files.claimed(folder, new=False):
        check_bot_files(runs)
        write_record(record, folder)
        waiting = [
            run for run in runs if not (read_result(run.folder, run.benchmark_deals) and (run.folder / CONFIG).exists())
        ]
        if len(waiting) < len(runs):
            notify(f"{len(runs) - len(waiting)} of the {len(runs)} runs are already done.")
        faults = _run_here(waiting, record, min(jobs, len(waiting)))
        check_bot_files([run for run in runs if files.has_trained(run.folder)])  # A file may have changed meanwhile.
        failures = {str(path): f"{describe(fault)} (see {path / LOG})" for path, fault in faults.items()}
        found = summed_up(plan, folder, failures)
        if not found.settings:
            path, fault = next(iter(faults.items()))
            raise BadInput(f"no run finished. {path}: {failures[str(path)]}") from fault
        write_summary(found)
        labelled = {run: setting.label for setting in found.settings for run in setting.runs}
        draw = partial(
            plot, labelled, labels=list(labelled.values()), by="steps" if runs[0].config.steps else "minutes"
        )
        draw(folder / FIGURE)
        if all(setting.exploitability for setting in found.settings):
            draw(folder / "exploitability.png", metric=EXPLOITABILITY["sampled"])
    for name, why in failures.items():
        warnings.warn(f"{name} did not finish, and is left out: {why}", stacklevel=2)
    return found


def _room_for(runs: list[Run]) -> int:
    """How many of them the machine can train at once."""
    most = {"cpu": MOST_RUNS, "cuda": torch.cuda.device_count(), "mps": 1}
    threads = max(run.config.threads * int(run.config.workers) for run in runs)
    return max(1, min(cores() // threads, *(most[run.config.device] for run in runs)))


def _run_here(runs: list[Run], record: Record, jobs: int) -> dict[Path, BaseException]:
    """On children of this process. After a signal they get time to save, unless a second one comes."""
    stop = Stop()
    with stop.listening(), closing(ChildPool(jobs, partial(take_slot, jobs), saves=True)) as pool:
        faults = _run_all(runs, record, pool, stop)
        if stop.signals:
            pool.ask_to_stop(PATIENCE_SECONDS)
            raise Stopped("Stopped. The runs are saved, and the same study carries them on.", stop.signal_number)
    return faults


def _run_all(runs: list[Run], record: Record, executor: Executor, stop: Stop) -> dict[Path, BaseException]:
    """Until they have ended, or a signal has come. Returns what each run that failed raised."""
    code = {name: digest for setting in record.settings.values() for name, digest in setting.code.items()}
    left = {executor.submit(train_and_benchmark, run, code): run for run in runs}
    unannounced, warned = dict(left), set[str]()
    faults: dict[Path, BaseException] = {}
    while left and not stop.signals:
        done = wait(left, POLL_SECONDS, FIRST_COMPLETED).done
        for job in [job for job in unannounced if job.running()]:
            notify(f"Training {unannounced.pop(job).folder}")
        for job in done:
            folder = left.pop(job).folder
            _pass_on_warnings(folder, warned)
            if fault := job.exception():
                _show_traceback(fault, faults)
                faults[folder] = fault
            notify(f"{'Failed' if fault else 'Done'}, {len(runs) - len(left)} of {len(runs)}: {folder}")
    return faults


def _pass_on_warnings(folder: Path, warned: set[str]) -> None:
    """Those of a job that has ended, unless another gave the same."""
    log = (folder / LOG).read_text(encoding="utf-8", errors="replace") if (folder / LOG).exists() else ""
    for line in log.splitlines():
        if line.startswith(WARNING) and line not in warned:
            warned.add(line)
            warnings.warn(line.removeprefix(WARNING), stacklevel=4)


def _show_traceback(fault: BaseException, earlier: Mapping[Path, BaseException]) -> None:
    """For a fault in code, the first time that it comes up. A refusal says all in its one line."""
    is_refusal = isinstance(fault, BadInput | OSError | FloatingPointError)
    if not is_refusal and describe(fault) not in map(describe, earlier.values()):
        notify(fault.__cause__)
