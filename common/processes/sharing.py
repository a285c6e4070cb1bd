"""Sharing jobs among the cores, where it does not matter who does which.

The caller works from the first job on, and helper processes from the last one back. They start only once the work has
proved long enough to be worth it, and whatever they fail at the caller does.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from meldzoo.common.processes.child import Child

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

DELAY_SECONDS = 1.5

_work: dict[str, Any] = {}  # In a helper, the `function` and the `jobs`.


def shared_map(function: Callable[[Job], Outcome], jobs: Sequence[Job], processes: int) -> list[Outcome]:
    """`processes` counts the caller, which works alone if the function or the jobs cannot be pickled."""
    work = _pickled(function, jobs) if min(processes, len(jobs)) > 1 else None
    if work is None:
        return list(map(function, jobs))
    waiting, outcomes = deque(range(len(jobs))), dict[int, Outcome]()
    helpers = [_Helper(work, waiting, outcomes, wanted_with=number) for number in range(1, processes)]
    try:
        for index in _taken(waiting.popleft):
            outcomes[index] = function(jobs[index])
        for helper in helpers:
            helper.wait_for_its_job()
    finally:
        for helper in helpers:
            helper.end()
    return [outcomes[index] if index in outcomes else function(jobs[index]) for index in range(len(jobs))]


class _Helper:
    """A child, and the thread that hands it jobs. It takes none until it is ready, so nobody waits for it to start."""

    def __init__(self, work: bytes, waiting: deque[int], outcomes: dict[int, Any], wanted_with: int) -> None:
        """It starts only if at least `wanted_with` jobs are still waiting."""
        self._child: Child | None = None
        self._is_ended, self._starting, self._working = False, threading.Lock(), threading.Lock()
        self._timer = threading.Timer(DELAY_SECONDS, self._help, [work, waiting, outcomes, wanted_with])
        self._timer.daemon = True
        self._timer.start()

    def wait_for_its_job(self) -> None:
        while not self._working.acquire(timeout=0.1):  # On Windows, Ctrl-C would not interrupt an endless wait.
            pass
        self._working.release()

    def end(self) -> None:
        self._timer.cancel()
        with self._starting:
            self._is_ended = True
            if self._child:
                self._child.end()

    def _help(self, work: bytes, waiting: deque[int], outcomes: dict[int, Any], wanted_with: int) -> None:
        with suppress(Exception):
            with self._starting:
                if self._is_ended or len(waiting) < wanted_with:
                    return
                self._child = child = Child()
                ready = child.call(_take_up, work)
            ready.result()
            with self._working:
                for index in _taken(waiting.pop):
                    outcomes[index] = child.call(_do, index).result()


def _pickled(*work: Any) -> bytes | None:
    try:
        return pickle.dumps(work)
    except (pickle.PicklingError, AttributeError, TypeError):
        return None


def _taken(take: Callable[[], int]) -> Iterator[int]:
    """Jobs from one end of the queue, until it is empty."""
    while True:
        try:
            index = take()
        except IndexError:
            return
        yield index


def _take_up(work: bytes) -> None:
    _work["function"], _work["jobs"] = pickle.loads(work)


def _do(index: int) -> Any:
    return _work["function"](_work["jobs"][index])
