"""A benchmark's file of records. Nothing is ever cut from it that this very benchmark did not write."""

import zlib
from pathlib import Path

from meldzoo.common.errors import BadInput
from meldzoo.common.files import append_after, write_whole

CHUNK_BYTES = 2**20


class GamesFile:
    """A journal vouches for its first `size` bytes, by their `checksum`.

    A part's records reach the file before the journal's line does. So they are first noted in the journal's file
    `pending`, by which what a crash has left can be told from another benchmark's games.
    """

    def __init__(self, path: Path, size: int, checksum: int | None, pending: Path | None) -> None:
        self._path, self._pending, self.size, self.checksum = path, pending, size, 0
        with path.open("a+b") as file:
            file.seek(0)
            while chunk := file.read(min(CHUNK_BYTES, size - file.tell())):
                self.checksum = zlib.crc32(chunk, self.checksum)
            if file.tell() < size or checksum not in (None, self.checksum):
                raise BadInput(f"{path} has lost some of this journal's games: put it back, or use another folder")
            own = pending.read_bytes() if pending and pending.exists() else b""
            if not own.startswith(file.read(len(own) + 1)):
                if not size:
                    raise BadInput(f"{path} exists already: move it, or write the games to another file")
                raise BadInput(
                    f"{path} has other games after the {size:,} bytes of this journal's, as when a copy of the journal "
                    "was carried on: move those away, or use another folder"
                )

    def add(self, records: bytes) -> None:
        if self._pending:
            append_after(self._path, self.size, b"")  # What the old note accounts for goes before the note does.
            write_whole(self._pending, records)
        self.size = append_after(self._path, self.size, records)
        self.checksum = zlib.crc32(records, self.checksum)
