"""Sums over the workers of one machine, through shared memory. For each gradient step, gloo would be too slow."""

import mmap
import secrets
import socket
import sys
import tempfile
from contextlib import ExitStack
from typing import NamedTuple

import torch
from torch import Tensor

from meldzoo.common.errors import BadInput

LOOPBACK = "127.0.0.1"
ROW_BYTES = 2**20  # What each worker gives to one exchange. A longer tensor takes several.
CONNECT_SECONDS = 60


class WorkerLost(ConnectionError):
    """Another worker has left the group, or died."""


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
            self._memory = _mapped(self.address)
            self.close = stack.pop_all().close

    def group(self) -> "WorkerGroup":
        """The first process's, once each of the others has been told to call `join`."""
        peers = [self._server.accept()[0] for _ in range(1, self.address.workers)]
        self._server.close()
        return WorkerGroup(self._memory, 0, self.address.workers, peers)


def join(address: Address, rank: int) -> "WorkerGroup":
    first = socket.create_connection((LOOPBACK, address.port), CONNECT_SECONDS)
    return WorkerGroup(_mapped(address), rank, address.workers, [first])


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


def _mapped(address: Address) -> mmap.mmap:
    if sys.platform == "win32":
        return mmap.mmap(-1, _size(address.workers), tagname=str(address.memory))
    return mmap.mmap(int(address.memory), _size(address.workers))


class WorkerGroup:
    """Each worker writes its own row of the memory, waits for the others, and adds up all the rows in the same order.

    There are two sets of rows, used in turn, since one worker may write the next before another has read the last.
    """

    def __init__(self, memory: mmap.mmap, rank: int, count: int, peers: list[socket.socket]) -> None:
        """The first worker has a socket to each of the others, and they have one to it."""
        self._rows = torch.frombuffer(memory, dtype=torch.uint8).view(2, count, ROW_BYTES)
        self.rank, self.count, self._peers, self._turn = rank, count, peers, 0
        for peer in peers:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            peer.settimeout(None)

    def sum_(self, flat: Tensor) -> None:
        for part in flat.split(ROW_BYTES // flat.element_size()):
            self._turn = 1 - self._turn
            rows = self._rows[self._turn].view(flat.dtype)[:, : len(part)]
            rows[self.rank] = part
            self._meet(flat.element_size())
            torch.sum(rows, dim=0, out=part)

    def close(self) -> None:
        for peer in self._peers:
            peer.close()

    def _meet(self, kind: int) -> None:
        """A barrier. The others report to the first, which lets them go on. Of two, each need only tell the other.

        Each says what `kind` of number it has come to add, so that gradients are never added to counters.
        """
        is_hub = len(self._peers) > 1
        try:
            for is_sending in (not is_hub, is_hub):
                for peer in self._peers:
                    if is_sending:
                        peer.sendall(bytes([kind]))
                    elif not (theirs := peer.recv(1)):
                        raise ConnectionResetError
                    elif theirs[0] != kind:
                        raise BadInput(
                            "the algorithm called step more often in one worker than in another: set workers=1"
                        )
        except ConnectionError:
            raise WorkerLost("a worker has stopped") from None
