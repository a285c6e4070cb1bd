"""The processes that train one bot together under `torchrun`, or this one alone."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import Tensor, distributed

PATIENCE = timedelta(minutes=10)  # For a rank that is silent but has not hung up, as while it evaluates.


@dataclass(frozen=True)
class Ranks:
    rank: int = 0
    count: int = 1

    @property
    def writes(self) -> bool:
        """Only the first rank reads or writes the run folder."""
        return self.rank == 0

    def average(self, tensors: Sequence[Tensor]) -> None:
        """Replace each tensor by its mean over the ranks."""
        if self.count > 1:
            flat = torch.cat([tensor.flatten() for tensor in tensors])
            with _contact():
                distributed.all_reduce(flat)
            for tensor, total in zip(tensors, flat.split([tensor.numel() for tensor in tensors]), strict=True):
                tensor.copy_(total.view_as(tensor) / self.count)

    def total(self, *numbers: float) -> list[float]:
        """Each number summed over the ranks."""
        sums = torch.tensor(numbers, dtype=torch.float64)
        if self.count > 1:
            with _contact():
                distributed.all_reduce(sums)
        return sums.tolist()

    def share(self, content: bytes) -> bytes:
        """The first rank's `content`."""
        if self.count == 1:
            return content
        size = int(self.total(len(content) * self.writes)[0])
        buffer = torch.frombuffer(bytearray(content if self.writes else size), dtype=torch.uint8)
        with _contact():
            distributed.broadcast(buffer, src=0)
        return buffer.numpy().tobytes()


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
    distributed.init_process_group("cpu:gloo,cuda:nccl" if torch.cuda.is_available() else "gloo", timeout=PATIENCE)
    try:
        yield Ranks(distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
