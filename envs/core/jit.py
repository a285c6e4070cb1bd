"""How the engines are compiled by Numba."""

import re
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

from meldzoo.common.signals import STOP_SIGNALS, handling
from meldzoo.envs.core.compile_cache import CheckedCache

F = TypeVar("F", bound=Callable[..., Any])


def compiled(function: F) -> F:
    """Let compiled code call `function`. Called from Python, it runs as the plain Python that it is.

    It is inlined into its callers and cannot allocate an array, so a call costs nothing.
    """
    return cast(F, register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function))


def entry(subject: str, *, nogil: bool = False) -> Callable[[F], F]:
    """Compile a function that Python calls, on first use, and cache it on disk. Call it with one signature only.

    `subject` is what the user is told is being compiled. It also tells apart the closures of one function, so that each
    has cache files of its own. With `nogil`, other threads run meanwhile, which pays only for a loop over many games.
    """

    def decorate(function: F) -> F:
        function.__qualname__ = f"{function.__name__}_{'_'.join(re.findall(r'[A-Za-z0-9]+', subject))}"
        dispatcher = numba.njit(function, _nrt=False, nogil=nogil, error_model="numpy")
        if not numba.config.DISABLE_JIT:
            # Numba has no public way to give a function another cache.
            dispatcher._cache = CheckedCache(function, subject)  # noqa: SLF001
            dispatcher.compile = partial(_compile_interruptibly, dispatcher.compile)
        return cast(F, dispatcher)

    return decorate


def _compile_interruptibly(compile_for: Callable[[Any], Any], signature: Any) -> Any:
    with _signals_between_passes():
        return compile_for(signature)


@contextmanager
def _signals_between_passes() -> Iterator[None]:
    """Hold a signal until the compiler's next pass begins. A second one is handled at once.

    LLVM calls back into Python, and a KeyboardInterrupt that is raised in such a callback is lost.
    """
    handlers = {number: handler for number in STOP_SIGNALS if callable(handler := signal.getsignal(number))}
    held: list[int] = []

    def hold(number: int, frame: Any) -> None:
        held.append(number)
        if len(held) > 1:
            release()

    def release() -> None:
        while held:
            number = held.pop()
            handlers[number](number, None)

    class EachPass(event.Listener):  # type: ignore[misc]
        def on_start(self, _: Any) -> None:
            if threading.current_thread() is threading.main_thread():
                release()

        def on_end(self, _: Any) -> None:
            pass

    try:
        with handling(handlers, hold), event.install_listener("numba:run_pass", EachPass()):
            yield
    finally:
        release()
