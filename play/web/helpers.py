"""Processes for the slow work. In a thread, compiling or searching would hold up every other game."""

import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from meldzoo.common.console import warning_shower
from meldzoo.common.processes.child import Child

T = TypeVar("T")
MOST_HELPERS = 4


class Helpers:
    """A job goes to the helper that was used last, which has the most loaded, or if all are busy to a new one."""

    def __init__(self) -> None:
        self._all: set[Child] = set()
        self._is_closed = False
        self._idle, self._room = [self._new_helper()], threading.Semaphore(MOST_HELPERS)
        self._idle[0].call(_import_bots)

    def run(self, function: Callable[..., T], *arguments: Any) -> T:
        with self._room:
            if self._is_closed:
                raise OSError("the server is stopping")
            try:
                helper = self._idle.pop()
            except IndexError:
                helper = self._new_helper()
            try:
                return helper.call(function, *arguments).result()
            except ChildProcessError as fault:
                raise OSError(f"a helper process has died, perhaps for want of memory ({fault}): try again") from None
            finally:
                if helper.is_alive:
                    self._idle.append(helper)
                else:
                    self._all.discard(helper)
                    helper.end()

    def start(self, function: Callable[..., object], *arguments: Any) -> None:
        """For a job that only saves time later, so that nobody need hear of its helper's death."""

        def run() -> None:
            with suppress(OSError):
                self.run(function, *arguments)

        threading.Thread(target=run, daemon=True).start()

    def close(self) -> None:
        self._is_closed = True
        for helper in [*self._all]:
            helper.end()

    def _new_helper(self) -> Child:
        self._all.add(helper := Child(output=sys.__stderr__))
        helper.call(_show_warnings_plainly)
        return helper


def _show_warnings_plainly() -> None:
    warnings.showwarning = warning_shower()


def _import_bots() -> None:
    import_module("meldzoo.agents.bots.files")
