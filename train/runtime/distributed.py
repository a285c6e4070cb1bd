"""The processes that train one bot together: workers, those of `torchrun`, or this one alone."""

import os
import socket
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, distributed

from meldzoo.train.runtime.shared_memory import LOOPBACK, SharedSum

PATIENCE = timedelta(minutes=10)  # For a rank that is silent but has not hung up, as while it evaluates.
ENDLESS = timedelta(days=20)


@dataclass
class Ranks:
    """They talk over gloo. Gradients go through shared memory among workers, or over NCCL if `connect` finds it."""

    rank: int = 0
    count: int = 1
    group: Any = None
    gpu_group: Any = None
    shared: SharedSum | None = None
    _sent: deque[Tensor] = field(default_factory=lambda: deque(maxlen=4))

    @property
    def writes(self) -> bool:
        """Only the first rank reads or writes the run folder."""
        return self.rank == 0

    @property
    def are_workers(self) -> bool:
        """Workers split an update's deals. Under `torchrun` each rank plays that many of its own."""
        return self.shared is not None

    def join_workers(self, folder: Path, rank: int, count: int) -> None:
        """The group is not PyTorch's default one, which is the user's, and it listens on the loopback address alone."""
        library: Any = distributed
        gloo = library.ProcessGroupGloo
        # PyTorch has no public way to name the address. A worker that ends closes its sockets, so none needs a timeout.
        options = gloo._Options()  # noqa: SLF001
        options._devices, options._timeout = [gloo.create_device(hostname=LOOPBACK)], ENDLESS  # noqa: SLF001
        with _contact():
            self.group = gloo(library.FileStore(os.fspath(folder / "store"), count), rank, count, options)
        self.rank, self.count, path = rank, count, folder / "sums"
        if rank:
            first = socket.create_connection((LOOPBACK, int(self.total(0)[0])))
            self.total(0)
            self.shared = SharedSum(path, rank, count, [first])
            return
        SharedSum.make_file(path, count)
        with socket.create_server((LOOPBACK, 0), backlog=count) as server:
            self.total(server.getsockname()[1])
            self.total(0)  # They have all connected, so none can be waited for in vain.
            self.shared = SharedSum(path, rank, count, [server.accept()[0] for _ in range(1, count)])

    def leave(self) -> None:
        if self.shared:
            self.shared.close()
        self.group, self.shared, self.count = None, None, 1

    def connect(self, device: torch.device) -> None:
        """NCCL needs every rank to have a GPU of its own."""
        if self.count > 1:
            on_this_machine = int(os.environ.get("LOCAL_WORLD_SIZE", self.count))
            able = device.type == "cuda" and distributed.is_nccl_available()
            if self.total(able and on_this_machine <= torch.cuda.device_count())[0] == self.count:
                with _contact():
                    self.gpu_group = distributed.new_group(backend="nccl", timeout=PATIENCE)

    def average(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its mean over the ranks."""
        if self.count > 1 and tensors:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            with _contact():
                if self.shared and flat.dtype == torch.float32:
                    self.shared.sum_(on_cpu := flat.cpu())
                    flat = on_cpu.to(flat.device)
                elif self.gpu_group is None:
                    self.group.allreduce([on_cpu := self._kept(flat.cpu())]).wait()
                    flat = on_cpu.to(flat.device)
                else:
                    distributed.all_reduce(flat, group=self.gpu_group)
            for tensor, mean in zip(
                tensors, flat.div_(self.count).split([each.numel() for each in tensors]), strict=True
            ):
                tensor.copy_(mean.view_as(tensor))

    def total(self, *numbers: float) -> list[float]:
        """Each number summed over the ranks."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        if self.count > 1:
            with _contact():
                self.group.allreduce([self._kept(sums)]).wait()
        return sums.tolist()

    def share(self, content: bytes) -> bytes:
        """The first rank's `content`."""
        if self.count == 1:
            return content
        size = int(self.total(len(content) * self.writes)[0])
        if size == 0:
            return b""
        buffer = torch.frombuffer(bytearray(content if self.writes else size), dtype=torch.uint8)
        with _contact():
            self.group.broadcast([self._kept(buffer)]).wait()
        return buffer.numpy().tobytes()

    def _kept(self, tensor: Tensor) -> Tensor:
        """Python must be the last to let go of what gloo is given.

        A thread of gloo's that frees a tensor waits for the GIL, which PyTorch 2.4 holds while it ends that thread.
        """
        self._sent.append(tensor)
        return tensor


@contextmanager
def _contact() -> Iterator[None]:
    try:
        yield
    except RuntimeError as fault:
        raise ConnectionError("another rank has stopped, so this one does too") from fault


@contextmanager
def joined() -> Iterator[Ranks]:
    """Join the group that `torchrun` describes in the environment, if it does."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Ranks()
        return
    distributed.init_process_group("gloo", timeout=PATIENCE)
    # It outlives the group: see `_kept`.
    ranks = Ranks(distributed.get_rank(), distributed.get_world_size(), distributed.group.WORLD)
    try:
        yield ranks
    finally:
        ranks.leave()
        distributed.destroy_process_group()
