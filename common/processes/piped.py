"""Any program, spoken to in lines on its standard input and output, and never waited for without a limit."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import monotonic
from typing import IO

from meldzoo.common.concurrency import POLL_SECONDS
from meldzoo.common.processes.families import family_killer

KEPT_CHUNKS, CHUNK_BYTES, MOST_LAST_WORDS = 8, 4096, 600
GRACE_SECONDS = 0.5  # In which a program whose input has been closed may end by itself.
SHELL_SIGNS = set('&|<>^%!"\r\n')


class Piped:
    """It runs in a process group of its own, which `close_all` ends."""

    def __init__(self, command: Sequence[str], folder: Path, most_line_bytes: int) -> None:
        self._process = process = subprocess.Popen(
            _found(command, folder),
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._kill_family = family_killer(process.pid)
        self._asked, self._answers = SimpleQueue[bytes](), SimpleQueue[bytes]()
        self._complaints = deque[bytes](maxlen=KEPT_CHUNKS)
        self._listener = threading.Thread(target=_keep, args=[process.stderr, self._complaints], daemon=True)
        self._listener.start()
        arguments = [process.stdin, process.stdout, self._asked, self._answers, most_line_bytes]
        threading.Thread(target=_converse, args=arguments, daemon=True).start()

    def ask(self, line: bytes, seconds: float) -> bytes:
        """The next line that is not blank, cut off just past the limit. Raises TimeoutError or EOFError."""
        self._asked.put(line)
        deadline = monotonic() + seconds
        while (left := deadline - monotonic()) > 0:
            has_ended = self._process.poll() is not None  # Its own children may keep the pipes open.
            with suppress(Empty):
                if answer := self._answers.get(timeout=min(left, POLL_SECONDS)):
                    return answer
                has_ended = True
            if has_ended:
                raise EOFError
        raise TimeoutError

    def hang_up(self) -> None:
        """Close its input."""
        self._asked.put(b"")

    def end(self, seconds: float) -> None:
        """Give it so long to end by itself, and then kill it and its children."""
        process = self._process
        with suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
        self._kill_family()
        process.kill()
        process.wait()

    @property
    def status(self) -> int | None:
        return self._process.poll()

    def last_words(self) -> str:
        """The end of what it wrote to standard error, on one line. End it first."""
        self._listener.join(GRACE_SECONDS)
        text = b"".join([*self._complaints]).decode(errors="replace")
        return "".join(filter(str.isprintable, " ".join(text.split())))[-MOST_LAST_WORDS:]


def close_all(programs: Sequence[Piped]) -> None:
    """They share one period of grace."""
    deadline = monotonic() + GRACE_SECONDS
    for program in programs:
        program.hang_up()
    for program in programs:
        program.end(max(0.0, deadline - monotonic()))


def split_command(command: str) -> list[str]:
    """As the system's shell would. On Windows a backslash and an apostrophe are plain parts of a path."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if sys.platform == "win32":
        reader.escape, reader.quotes = "", '"'
    return list(reader)


def _found(command: Sequence[str], folder: Path) -> list[str]:
    """By itself, Windows would not look for `./bot.exe` in the folder, nor find `npx.cmd` by the name `npx`."""
    name, *arguments = command
    name = name if Path(name).name == name else str(folder / name)
    name = shutil.which(name) or name
    if sys.platform == "win32" and name.lower().endswith((".bat", ".cmd")) and SHELL_SIGNS & set("".join(arguments)):
        raise ValueError(f'Windows runs {name} in a shell, so its arguments cannot have any of & | < > ^ % ! "')
    return [name, *arguments]


def _converse(
    requests: IO[bytes], lines: IO[bytes], asked: SimpleQueue[bytes], answers: SimpleQueue[bytes], most_bytes: int
) -> None:
    """In a thread, so that a program which never reads holds nobody up. An empty answer says that it has gone."""
    with suppress(OSError), lines, requests:
        while line := asked.get():
            with suppress(OSError):  # It has ended, and what it printed before that tells more.
                requests.write(line)
                requests.flush()
            while (answer := lines.readline(most_bytes + 1)).isspace():
                pass
            answers.put(answer)
    answers.put(b"")


def _keep(stream: IO[bytes], chunks: deque[bytes]) -> None:
    with stream:
        chunks.extend(iter(lambda: os.read(stream.fileno(), CHUNK_BYTES), b""))
