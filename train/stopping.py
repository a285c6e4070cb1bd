"""Ctrl-C and SIGTERM, put off until the run has been saved."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


class Stopped(KeyboardInterrupt):
    """The run was asked to stop, and has been saved. The message says how to resume it."""

    def __init__(self, message: str, signal_number: int) -> None:
        super().__init__(message)
        self.signal_number = signal_number


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Collect the signals in a list instead of acting on them. A third one interrupts as usual."""
    caught: list[int] = []

    def catch(number: int, frame: object) -> None:
        caught.append(number)
        if len(caught) > 2:  # Under `torchrun` one Ctrl-C arrives twice.
            raise KeyboardInterrupt

    in_main_thread = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, catch) for number in (signal.SIGINT, signal.SIGTERM) if in_main_thread}
    try:
        yield caught
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
