"""Sums over the workers of one machine, through shared memory. For each gradient step, gloo would be too slow."""

import mmap
import socket

import torch
from torch import Tensor

from meldzoo.common.errors import BadInput
from meldzoo.train.runtime.rendezvous import CONNECT_SECONDS, LOOPBACK, ROW_BYTES, Address, Rendezvous, mapped


class WorkerLost(ConnectionError):
    """Another worker has left the group, or died."""


def lead(rendezvous: Rendezvous) -> "WorkerGroup":
    """The first process's group, once each of the others has been told to call `join`."""
    return WorkerGroup(rendezvous.memory, 0, rendezvous.address.workers, rendezvous.peers())


def join(address: Address, rank: int) -> "WorkerGroup":
    first = socket.create_connection((LOOPBACK, address.port), CONNECT_SECONDS)
    return WorkerGroup(mapped(address), rank, address.workers, [first])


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
