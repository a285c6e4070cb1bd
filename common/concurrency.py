"""Calling a user's function, which may be `async`, for many items side by side."""

import asyncio
import inspect
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future, wait
from contextlib import suppress
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_AT_ONCE = 1024
POLL_SECONDS = 0.1  # On Windows, Ctrl-C would not interrupt one long wait.
_loops: list[asyncio.AbstractEventLoop] = []
_starting = threading.Lock()
_abandoned = ContextVar[threading.Event | None]("abandoned", default=None)


def awaited(value: Any) -> Any:
    """The value itself, or if it is awaitable its result.

    All awaiting happens in one event loop, which has a thread of its own. So a client that holds connections can be
    used again and again, and the caller may itself be inside a running loop, as in a notebook.
    """
    if not inspect.isawaitable(value):
        return value
    with _starting:
        if not _loops:
            _loops.append(asyncio.new_event_loop())
            threading.Thread(target=_loops[0].run_forever, daemon=True).start()
    future = asyncio.run_coroutine_threadsafe(_awaiting(value), _loops[0])
    try:
        return _result_of(future)
    finally:
        future.cancel()


async def _awaiting(value: Awaitable[Outcome]) -> Outcome:
    return await value


def _result_of(future: Future[Outcome]) -> Outcome:
    while not wait([future], POLL_SECONDS).done:
        stop_if_abandoned()
    return future.result()


def stop_if_abandoned() -> None:
    """Within a call by `side_by_side`, raise if nobody waits for its outcome any more."""
    if (abandoned := _abandoned.get()) and abandoned.is_set():
        raise CancelledError


def side_by_side(
    function: Callable[[Item], Outcome], items: Sequence[Item], at_once: int
) -> Generator[Outcome, None, None]:
    """`map`, on so many threads. Once the generator is closed, no further call begins.

    They are daemon threads, since Python would wait for a `ThreadPoolExecutor`'s calls before it exits.
    """
    if min(at_once, len(items)) <= 1:
        yield from map(function, items)
        return
    futures, abandoned = [Future[Outcome]() for _ in items], threading.Event()
    waiting = deque(zip(items, futures, strict=True))

    def work() -> None:
        _abandoned.set(abandoned)
        with suppress(IndexError):
            while not abandoned.is_set():
                item, future = waiting.popleft()
                try:
                    future.set_result(function(item))
                except BaseException as fault:
                    future.set_exception(fault)

    try:
        for _ in range(min(at_once, len(items))):
            threading.Thread(target=work, daemon=True).start()
        yield from map(_result_of, futures)
    finally:
        abandoned.set()
