"""An outside program as an agent."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from pydantic import Field

from meldzoo.agents.faults import NoAnswer
from meldzoo.agents.game_by_game import GameByGame
from meldzoo.agents.outside.processes import Process, Processes
from meldzoo.agents.outside.requests import MOST_LINE_BYTES, request_of
from meldzoo.common.errors import BadInput
from meldzoo.common.files import sha256_of
from meldzoo.common.processes.piped import split_command
from meldzoo.common.validation import Settings, brief, validated
from meldzoo.envs import Batch, Game
from meldzoo.envs.core.variant import Variant

USUAL_SECONDS = 120.0  # Enough for `meldzoo engine` to compile a game.
USUAL_PROCESSES = 16  # One pairing needs so many where four seats play each for itself.
MOST_QUOTED = 400


class ProgramSettings(Settings):
    command: str
    seconds: float = Field(default=USUAL_SECONDS, gt=0, le=10**6)
    processes: int = Field(default=USUAL_PROCESSES, ge=1, le=1024)
    version: str | None = None


class Program(GameByGame):
    """Asks a program for each move that is not forced: one JSON object a line, on its standard input and output.

    `command` is a list of words, or a text that is split into them. No shell is run. The program starts at its first
    move, in `folder`, and has `seconds` for each answer, its start included. After a fault it is ended, and the next
    move starts it again. It also ends with `close()`, with a `with` block, and with Python.

    No process is shown a deck from two seats, or twice, so the program is started several times. Up to `processes` of
    them are kept running. They are asked one at a time.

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
        processes: int = USUAL_PROCESSES,
    ) -> None:
        self.command = _words_of(command)
        super().__init__(name or " ".join(self.command), 0)
        settings = validated(ProgramSettings, {"command": "", "seconds": seconds, "processes": processes}, "setting")
        self.seconds, self.version, self._folder = settings.seconds, version, Path(folder or Path.cwd()).absolute()
        self._processes = Processes(self.command, self._folder, MOST_LINE_BYTES, settings.processes)  # Clones share it.

    def move_in(self, game: Game) -> str:
        request, state = request_of(game), game.state_array
        deal, deck = state["deals"].item(), state["deck"].tobytes()
        with self._processes.lock:
            try:
                process = self._processes.for_seat(game.id, deal, request["seat"], deck)
            except (OSError, ValueError) as fault:
                raise NoAnswer(f"could not be started: {fault}") from None
            return self._ask(process, request)

    def redealt(self, batch: Batch) -> Batch:
        """It needs the true decks in order to keep its processes apart. They are sent only what the seat knows."""
        return batch

    def hashes(self, variant: Variant) -> dict[str, str]:
        """Those of the files that its command names."""
        files = [word for word in self.command if os.path.isfile(self._folder / word)]  # noqa: PTH113
        return {word: sha256_of(self._folder / word) for word in files}

    def close(self) -> None:
        """End its processes. The next move starts one again."""
        self._processes.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _decided_by(self, variant: Variant) -> list[Any] | None:
        if self.version is None:
            return None
        return ["program", self.version, self.command, self.seconds, self.hashes(variant)]

    def _ask(self, process: Process, request: dict[str, Any]) -> str:
        process.requests += 1
        line = json.dumps({"id": process.requests} | request, check_circular=False).encode() + b"\n"
        try:
            return _move_in(process.ask(line, self.seconds), process.requests)
        except BaseException as fault:  # Also after Ctrl-C, since its late answer would be taken for the next one.
            self._processes.end(process)
            if not isinstance(fault, TimeoutError | EOFError | NoAnswer):
                raise
            what = {
                TimeoutError: f"gave no answer in {self.seconds:g} seconds",
                EOFError: f"ended with the status {process.status}",
            }
            words = process.last_words()
            raise NoAnswer(f"{what.get(type(fault), fault)}" + f". Its last words: {words}" * bool(words)) from None


def _words_of(command: Any) -> list[str]:
    try:
        command = split_command(command) if isinstance(command, str) else command
        if words := [os.fsdecode(word) for word in command]:
            return words
    except (TypeError, ValueError) as fault:
        raise BadInput(
            f"a command is a list of words, like ['node', 'bot.js'], not {brief(command)}: {fault}"
        ) from None
    raise BadInput("a program needs a command, like program,command=node bot.js")


def _move_in(line: bytes, request: int) -> str:
    if len(line) > MOST_LINE_BYTES:
        raise NoAnswer(f"answered with a line of more than {MOST_LINE_BYTES:,} bytes")
    try:
        answer = json.loads(line)
    except (ValueError, RecursionError):
        answer = None
    match answer:
        case {"id": number} if number != request:
            raise NoAnswer(f"answered request {request} with the id {brief(number)}")
        case {"move": str(move)}:
            return move
        case {"error": error}:
            raise NoAnswer(f"answered with the error {str(error)[:MOST_QUOTED]!r}")
    printed = brief(line.decode(errors="replace").strip())
    raise NoAnswer(f'printed {printed}, and not a line of JSON like {{"id": {request}, "move": "pass"}}')
