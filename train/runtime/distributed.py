"""The processes that train one bot together: workers, those of `torchrun`, or this one alone."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

import torch
from torch import Tensor, distributed

from meldzoo.train.runtime.worker_group import WorkerGroup

PATIENCE = timedelta(minutes=10)  # For a rank that is silent but has not hung up, as while it evaluates.


@dataclass
class Ranks:
    """Workers talk through shared memory. The ranks of `torchrun` use gloo, and NCCL if `connect` finds it."""

    rank: int = 0
    count: int = 1
    group: Any = None
    gpu_group: Any = None
    workers: WorkerGroup | None = None
    _sent: deque[Tensor] = field(default_factory=lambda: deque(maxlen=4))

    @property
    def writes(self) -> bool:
        """Only the first rank reads or writes the run folder."""
        return self.rank == 0

    @property
    def are_workers(self) -> bool:
        """Workers split an update's deals. Under `torchrun` each rank plays that many of its own."""
        return self.workers is not None

    def join_workers(self, workers: WorkerGroup) -> None:
        self.rank, self.count, self.workers = workers.rank, workers.count, workers

    def leave(self) -> None:
        if self.workers:
            self.workers.close()
        self.group, self.workers, self.count = None, None, 1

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
            if self.gpu_group is None:
                flat = self._summed(flat.cpu()).to(flat.device)
            else:
                with _contact():
                    distributed.all_reduce(flat, group=self.gpu_group)
            for tensor, mean in zip(
                tensors, flat.div_(self.count).split([each.numel() for each in tensors]), strict=True
            ):
                tensor.copy_(mean.view_as(tensor))

    def total(self, *numbers: float) -> list[float]:
        """Each number summed over the ranks."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        return (self._summed(sums) if self.count > 1 else sums).tolist()

    def barrier(self) -> None:
        """Wait for the others."""
        self.total(0)

    def gather(self, content: bytes) -> list[bytes]:
        """Each rank's `content`, in their order."""
        lengths = list(map(int, self.total(*(len(content) * (rank == self.rank) for rank in range(self.count)))))
        parts = (joined := torch.zeros(sum(lengths), dtype=torch.uint8)).split(lengths)
        parts[self.rank].copy_(torch.frombuffer(bytearray(content), dtype=torch.uint8))
        return [part.numpy().tobytes() for part in self._summed(joined).split(lengths)]

    def share(self, content: bytes) -> bytes:
        """The first rank's `content`. Workers have no need of it."""
        if self.count == 1:
            return content
        size = int(self.total(len(content) * self.writes)[0])
        if size == 0:
            return b""
        buffer = torch.frombuffer(bytearray(content if self.writes else size), dtype=torch.uint8)
        with _contact():
            self.group.broadcast([self._kept(buffer)]).wait()
        return buffer.numpy().tobytes()

    def _summed(self, on_cpu: Tensor) -> Tensor:
        """In place."""
        if self.workers:
            self.workers.sum_(on_cpu)
        else:
            with _contact():
                self.group.allreduce([self._kept(on_cpu)]).wait()
        return on_cpu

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
        cause = str(fault).strip().partition("\n")[0]
        raise ConnectionError(f"the exchange with the other ranks failed, as when one has stopped ({cause})") from fault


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
