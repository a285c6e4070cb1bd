"""The processes of one program. None of them is shown a deck from two seats, or twice."""

import threading
import weakref
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

from meldzoo.common.processes.piped import Piped, close_all

MOST_DEALS = 100_000  # After so many, every process starts anew, so that the lists of decks cannot fill the memory.


class Process(Piped):
    def __init__(self, command: Sequence[str], folder: Path, most_line_bytes: int) -> None:
        super().__init__(command, folder, most_line_bytes)
        self.requests = 0
        self.viewpoints: dict[bytes, Hashable] = {}
        """By deck, the one game and seat from which it has been shown that deck."""


class Processes:
    """Hold the `lock` while you use one. They end when this is closed or dropped, or when Python exits."""

    def __init__(self, command: Sequence[str], folder: Path, most_line_bytes: int, most_running: int) -> None:
        self._start, self._most_running = (command, folder, most_line_bytes), most_running
        self.lock = threading.Lock()
        self._running: list[Process] = []  # The one that was last used is last.
        self._decks: dict[tuple[int, int], bytes] = {}
        weakref.finalize(self, close_all, self._running)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._start, self._most_running)

    def for_seat(self, game: int, deal: int, seat: int, deck: bytes) -> Process:
        """The process that has played this seat so far, or else one that has not seen the deck.

        A deal's first `deck` stands for it from then on, since a search asks about copies with other hidden cards.
        """
        if len(self._decks) >= MOST_DEALS:
            self.close()
        deck, viewpoint = self._decks.setdefault((game, deal), deck), (game, deal, seat)
        allowed = [each for each in reversed(self._running) if each.viewpoints.get(deck, viewpoint) == viewpoint]
        if allowed:
            self._running.remove(process := max(allowed, key=lambda each: deck in each.viewpoints))
        else:
            if len(self._running) == self._most_running:
                self.end(self._running[0])
            process = Process(*self._start)
        self._running.append(process)
        process.viewpoints[deck] = viewpoint
        return process

    def end(self, process: Process) -> None:
        close_all([process])
        self._running[:] = [each for each in self._running if each is not process]

    def close(self) -> None:
        close_all(self._running)
        self._running.clear()
        self._decks.clear()
