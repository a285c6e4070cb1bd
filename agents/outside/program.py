"""An outside program as an agent."""

import json
import os
import shlex
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from meldzoo.agents.faults import NoAnswer
from meldzoo.agents.game_by_game import GameByGame
from meldzoo.agents.outside.requests import MOST_LINE_BYTES, request_of
from meldzoo.common.errors import BadInput
from meldzoo.common.files import sha256_of
from meldzoo.common.processes.piped import Piped
from meldzoo.common.validation import Settings, brief, validated
from meldzoo.envs import Game
from meldzoo.envs.core.variant import Variant

USUAL_SECONDS = 120.0  # Enough for `meldzoo engine` to compile a game.
MOST_QUOTED = 400


class ProgramSettings(Settings):
    command: str
    seconds: float = Field(default=USUAL_SECONDS, gt=0, le=10**6)
    version: str | None = None


class Program(GameByGame):
    """Asks a program for each move that is not forced: one JSON object a line, on its standard input and output.

    `command` is a list of words, or a text that is split into them. No shell is run. The program starts at its first
    move, in `folder`, and has `seconds` for each answer, its start included. After a fault it is ended, and the next
    move starts it again. It also ends with `close()`, with a `with` block, and with Python.

    meldzoo cannot see all that a program reads, so a journal is carried on only with a `version`. Change it with the
    program. `name` is what results call the agent.
    """

    def __init__(
        self,
        command: str | Sequence[str | os.PathLike[str]],
        seconds: float = USUAL_SECONDS,
        *,
        name: str | None = None,
        folder: str | os.PathLike[str] | None = None,
        version: str | None = None,
    ) -> None:
        self.command = _words_of(command)
        super().__init__(name or " ".join(self.command), 0)
        self.seconds = validated(ProgramSettings, {"command": "", "seconds": seconds}, "setting").seconds
        self.version = version
        self._folder = Path(folder or Path.cwd()).absolute()
        self._link = _Link(self.command, self._folder)  # Its clones share it.

    def move_in(self, game: Game) -> str:
        return self._link.move(request_of(game), self.seconds)

    def hashes(self, variant: Variant) -> dict[str, str]:
        """Those of the files that its command names."""
        files = [word for word in self.command if os.path.isfile(self._folder / word)]  # noqa: PTH113
        return {word: sha256_of(self._folder / word) for word in files}

    def close(self) -> None:
        """End the process. The next move starts it again."""
        self._link.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        if self.version is None:
            return None
        return ["program", self.version, self.command, self.seconds, self.hashes(variant)]


def _words_of(command: Any) -> list[str]:
    try:
        if isinstance(command, str):  # On Windows a backslash parts a path, and escapes nothing.
            command = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        if words := [os.fsdecode(word) for word in command]:
            return words
    except (TypeError, ValueError) as fault:
        raise BadInput(
            f"a command is a list of words, like ['node', 'bot.js'], not {brief(command)}: {fault}"
        ) from None
    raise BadInput("a program needs a command, like program,command=node bot.js")


class _Link:
    """The running program, if there is one. It answers one request at a time."""

    def __init__(self, command: list[str], folder: Path) -> None:
        self._command, self._folder, self._lock = command, folder, threading.Lock()
        self._piped: Piped | None = None
        self._requests = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._command, self._folder)

    def move(self, request: dict[str, Any], seconds: float) -> str:
        with self._lock:
            self._requests += 1
            try:
                piped = self._piped = self._piped or Piped(self._command, self._folder, MOST_LINE_BYTES)
            except (OSError, ValueError) as fault:
                raise NoAnswer(f"could not be started: {fault}") from None
            try:
                return self._move_in(piped.ask(json.dumps({"id": self._requests} | request).encode() + b"\n", seconds))
            except BaseException as fault:  # Also after Ctrl-C, since its late answer would be taken for the next one.
                self.close()
                if not isinstance(fault, TimeoutError | EOFError | NoAnswer):
                    raise
                what = {
                    TimeoutError: f"gave no answer in {seconds:g} seconds",
                    EOFError: f"ended with the status {piped.status}",
                }
                words = piped.last_words()
                raise NoAnswer(f"{what.get(type(fault), fault)}" + f". Its last words: {words}" * bool(words)) from None

    def close(self) -> None:
        piped, self._piped = self._piped, None
        if piped:
            piped.close()

    def _move_in(self, line: bytes) -> str:
        if len(line) > MOST_LINE_BYTES:
            raise NoAnswer(f"answered with a line of more than {MOST_LINE_BYTES:,} bytes")
        try:
            answer = json.loads(line)
        except (ValueError, RecursionError):
            answer = None
        match answer:
            case {"id": number} if number != self._requests:
                raise NoAnswer(f"answered request {self._requests} with the id {brief(number)}")
            case {"move": str(move)}:
                return move
            case {"error": error}:
                raise NoAnswer(f"answered with the error {str(error)[:MOST_QUOTED]!r}")
        printed = brief(line.decode(errors="replace").strip())
        raise NoAnswer(f'printed {printed}, and not a line of JSON like {{"id": {self._requests}, "move": "pass"}}')
