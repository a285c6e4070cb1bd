"""Where machine code is kept between runs.

Numba's own cache misses a change to a callee in another file, ignores the bounds-check flag, and crashes on a damaged
file. So each entry point gets a folder, named by a hash of all that its code depends on, and sealed with a checksum.
"""

import hashlib
import re
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from platformdirs import user_cache_path

from meldzoo.common.console import notify

SEAL = "sha256"
KEEP_UNUSED_SECONDS = 30 * 24 * 3600


class CheckedCache(NullCache):  # type: ignore[misc]
    """Numba's cache of one entry point. If it is damaged or cannot be written, the function is just compiled."""

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        self._function, self._subject = function, subject
        # The sources are read now, while they are still those that Python has loaded.
        self._sources = sources_of(function)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            folder = self._folder(target_context.codegen())
            if _is_intact(folder) and (found := self._numba_cache(folder).load_overload(sig, target_context)):
                return found
        _announce(self._subject)
        return None

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(OSError):
            folder = self._folder(cres.codegen)
            if not _is_intact(folder):
                shutil.rmtree(folder, ignore_errors=True)
            self._numba_cache(folder).save_overload(sig, cres)
            (folder / SEAL).write_bytes(_checksum(folder))

    def _folder(self, codegen: Any) -> Path:
        return cache_folder(self._sources, str(codegen.magic_tuple())) / self._function.__qualname__

    def _numba_cache(self, folder: Path) -> Any:
        """Numba takes the folder from its settings. Its compiler lock is held here, so no other thread sees them."""
        before, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            found = FunctionCache(self._function)
        except RuntimeError:  # Nowhere to write.
            return NullCache()
        finally:
            numba.config.CACHE_DIR = before
        return found if Path(found.cache_path).is_relative_to(folder) else NullCache()


def _checksum(folder: Path) -> bytes:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.rglob("*.nb[ic]")))).hexdigest().encode()


def _is_intact(folder: Path) -> bool:
    return (folder / SEAL).is_file() and (folder / SEAL).read_bytes() == _checksum(folder)


@cache
def _announce(subject: str) -> None:
    notify(f"meldzoo: compiling the {subject}, the first time only...")


def sources_of(function: Callable[..., Any]) -> frozenset[str]:
    """The modules that an entry point can be compiled from: its own, those in its closure, and all that they import."""
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    found, waiting = set(), [function.__module__, *(each.__name__ for each in cells if isinstance(each, ModuleType))]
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
def cache_folder(modules: frozenset[str], processor: str) -> Path:
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK} {processor}".encode())
    for module in sorted(modules):
        digest.update(_source(module).encode())
    folder = _root() / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
    return folder


@cache
def _root() -> Path:
    """It is cleared of what has long gone unused."""
    chosen = numba.config.CACHE_DIR  # From NUMBA_CACHE_DIR.
    root = (Path(chosen, "meldzoo").absolute() if chosen else user_cache_path("meldzoo", appauthor=False)) / "compiled"
    with suppress(OSError):
        for folder in root.iterdir():
            if time.time() - folder.stat().st_mtime > KEEP_UNUSED_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
    return root
