"""What runs in a child process, and the messages that pass between it and its parent. See `Child`.

It imports only the standard library, so that a child is quick to start and to stop.
"""

import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NoReturn

# The child's first line. Whatever comes before it was printed while Python started, and is no message.
GREETING = b"meldzoo child\n"
# A call's answers: it has been unpickled, with all the imports that this takes; it has returned; it has raised.
BEGUN, RETURNED, RAISED = range(3)
LENGTH_BYTES = 8


def send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(LENGTH_BYTES, "little"))
    pipe.write(message)
    pipe.flush()


def receive(pipe: IO[bytes]) -> bytes:
    """The next message, which is never empty. Raises EOFError if the other side has gone."""
    length = int.from_bytes(pipe.read(LENGTH_BYTES), "little")
    if not length or len(message := pipe.read(length)) < length:
        raise EOFError
    return message


def collect_seldom() -> None:
    """For a process of our own. With Python's usual threshold, a third of importing PyTorch is spent on garbage."""
    gc.set_threshold(50_000)


def serve(*, saves: bool) -> NoReturn:
    """Make the parent's calls in turn, until the parent closes its pipe or dies."""
    faulthandler.enable()
    collect_seldom()
    signal.signal(signal.SIGTERM, signal.SIG_DFL if saves else signal.SIG_IGN)
    calls, answers = _take_over_pipes()
    waiting: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=[calls, waiting.put, saves], daemon=True).start()
    with suppress(OSError):
        answers.write(GREETING)
        while call := waiting.get():
            send(answers, _outcome(call, answers))
    os._exit(0)


def _take_over_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Move the pipes off standard input and output, where a user's `input` or `print` would meet them.

    On Windows, loading a library that looks at standard input would also wait for ever behind the thread that reads it.
    """
    calls, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return calls, answers


def _listen(calls: IO[bytes], queue: Callable[[bytes], None], saves: bool) -> None:
    with suppress(EOFError, OSError):
        while True:
            queue(receive(calls))
    if not saves:
        os._exit(0)
    queue(b"")
    signal.raise_signal(signal.SIGTERM)


def _outcome(call: bytes, answers: IO[bytes]) -> bytes:
    try:
        function, arguments = pickle.loads(call)
        send(answers, pickle.dumps((BEGUN, None)))
        return pickle.dumps((RETURNED, function(*arguments)))
    except BaseException as fault:
        return pickle.dumps((RAISED, _described(fault)))
    finally:
        with suppress(OSError, ValueError):
            sys.stdout.flush()


def _described(fault: BaseException) -> Any:
    """The exception pickled if it can be, its last lines, and its whole traceback."""
    pickled = b""
    with suppress(Exception):
        pickled = pickle.dumps(fault)
    return pickled, "".join(traceback.format_exception_only(fault)).strip(), "".join(traceback.format_exception(fault))
