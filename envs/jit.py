"""How the engines are compiled, and where the machine code is kept between runs.

Numba's own cache misses a change to a callee in another file, and ignores the bounds-check flag. So the cache folder
is named by a hash of the sources, Numba's version and that flag.
"""

import hashlib
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])

ENVS = Path(__file__).parent
KEEP_UNUSED_SECONDS = 30 * 24 * 3600


def compiled(function: F) -> F:
    """Let compiled code call `function`. Called from Python, it runs as the plain Python that it is.

    It is inlined into its callers and cannot allocate an array, so a call costs nothing.
    """
    return cast(F, register_jitable(_nrt=False, forceinline=True, error_model="numpy")(function))


def entry(subject: str, *tags: object) -> Callable[[F], F]:
    """Compile a function that Python calls, on first use, and cache it on disk. Call it with one signature only.

    `subject` is what the user is told is being compiled. With `tags` it tells apart the closures of one function, so
    that each has cache files of its own.
    """

    def decorate(function: F) -> F:
        label = "_".join([subject, *map(str, tags)])
        function.__qualname__ = f"{function.__name__}_{label.replace(' ', '_').replace('-', '_')}"
        before = numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES
        numba.config.CACHE_DIR = str(_cache_folder(Path(function.__code__.co_filename).parent))
        numba.config.CACHE_LOCATOR_CLASSES = "UserProvidedCacheLocator"
        try:
            dispatcher = numba.njit(function, cache=True, _nrt=False, error_model="numpy")
        except RuntimeError:  # Nowhere to write.
            dispatcher = numba.njit(function, _nrt=False, error_model="numpy")
        finally:
            numba.config.CACHE_DIR, numba.config.CACHE_LOCATOR_CLASSES = before
        _announcer().subjects[function] = subject
        return cast(F, dispatcher)

    return decorate


@cache
def _cache_folder(package: Path) -> Path:
    """The folder for code compiled from `package`, which may call anything in `envs`."""
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in sorted({*ENVS.rglob("*.py"), *package.rglob("*.py")}):
        digest.update(source.read_bytes())
    folder = user_cache_path("meldzoo", appauthor=False) / "compiled" / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        for other in folder.parent.iterdir():
            if time.time() - other.stat().st_mtime > KEEP_UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return folder


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once a subject, when an entry point is not in the cache."""

    def __init__(self) -> None:
        self.subjects: dict[Callable[..., Any], str] = {}
        self.told: set[str] = set()

    def on_start(self, compilation: Any) -> None:
        subject = self.subjects.get(compilation.data["dispatcher"].py_func)
        if subject and subject not in self.told:
            self.told.add(subject)
            print(f"meldzoo: compiling the {subject}, the first time only...", file=sys.stderr)

    def on_end(self, compilation: Any) -> None:
        pass


@cache
def _announcer() -> _Announcer:
    announcer = _Announcer()
    event.register("numba:compile", announcer)
    return announcer
