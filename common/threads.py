"""Work on the rows of an array, shared among threads. It gains only from work that lets go of the GIL."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from math import ceil
from typing import TypeVar

T = TypeVar("T")

MOST_THREADS = 256
FEWEST_ROWS = 2048  # For a thread. Waking one takes about as long as listing the legal actions of so many games.


def in_parts(work: Callable[[slice], T], rows: int, threads: int, *, most_rows: int = sys.maxsize) -> list[T]:
    """Call `work` on consecutive slices of `range(rows)`, and return its results in their order.

    The calling thread takes parts too, and does them all if no other thread can be had. No part has more than
    `most_rows`, and work that needs such a limit is heavy enough to be shared from an eighth of it. However the call
    ends, no thread is still at work when it does.
    """
    threads = threads_for(rows, threads, most_rows)
    if threads == 1 and rows <= most_rows:
        return [work(slice(0, rows))]
    parts = threads * ceil(rows / (threads * most_rows))
    waiting, results = iter(range(parts)), dict[int, T]()

    def take_parts() -> None:
        for part in waiting:
            results[part] = work(slice(part * rows // parts, (part + 1) * rows // parts))

    helpers = []
    try:
        with suppress(RuntimeError):  # The pool starts nothing once the main thread has ended.
            for _ in range(threads - 1):
                helpers.append(_pool.submit(take_parts))
        take_parts()
    finally:
        wait(started := [helper for helper in helpers if not helper.cancel()])
    for helper in started:
        helper.result()
    return [results[part] for part in range(parts)]


def threads_for(rows: int, threads: int, most_rows: int) -> int:
    """How many of them are worth waking."""
    return max(1, min(threads, rows // min(FEWEST_ROWS, ceil(most_rows / 8))))


def _open_pool() -> None:
    """It starts threads as they are needed. The child of a fork has none of them, and so needs a pool of its own."""
    global _pool
    _pool = ThreadPoolExecutor(MOST_THREADS, "meldzoo")


_pool: ThreadPoolExecutor
_open_pool()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_open_pool)
