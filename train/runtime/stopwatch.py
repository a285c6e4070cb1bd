"""Where an update's time goes."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

PHASES = ("games", "inputs", "acting", "forward", "backward", "optimizer", "waiting")


class Stopwatch:
    """The seconds in each phase. Where phases nest, the time goes to the innermost."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys(PHASES, 0.0)
        self._open: list[str] = []
        self._since = 0.0

    def reset(self) -> None:
        self.seconds, self._open = dict.fromkeys(PHASES, 0.0), []

    @contextmanager
    def __call__(self, phase: str) -> Iterator[None]:
        self._book()
        self._open.append(phase)
        try:
            yield
        finally:
            self._book()
            self._open.pop()

    def _book(self) -> None:
        now = time.perf_counter()
        if self._open:
            self.seconds[self._open[-1]] += now - self._since
        self._since = now
