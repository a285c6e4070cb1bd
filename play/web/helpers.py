"""Processes for the slow work. In a thread, compiling or searching would hold up every other game."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from meldzoo.common.console import show_warning

T = TypeVar("T")
MOST_HELPERS = 4


class Helpers:
    """A job goes to the helper that was used last, which has the most loaded, or if all are busy to a new one."""

    def __init__(self) -> None:
        self._idle, self._room = [_helper()], threading.Semaphore(MOST_HELPERS)
        self._idle[0].submit(_import_torch)

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        with self._room:
            try:
                helper = self._idle.pop()
            except IndexError:
                helper = _helper()
            job = None
            try:
                job = helper.submit(function, *arguments)
                return job.result()
            except BrokenProcessPool:
                job = None
                raise OSError("a helper process has died, perhaps for want of memory: try again") from None
            finally:
                if job:
                    self._idle.append(helper)

    def start(self, function: Callable[..., object], *arguments: Any) -> None:
        """For a job that only saves time later, so that nobody need hear of its helper's death."""

        def run() -> None:
            with suppress(OSError):
                self.run(function, *arguments)

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        for child in multiprocessing.active_children():
            child.kill()


def _helper() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _begin)


def _begin() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.showwarning = show_warning
    threading.Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
    os._exit(0)


def _import_torch() -> None:
    import_module("meldzoo.agents.bots.files")
