"""Talking to a shell: notices that cannot stop the work, and commands that can be pasted."""

import os
import re
import shlex
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TextIO


class Notices:
    """Standard error, for progress and warnings. If its reader has gone, the work goes on without them."""

    def __init__(self) -> None:
        self._stream = sys.stderr

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except OSError:
            silence(self._stream)
        return len(text)

    def flush(self) -> None:
        """Each write has been flushed."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def notify(message: object) -> None:
    if sys.stderr:  # A program with windows may have none.
        Notices().write(f"{message}\n")


def say(message: object) -> None:
    """On one line, in the command's name."""
    notify(f"meldzoo: {' '.join(str(message).splitlines())}")


def warning_shower() -> Callable[..., None]:
    """For `warnings.showwarning`. It says each warning once, on one line."""
    said: set[str] = set()

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            say(f"warning: {message}")

    return show


def silence(stream: TextIO) -> None:
    """Send a broken stream to the null device, or Python would fail on it once more as it exits."""
    with suppress(OSError), open(os.devnull, "wb") as null:  # noqa: PTH123
        os.dup2(null.fileno(), stream.fileno())


def shell_word(path: str | os.PathLike[str]) -> str:
    """A path as one word of a command. `cmd.exe` knows only double quotes, so they are used wherever they can be."""
    text = os.fspath(path)
    if re.fullmatch(r"[\w./:+=-]+", text):
        return text
    return f'"{text}"' if sys.platform == "win32" or not re.search(r'[$`"!\\]', text) else shlex.quote(text)
