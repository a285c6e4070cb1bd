"""Reading files as people save them, and writing files so that nothing is lost."""

import codecs
import errno
import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from meldzoo.common.errors import BadInput

LOCK = ".lock"
NO_LOCKS = errno.ENOLCK, errno.EOPNOTSUPP, 524  # The last is Linux's own ENOTSUPP, which some clusters give.
PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # In seconds, between the tries to replace a file that is in use.


def read_text(path: Path, most_megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(most_megabytes * 10**6 + 1)
    except OSError as fault:
        raise BadInput(f"cannot read {path}: {fault.strerror}") from None
    if len(content) > most_megabytes * 10**6:
        raise BadInput(f"{path} is refused: it is larger than {most_megabytes} MB")
    return as_text(content)


def read_json(path: Path, most_megabytes: int, what: str) -> dict[str, Any]:
    """The fields of a stored object that names its `format`."""
    try:
        fields = json.loads(read_text(path, most_megabytes))
    except BadInput:
        raise
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is cut short, damaged or not JSON") from None
    if not isinstance(fields, dict) or not isinstance(fields.get("format"), int):
        raise BadInput(f"{path} is not a meldzoo {what}")
    return fields


def text_lines(path: Path, most_megabytes: int) -> Iterator[str]:
    """Those that are not blank, of a file of JSON lines. The limit is for each line."""
    try:
        with path.open("rb") as file:
            encoding = json.detect_encoding(file.read(4))
        with path.open(encoding=encoding, errors="replace") as lines:
            while line := lines.readline(most_megabytes * 10**6 + 1):
                if len(line) > most_megabytes * 10**6:
                    raise BadInput(f"{path} is refused: a line of it is larger than {most_megabytes} MB")
                if not line.isspace():
                    yield line
    except OSError as fault:
        raise BadInput(f"cannot read {path}: {fault.strerror}") from None


def as_text(content: bytes) -> str:
    """A file in UTF-8 or UTF-16, with or without a byte order mark, or in Windows-1252."""
    from bs4.dammit import UnicodeDammit  # Here, since most programs read no file.

    if content in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):  # It would log a complaint.
        return ""
    # The libraries that guess from letter statistics misread short files, so the candidates are named.
    return UnicodeDammit(content, user_encodings=[json.detect_encoding(content), "cp1252"]).unicode_markup or ""


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file at a stroke, so that a crash or a full disk leaves the old one as it was."""
    write_together({path: [content]})


def write_together(contents: Mapping[Path, Iterable[bytes]]) -> None:
    """Replace all of the files, each with its chunks, or if any of that fails then none."""
    *others, last = contents
    try:
        with ExitStack() as tidy:
            for path, chunks in contents.items():
                tidy.callback(_hidden(path, "partial").unlink, missing_ok=True)
                with _hidden(path, "partial").open("wb") as file:
                    file.writelines(chunks)
                    file.flush()
                    os.fsync(file.fileno())
            with ExitStack() as undo:
                for path in others:
                    if path.is_file():
                        undo.callback(_move, _move(path, _hidden(path, "old")), path)
                    undo.callback(_move(_hidden(path, "partial"), path).unlink)
                path = last
                _move(_hidden(last, "partial"), last)
                undo.pop_all()
            for path in others:
                _hidden(path, "old").unlink(missing_ok=True)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, str(path)) from None


def _move(source: Path, target: Path) -> Path:
    """Windows refuses this while a reader or a virus scanner has either file open, which is seldom for long."""
    for pause in PAUSES:
        try:
            return source.replace(target)
        except PermissionError:
            time.sleep(pause)
    return source.replace(target)


def _hidden(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{suffix}")


def append_after(path: Path, kept_bytes: int, content: bytes) -> int:
    """Write all of the content after a file's first `kept_bytes`, or on a full disk none. Returns the new size."""
    try:
        with path.open("ab") as file:
            file.truncate(kept_bytes)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
    except OSError as fault:
        with suppress(OSError):
            os.truncate(path, kept_bytes)
        raise OSError(fault.errno, fault.strerror, str(path)) from None
    return kept_bytes + len(content)


@contextmanager
def locked(folder: Path, user: str, file: str = "", *, patience: float = 0) -> Iterator[None]:
    """Make the folder, and hold it, or one `file` in it, for one `user`. The lock goes however that process ends.

    It waits `patience` seconds for another to let go. On a file system without locks, a file stands for the lock, and a
    crash can leave that behind.
    """
    from filelock import BaseFileLock, FileLock, SoftFileLock, Timeout

    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock: BaseFileLock = FileLock(_hidden(folder / file, "lock") if file else folder / LOCK)
    try:
        try:
            lock.acquire(timeout=patience)
        except OSError as fault:
            if fault.errno not in NO_LOCKS:
                raise
            (lock := SoftFileLock(f"{lock.lock_file}-held")).acquire(timeout=patience)
    except Timeout:
        raise BadInput(
            f"another {user} is using {folder / file}. If none is, as after a crash on a cluster's file system, delete "
            f"{lock.lock_file}"
        ) from None
    try:
        yield
    finally:
        lock.release()


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def unused(path: Path) -> Path:
    """`path`, or if that is taken the first of `NAME-2`, `NAME-3`, ... that is not."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())


def as_cell(text: str) -> str:
    """For a CSV file. An apostrophe keeps a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text
