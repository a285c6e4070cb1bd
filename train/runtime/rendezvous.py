"""The shared memory and the socket at which a run's workers meet."""

import mmap
import secrets
import socket
import sys
import tempfile
from contextlib import ExitStack
from typing import NamedTuple

LOOPBACK = "127.0.0.1"
ROW_BYTES = 2**20  # What each worker gives to one exchange. A longer tensor takes several.
CONNECT_SECONDS = 60


class Address(NamedTuple):
    """How a worker finds its group."""

    workers: int
    port: int
    memory: int | str
    """The descriptor of the shared memory, which the worker inherits, or on Windows its name."""


class Rendezvous:
    """What the first process prepares for the others. The memory has no file, so it cannot be left behind."""

    def __init__(self, count: int) -> None:
        with ExitStack() as stack:
            self._server = stack.enter_context(socket.create_server((LOOPBACK, 0), backlog=count))
            self._server.settimeout(CONNECT_SECONDS)
            memory = f"meldzoo-{secrets.token_hex(8)}" if sys.platform == "win32" else _nameless_file(count, stack)
            self.address = Address(count, self._server.getsockname()[1], memory)
            self.inherited = [memory] if isinstance(memory, int) else []
            self.memory = mapped(self.address)
            self.close = stack.pop_all().close

    def peers(self) -> list[socket.socket]:
        """A socket to each of the other workers, once they have been told to connect."""
        peers = [self._server.accept()[0] for _ in range(1, self.address.workers)]
        self._server.close()
        return peers


def _nameless_file(count: int, stack: ExitStack) -> int:
    """It is written out in full, since a disk that filled up later would kill the process without a word."""
    try:
        file = stack.enter_context(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
        while file.tell() < _size(count):
            file.write(bytes(ROW_BYTES))
    except OSError as fault:
        where = tempfile.tempdir or "any temporary folder"
        raise OSError(
            f"cannot write their {_size(count) >> 20} MB of scratch space in {where}: {fault.strerror}"
        ) from None
    return file.fileno()


def _size(count: int) -> int:
    return 2 * count * ROW_BYTES


def mapped(address: Address) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, _size(address.workers), tagname=str(address.memory))
    return mmap.mmap(int(address.memory), _size(address.workers))
