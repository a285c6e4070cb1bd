"""A study from start to finish: its runs over the machine's cores, and then its table and figure."""

import warnings
from collections.abc import Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, wait
from contextlib import closing, contextmanager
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
from meldzoo.train.studies.consistency import carried_on, check_bot_files, write_record
from meldzoo.train.studies.job import (
    LOG,
    PATIENCE_SECONDS,
    WARNING,
    Digests,
    in_a_child,
    read_result,
    take_slot,
    train_and_benchmark,
)
from meldzoo.train.studies.plan import MOST_RUNS, Run, Setting, read_plan
from meldzoo.train.studies.summary import FIGURE, Study, summed_up, write_summary

POLL_SECONDS = 0.05


def study(
    config: PathLike | Mapping[str, Any],
    *,
    out: PathLike | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Study:
    """Train every combination of the settings under `vary` with each of the `seeds`, and sum them up.

    `config` is a YAML file, or a mapping like it. `out` is by default the file's name without its suffix. Runs that it
    already holds are carried on, or kept if they are done. `jobs` runs train at once, by default one for each core,
    or for each GPU if `device` names one. Or they go to an `executor`, whose workers must see the same folders.
    """
    if out is None and (isinstance(config, Mapping) or not Path(config).suffix):
        raise BadInput("say which folder the study goes to, with out")
    folder = Path(out) if out is not None else Path(Path(str(config)).stem)
    with trained(read_plan(config, folder), folder, jobs, executor) as (plan, failures):
        write_summary(found := summed_up(plan, folder, failures))
        labelled = {run: setting.label for setting in found.settings for run in setting.runs}
        draw = partial(
            plot, labelled, labels=list(labelled.values()), by="steps" if plan[0].config.steps else "minutes"
        )
        draw(folder / FIGURE)
        if all(setting.exploitability for setting in found.settings):
            draw(folder / "exploitability.png", metric=EXPLOITABILITY[found.settings[0].play])
    return found


@contextmanager
def trained(
    plan: list[Setting], folder: Path, jobs: int | None, executor: Executor | None
) -> Iterator[tuple[list[Setting], dict[str, str]]]:
    """Finish the runs, and hold their folder. Gives the plan as it was carried on, and by run why any has failed."""
    if (folder / CONFIG).exists():
        raise BadInput(f"{folder} holds a run, and a study needs a folder of its own")
    if executor is not None and (jobs is not None or not hasattr(executor, "submit")):
        raise BadInput("an executor is a concurrent.futures.Executor, which itself decides how many jobs run at once")
    plan, record = carried_on(plan, folder)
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
        code = {name: digest for setting in record.settings.values() for name, digest in setting.code.items()}
        faults = (
            _run_on(executor, waiting, code, folder) if executor else _run_here(waiting, code, min(jobs, len(waiting)))
        )
        check_bot_files([run for run in runs if files.has_trained(run.folder)])  # A file may have changed meanwhile.
        failures = {str(path): f"{describe(fault)} (see {path / LOG})" for path, fault in faults.items()}
        if len(faults) == len(runs):
            path, fault = next(iter(faults.items()))
            raise BadInput(f"no run finished. {path}: {failures[str(path)]}") from fault
        yield plan, failures
    for name, why in failures.items():
        warnings.warn(f"{name} did not finish, and is left out: {why}", stacklevel=4)


def _room_for(runs: list[Run]) -> int:
    """How many of them the machine can train at once."""
    most = {"cpu": MOST_RUNS, "cuda": torch.cuda.device_count(), "mps": 1}
    threads = max(run.config.threads * int(run.config.workers) for run in runs)
    return max(1, min(cores() // threads, *(most[run.config.device] for run in runs)))


def _run_here(runs: list[Run], code: Digests, jobs: int) -> dict[Path, BaseException]:
    """On children of this process. After a signal they get time to save, unless a second one comes."""
    stop = Stop()
    with stop.listening(), closing(ChildPool(jobs, partial(take_slot, jobs), saves=True)) as pool:
        faults = _follow({pool.submit(train_and_benchmark, run, code): run for run in runs}, stop)
        if stop.signals:
            pool.ask_to_stop(PATIENCE_SECONDS)
            raise Stopped("Stopped. The runs are saved, and the same command carries them on.", stop.signal_number)
    return faults


def _run_on(executor: Executor, runs: list[Run], code: Digests, study: Path) -> dict[Path, BaseException]:
    """An executor has no way to stop a job that has begun."""
    stop, work = Stop(), partial(in_a_child, home=Path.cwd(), study=study)
    with stop.listening():
        faults = _follow(submitted := {executor.submit(work, run, code): run for run in runs}, stop)
        if stop.signals:
            for job in submitted:
                job.cancel()
            said = "Stopped. The runs that have begun go on to their end, and the same command carries on the rest."
            raise Stopped(said, stop.signal_number)
    return faults


def _follow(submitted: Mapping[Future[None], Run], stop: Stop) -> dict[Path, BaseException]:
    """Until they have ended, or a signal has come. Returns what each run that failed raised."""
    left, count = dict(submitted), len(submitted)
    unannounced, warned = dict(left), set[str]()
    faults: dict[Path, BaseException] = {}
    while left and not stop.signals:
        done = wait(left, POLL_SECONDS, FIRST_COMPLETED).done
        for job in [job for job in unannounced if job.running()]:
            notify(f"Training {unannounced.pop(job).folder}")
        for job in done:
            folder = left.pop(job).folder
            _pass_on_warnings(folder, warned)
            if fault := CancelledError("the executor has cancelled it") if job.cancelled() else job.exception():
                _show_traceback(fault, faults)
                faults[folder] = fault
            notify(f"{'Failed' if fault else 'Done'}, {count - len(left)} of {count}: {folder}")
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
