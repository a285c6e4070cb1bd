"""Sharing jobs among the cores, where it does not matter who does which.

The caller works from the first job on, and helper processes from the last one back. They start only once the work has
proved long enough to be worth it, and whatever they fail at the caller does.
"""

import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from meldzoo.common.processes import Child, end, spawn

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

DELAY_SECONDS = 1.5
POLL_SECONDS = 0.02
WORK = "work.pickle"


def shared_map(function: Callable[[Job], Outcome], jobs: Sequence[Job], processes: int) -> list[Outcome]:
    """The function and the jobs must be picklable. `processes` counts the caller."""
    helpers: list[Child] = []
    with ExitStack() as stack:
        folder = _laid_out(function, jobs, stack) if min(processes, len(jobs)) > 1 else None
        if folder is None:
            return list(map(function, jobs))

        def start() -> None:
            with suppress(OSError):
                for _ in range(min(processes - 1, len(jobs) - len(list(folder.glob("*.claimed"))))):
                    helpers.append(spawn(help_with, os.fspath(folder), output=DEVNULL))

        timer = threading.Timer(DELAY_SECONDS, start)
        stack.callback(end, helpers)
        timer.start()
        stack.callback(timer.join)
        stack.callback(timer.cancel)
        outcomes = {index: function(job) for index, job in enumerate(jobs) if _claim(folder, index)}
        for index in sorted(set(range(len(jobs))) - outcomes.keys()):
            path = folder / f"{index}.done"
            while not path.exists() and any(helper.poll() is None for helper in helpers):
                time.sleep(POLL_SECONDS)
            outcomes[index] = pickle.loads(path.read_bytes()) if path.exists() else function(jobs[index])
        return [outcomes[index] for index in range(len(jobs))]


def help_with(name: str) -> None:
    folder = Path(name)
    function, jobs = pickle.loads((folder / WORK).read_bytes())
    for index in reversed(range(len(jobs))):
        if _claim(folder, index):
            (partial := folder / f"{index}.partial").write_bytes(pickle.dumps(function(jobs[index])))
            partial.replace(folder / f"{index}.done")


def _laid_out(function: Any, jobs: Any, stack: ExitStack) -> Path | None:
    """A private folder that holds the work, or None if there is nowhere to write."""
    try:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="meldzoo-", ignore_cleanup_errors=True)))
        (folder / WORK).write_bytes(pickle.dumps((function, jobs)))
    except (OSError, pickle.PicklingError, AttributeError, TypeError):
        return None
    return folder


def _claim(folder: Path, index: int) -> bool:
    try:
        (folder / f"{index}.claimed").touch(exist_ok=False)
    except OSError:
        return False
    return True
