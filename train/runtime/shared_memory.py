"""Sums over the workers through shared memory. For each gradient step, gloo's sockets and threads are too slow."""

import socket
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

LOOPBACK = "127.0.0.1"
LENGTH = 2**18  # Numbers in one exchange. A longer tensor takes several.


class SharedSum:
    """Each worker writes its own row of a file, waits for the others, and adds up all the rows in the same order.

    There are two sets of rows, used in turn, since one worker may write the next before another has read the last.
    """

    def __init__(self, path: Path, rank: int, count: int, peers: list[socket.socket]) -> None:
        """The first worker has a socket to each of the others, and they have one to it."""
        self._rows = torch.from_numpy(np.memmap(path, np.float32, "r+", shape=(2, count, LENGTH)))
        self._rank, self._peers, self._turn = rank, peers, 0
        for peer in peers:
            peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            peer.settimeout(None)

    @staticmethod
    def make_file(path: Path, count: int) -> None:
        path.write_bytes(bytes(2 * count * LENGTH * 4))

    def sum_(self, flat: Tensor) -> None:
        for part in flat.split(LENGTH):
            self._turn = 1 - self._turn
            rows = self._rows[self._turn, :, : len(part)]
            rows[self._rank] = part
            self._meet()
            torch.sum(rows, dim=0, out=part)

    def close(self) -> None:
        for peer in self._peers:
            peer.close()

    def _meet(self) -> None:
        """A barrier. The others report to the first, which lets them go on. Of two, each need only tell the other."""
        is_hub = len(self._peers) > 1
        for is_sending in (not is_hub, is_hub):
            for peer in self._peers:
                if is_sending:
                    peer.sendall(b".")
                elif not peer.recv(1):
                    raise ConnectionError("another worker has stopped")
