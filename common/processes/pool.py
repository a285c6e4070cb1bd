"""Child processes behind the `concurrent.futures.Executor` interface, and sharing jobs between one and the caller."""

import pickle
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent import futures
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

from meldzoo.common.concurrency import POLL_SECONDS
from meldzoo.common.processes.child import Child

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

DELAY_SECONDS = 1.5  # Before helpers start, so that short work starts no process.
JOBS_AHEAD = 8  # For each process, so many jobs may be done before their turn.


class ChildPool(Executor):
    """Up to so many `children`, each a `Child`: it needs no `__main__` guard, and ends with this process.

    A child starts after the `delay` in seconds, if there is work for it. It calls `initializer` with its number, from
    0, and takes no call until that has returned. With `saves`, each call gets a new child, which may save its work when
    it is asked to stop.
    """

    def __init__(
        self, children: int, initializer: Callable[[int], object] = int, *, delay: float = 0, saves: bool = False
    ) -> None:
        self._initializer, self._saves = initializer, saves
        self._waiting: dict[Future[Any], Callable[[], Any]] = {}
        self._unfinished: set[Future[Any]] = set()
        self._children: dict[int, Child] = {}
        self._changed, self._is_closed = threading.Condition(), False
        for number in range(children):
            threading.Thread(target=self._serve, args=[number, delay], daemon=True).start()

    def submit(self, function: Callable[..., Outcome], /, *arguments: Any, **keywords: Any) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        future.add_done_callback(self._forget)
        with self._changed:
            if self._is_closed:
                raise RuntimeError("this pool has been shut down")
            self._waiting[future] = partial(function, *arguments, **keywords)
            self._unfinished.add(future)
            self._changed.notify_all()
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Without `wait`, the calls that are not finished fail."""
        with self._changed:
            for future in [*self._waiting] if cancel_futures or not wait else ():
                future.cancel()
            self._changed.wait_for(lambda: not (wait and self._unfinished))
            self._is_closed = True
            self._changed.notify_all()
            while self._children:
                self._children.popitem()[1].end()

    def close(self) -> None:
        """End the children at once."""
        self.shutdown(wait=False)

    def ask_to_stop(self, patience: float) -> None:
        """Cancel the calls that have not begun, and give the children so many seconds to save their work and end."""
        with self._changed:
            for future in [*self._waiting]:
                future.cancel()
            for child in self._children.values():
                child.ask_to_stop()
            self._changed.wait_for(lambda: not self._unfinished, patience)

    def _forget(self, future: Future[Any]) -> None:
        with self._changed:
            self._waiting.pop(future, None)
            self._unfinished.discard(future)
            self._changed.notify_all()

    def _serve(self, number: int, delay: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._is_closed, delay)
        while self._has_work_for(number):
            try:
                child = self._ready_child(number)
            except OSError as fault:
                if taken := self._take():
                    taken[0].set_exception(fault)
                continue
            if taken := self._take():
                future, call = taken
                try:
                    settle = partial(future.set_result, child.call(call).result())
                except BaseException as fault:
                    settle = partial(future.set_exception, fault)
                if self._saves or not child.is_alive:
                    with self._changed:
                        self._children.pop(number, child).end()
                settle()

    def _has_work_for(self, number: int) -> bool:
        """Wait until it has, or the pool is closed. A child is not worth starting for work that others can take."""
        with self._changed:
            self._changed.wait_for(
                lambda: (
                    self._is_closed or (self._waiting and (number in self._children or len(self._unfinished) > number))
                )
            )
            return not self._is_closed

    def _ready_child(self, number: int) -> Child:
        with self._changed:
            if self._is_closed:
                raise ChildProcessError("this pool has been shut down")
            if number in self._children:
                return self._children[number]
            child = self._children[number] = Child(saves=self._saves)
            initialized = child.call(self._initializer, number)
        initialized.exception()  # If that has failed, the calls that need it will say why.
        return child

    def _take(self) -> tuple[Future[Any], Callable[[], Any]] | None:
        with self._changed:
            while self._waiting:
                call = self._waiting.pop(future := next(iter(self._waiting)))
                if future.set_running_or_notify_cancel():
                    return future, call
        return None


def in_order(
    jobs: Iterable[Job], here: Callable[[Job], Outcome], submit: Callable[[Job], Future[Outcome] | None], ahead: int
) -> Generator[tuple[Job, Outcome], None, None]:
    """Each job with its outcome, in the jobs' order, with up to `ahead` of them submitted to an executor.

    The caller works too: it takes back any job that the executor has not begun, and does any that has failed there.
    A job for which `submit` gives None is done `here`, and only in its turn.
    """
    unread, window = iter(jobs), deque[tuple[Job, Future[Outcome] | None]]()
    while True:
        window.extend((job, submit(job)) for job in islice(unread, ahead - len(window)))
        if not window:
            return
        job, future = window.popleft()
        while future and future.running():
            if (place := next((at for at, (_, later) in enumerate(window) if later and later.cancel()), None)) is None:
                futures.wait([future], POLL_SECONDS)
            else:
                (done := Future[Outcome]()).set_result(here(window[place][0]))
                window[place] = window[place][0], done
        yield job, here(job) if future is None or future.cancel() or future.exception() else future.result()


def with_helpers(
    jobs: Iterable[Job],
    here: Callable[[Job], Outcome],
    processes: int,
    *,
    in_helpers: Callable[[Job], Outcome] | None = None,
    is_shared: Callable[[Job], bool] = lambda job: True,
) -> Generator[tuple[Job, Outcome], None, None]:
    """`in_order`, on a pool of its own, which ends when the generator is closed. `processes` counts the caller."""
    work = pickle.dumps(in_helpers or here) if processes > 1 else b""
    with closing(ChildPool(processes - 1, partial(_take_up, work), delay=DELAY_SECONDS)) as pool:
        yield from in_order(
            jobs, here, lambda job: pool.submit(_do, work, job) if is_shared(job) else None, JOBS_AHEAD * processes
        )


@lru_cache(maxsize=1)
def _unpickled(work: bytes) -> Any:
    """Once in each helper, so that its agents keep what they have loaded or learned."""
    return pickle.loads(work)


def _take_up(work: bytes, number: int) -> None:
    _unpickled(work)


def _do(work: bytes, job: Any) -> Any:
    return _unpickled(work)(job)
