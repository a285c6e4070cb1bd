"""Reading files as people save them, and writing files so that nothing is lost."""

import os
from itertools import count
from pathlib import Path


def read_text(path: Path, most_megabytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(most_megabytes * 10**6 + 1)
        if len(content) > most_megabytes * 10**6:
            raise ValueError(f"{path} is refused: it is larger than {most_megabytes} MB")
        return _decode(content)
    except OSError as fault:
        raise ValueError(f"cannot read {path}: {fault.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path} is not text in UTF-8 or UTF-16") from None


def _decode(content: bytes) -> str:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        return content.decode("utf-16")
    if b"\0" in content[:2]:  # UTF-16 without its mark.
        return content.decode("utf-16-be" if content[0] == 0 else "utf-16-le")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252")


def write_whole(path: Path, content: bytes) -> None:
    """Replace a file at a stroke, so that a crash or a full disk leaves the old one as it was."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as fault:
        raise OSError(fault.errno, fault.strerror, str(path)) from None


def unused(path: Path) -> Path:
    """`path`, or if that is taken the first of `NAME-2`, `NAME-3`, ... that is not."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())
