"""Child processes that need no `__main__` guard, and that stop when their parent ends, however it ends.

A child holds the reading end of a pipe. It stops when the parent closes the other end, or dies.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import IO, Any

from meldzoo.common.validation import whole_number

MOST_WORKERS = 256
Child = subprocess.Popen[bytes]

# The path goes first, so that the child finds meldzoo and the user's modules just where its parent does.
BOOTSTRAP = f"import json, sys; sys.path[:] = json.loads(sys.argv[1]); from {__name__} import serve; serve()"


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spawn(
    function: Callable[..., None],
    *arguments: Any,
    saves: bool = False,
    output: IO[bytes] | int | None = None,
    environment: Mapping[str, str] | None = None,
) -> Child:
    """Call one of our functions, with plain JSON arguments. Ctrl-C does not reach the child: use `ask_to_stop`.

    A child that `saves` its work is stopped by SIGTERM. Any other ends at once, and heeds no signal before that, since
    its parent may need it in order to save.
    """
    call = [function.__module__, function.__name__, arguments, saves]
    return subprocess.Popen(
        [sys.executable, "-c", BOOTSTRAP, json.dumps([os.fspath(each) for each in sys.path]), json.dumps(call)],
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        env={"OMP_NUM_THREADS": "1", **os.environ, **(environment or {})},
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
    )


def ask_to_stop(child: Child) -> None:
    if child.stdin:
        child.stdin.close()


def end(children: list[Child]) -> None:
    """At once, and empty the list."""
    while children:
        (child := children.pop()).kill()
        ask_to_stop(child)
        child.wait()


def last_words(output: list[str], status: int) -> str:
    """Why a child failed, given the lines that it wrote. One that a signal ended had no chance to say."""
    return output[-1] if output and status > 0 else f"it ended with the status {status}"


def checked_workers(workers: Any) -> Any:
    return workers if workers == "auto" else whole_number("workers, if it is not auto,", workers, 1, MOST_WORKERS)


def serve() -> None:
    module, name, arguments, saves = json.loads(sys.argv[2])
    signal.signal(signal.SIGTERM, signal.SIG_DFL if saves else signal.SIG_IGN)
    threading.Thread(target=_stop_with_parent, args=[saves], daemon=True).start()
    getattr(import_module(module), name)(*arguments)


def _stop_with_parent(saves: bool) -> None:
    os.read(0, 1)
    if not saves:
        os._exit(0)
    signal.raise_signal(signal.SIGTERM)
