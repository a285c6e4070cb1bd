"""Where machine code is kept between runs.

Numba's own cache misses a change to a callee in another file, ignores the bounds-check flag, crashes on a damaged file,
and is not read where it cannot be written. So each entry point gets a file of its own, sealed with a checksum, in a
folder that is named by a hash of all that its code depends on. Where meldzoo is installed is no part of that hash, so
several environments share one cache.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from platformdirs import user_cache_path

from meldzoo.common.console import notify
from meldzoo.common.files import write_whole

SEAL_BYTES = hashlib.sha256().digest_size
KEEP_UNUSED_SECONDS = 30 * 24 * 3600


class CheckedCache(NullCache):  # type: ignore[misc]
    """The cache of one entry point. If it is damaged or cannot be written, the function is just compiled.

    Numba has no public way to store a compiled function, so this calls the two methods that its own cache calls.
    """

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        self._function, self._subject = function, subject
        # The sources are read now, while they are still those that Python has loaded.
        self._sources = sources_of(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba's own would first import all that its compiler knows, which code without a heap has no need of."""
        if path := self._path(sig, target_context.codegen()):
            with suppress(OSError):
                sealed = path.read_bytes()
                if sealed[:SEAL_BYTES] == hashlib.sha256(content := sealed[SEAL_BYTES:]).digest():
                    return CompileResult._rebuild(target_context, *pickle.loads(content))  # noqa: SLF001
        _announce(self._subject, is_kept=path is not None and os.access(path.parent, os.W_OK))
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        # Code that holds an address is good for one process only.
        if (path := self._path(sig, cres.codegen)) and not cres.library.has_dynamic_globals:
            content = serialize.dumps(cres._reduce())  # noqa: SLF001
            with suppress(OSError):
                write_whole(path, hashlib.sha256(content).digest() + content)

    def _path(self, sig: Any, codegen: Any) -> Path | None:
        """The name is short, since Windows allows a whole path only 260 characters."""
        name = hashlib.sha256(f"{self._function.__qualname__} {sig}".encode()).hexdigest()[:16]
        return (root := _root()) and cache_folder(root, self._sources, str(codegen.magic_tuple())) / name


@cache
def _announce(subject: str, *, is_kept: bool) -> None:
    if is_kept:
        notify(f"meldzoo: compiling the {subject}, the first time only...")
    else:
        why = f"{_root()} cannot be written" if _root() else "There is no home folder"
        notify(f"meldzoo: compiling the {subject}. {why}: set NUMBA_CACHE_DIR to keep the code.")


def folder_for_results(function: Callable[..., Any]) -> Path | None:
    """Where to keep what an entry point has worked out. A change to any of its sources gives another folder."""
    return (root := _root()) and cache_folder(root, sources_of(getattr(function, "py_func", function)), "any processor")


def sources_of(function: Callable[..., Any]) -> frozenset[str]:
    """The modules that an entry point can be compiled from: its own, those of its closure, and all that they import."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    waiting = [each.__module__ for each in (function, *cells) if isinstance(each, FunctionType)]
    waiting += [each.__name__ for each in cells if isinstance(each, ModuleType)]
    found = set()
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += _imports_of(name)
    return frozenset(found)


@cache
def _source(module: str) -> str:
    return Path(sys.modules[module].__file__ or "").read_text(encoding="utf-8")


@cache
def _imports_of(module: str) -> list[str]:
    """Our modules that it imports at its top level. Nothing in `common` is compiled."""
    found = []
    for package, names in re.findall(r"^from (meldzoo\.(?!common)[\w.]+) import (\([^)]*|.*)", _source(module), re.M):
        for name in re.findall(r"\w+", names):
            found.append(f"{package}.{name}" if f"{package}.{name}" in sys.modules else package)
    return found


@cache
def cache_folder(root: Path, modules: frozenset[str], processor: str) -> Path:
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK} {processor}".encode())
    for module in sorted(modules):
        digest.update(_source(module).encode())
    folder = root / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
    return folder


@cache
def _root() -> Path | None:
    """It is cleared of what has long gone unused. A user with no home folder has none, unless one is chosen."""
    chosen = numba.config.CACHE_DIR  # From NUMBA_CACHE_DIR.
    try:
        root = (
            Path(chosen, "meldzoo").absolute() if chosen else user_cache_path("meldzoo", appauthor=False)
        ) / "compiled"
    except RuntimeError:
        return None
    if not root.is_absolute():  # An earlier platformdirs leaves a `~` that it cannot expand.
        return None
    with suppress(OSError):
        for folder in root.iterdir():
            if time.time() - folder.stat().st_mtime > KEEP_UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
    return root
