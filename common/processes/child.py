"""The one way to run a child process.

A child needs no `__main__` guard, ends with its parent however that ends, and hands back its exceptions with their
tracebacks. `multiprocessing` needs the guard, and loky's workers outlive a parent that is killed, so this stands on
`subprocess`: a child reads its calls from a pipe, and stops when the other end is closed.
"""

import json
import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

from meldzoo.common.processes import child_side
from meldzoo.common.processes.child_side import BEGUN, GREETING, RETURNED, receive, send

T = TypeVar("T")

START_SECONDS = 300.0  # Imports alone can take minutes, on a cluster's file system or under a virus scanner.
KEPT_LINES = 40  # Of what a child prints, to say why it died.
# The path goes first, so that the child finds meldzoo and the user's modules just where its parent does.
BOOTSTRAP = (
    "import json, sys; sys.path[:], saves = json.loads(sys.argv[1]); "
    f"from {child_side.__name__} import serve; serve(saves=saves)"
)


class ChildTraceback(Exception):
    """The cause of every exception that comes from a child. Its text is the traceback there."""


class Child:
    """A Python process that makes calls, one after another. Ctrl-C in the terminal does not reach it.

    A child that `saves` its work is stopped by SIGTERM, and may then finish its call. Any other ends at once, and heeds
    no signal before that, since its parent may need it in order to save. What it prints goes to the file `output`, or
    else is dropped. On POSIX it also has the `inherited` file descriptors.
    """

    def __init__(self, *, saves: bool = False, output: IO[Any] | None = None, inherited: Sequence[int] = ()) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", BOOTSTRAP, json.dumps([[os.fspath(each) for each in sys.path], saves])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=output or subprocess.PIPE,
            env={"OMP_NUM_THREADS": "1", **os.environ, "PYTHONIOENCODING": "utf-8:replace"},
            pass_fds=inherited,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._calls: SimpleQueue[tuple[bytes, Future[Any]] | None] = SimpleQueue()
        self._last_lines: deque[bytes] = deque(maxlen=KEPT_LINES)
        self._is_late, self._start_limit = False, threading.Timer(START_SECONDS, self._give_up)
        self._reader = threading.Thread(target=self._keep_last_lines)
        for thread in (self._start_limit, self._reader, threading.Thread(target=self._converse)):
            thread.daemon = True
            thread.start()

    def call(self, function: Callable[..., T], *arguments: Any) -> Future[T]:
        """The function is pickled by its name, and the arguments as they are now.

        The future has what the function returns or raises, or a ChildProcessError if the child dies or never starts.
        """
        future: Future[T] = Future()
        self._calls.put((pickle.dumps((function, arguments)), future))
        return future

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask_to_stop(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def end(self) -> None:
        """At once. It takes no call after this."""
        self._process.kill()
        self._process.wait()
        self._start_limit.cancel()
        self._calls.put(None)

    def _give_up(self) -> None:
        self._is_late = True
        self._process.kill()

    def _keep_last_lines(self) -> None:
        if self._process.stderr:
            with self._process.stderr as lines:
                self._last_lines.extend(lines)

    def _converse(self) -> None:
        """In a thread of its own, so that a child which never reads holds nobody up."""
        calls, answers = self._process.stdin, self._process.stdout
        assert calls
        assert answers
        with answers:
            is_greeted = False
            while waiting := self._calls.get():
                call, future = waiting
                try:
                    send(calls, call)
                    is_greeted = is_greeted or any(line.endswith(GREETING) for line in answers)
                    answer = pickle.loads(receive(answers))
                    self._start_limit.cancel()
                    if answer[0] == BEGUN:
                        answer = pickle.loads(receive(answers))
                except (EOFError, OSError, ValueError):  # The last is for a pipe that this side has closed.
                    future.set_exception(self._death())
                except Exception as fault:  # What it returned cannot be unpickled here.
                    future.set_exception(fault)
                else:
                    _settle(future, *answer)
        self.ask_to_stop()

    def _death(self) -> ChildProcessError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=5)  # Its pipes close a moment before it has ended.
        self._process.kill()
        status = self._process.wait()
        self._reader.join(timeout=1)
        why = (
            f"it did not start in {START_SECONDS:g} seconds" if self._is_late else f"it ended with the status {status}"
        )
        printed = b"".join([*self._last_lines]).decode(errors="replace").strip()
        return ChildProcessError(f"{why}, after printing: {printed}" if printed else why)


def _settle(future: Future[Any], outcome: int, content: Any) -> None:
    if outcome == RETURNED:
        future.set_result(content)
        return
    pickled, last_lines, whole_traceback = content
    try:
        fault = pickle.loads(pickled)
    except Exception:  # Its class takes other arguments than it keeps, or cannot be imported here.
        fault = RuntimeError(last_lines)
    fault.__cause__ = ChildTraceback(f"in a child process\n{whole_traceback}")
    future.set_exception(fault)


def describe(fault: BaseException) -> str:
    """Why a child's call failed, on one line. Our own errors are whole sentences, and any other gets its class."""
    is_ours = isinstance(fault, OSError) or type(fault).__module__.startswith("meldzoo.")
    return " ".join((str(fault) if is_ours else f"{type(fault).__name__}: {fault}").splitlines())
