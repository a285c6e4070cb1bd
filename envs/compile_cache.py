"""Where machine code is kept between runs.

Numba's own cache misses a change to a callee in another file, ignores the bounds-check flag, and crashes on a damaged
file. So each entry point gets a folder, named by a hash of all that its code depends on, and sealed with a checksum.
"""

import hashlib
import shutil
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from platformdirs import user_cache_path

from meldzoo.common.console import notify

ENVS = Path(__file__).parent
SEAL = "sha256"
KEEP_UNUSED_SECONDS = 30 * 24 * 3600


class CheckedCache(NullCache):  # type: ignore[misc]
    """Numba's cache of one entry point. If it is damaged or cannot be written, the function is just compiled."""

    def __init__(self, function: Callable[..., Any], subject: str) -> None:
        self._function, self._subject = function, subject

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
        package = Path(self._function.__code__.co_filename).parent
        return cache_folder(package, str(codegen.magic_tuple())) / self._function.__qualname__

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


@cache
def cache_folder(package: Path, processor: str) -> Path:
    """The folder for code compiled from `package`, which may call anything in `envs`."""
    digest = hashlib.sha256(f"{sys.version} {numba.__version__} {numba.config.BOUNDSCHECK} {processor}".encode())
    for source in sorted({*ENVS.rglob("*.py"), *package.rglob("*.py")}):
        digest.update(source.read_bytes())
    chosen = numba.config.CACHE_DIR  # From NUMBA_CACHE_DIR.
    root = Path(chosen, "meldzoo").absolute() if chosen else user_cache_path("meldzoo", appauthor=False)
    folder = root / "compiled" / digest.hexdigest()[:16]
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        folder.touch()
        for other in folder.parent.iterdir():
            if time.time() - other.stat().st_mtime > KEEP_UNUSED_SECONDS:
                shutil.rmtree(other, ignore_errors=True)
    return folder
