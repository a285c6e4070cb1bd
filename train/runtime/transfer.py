"""Moving tensors between the CPU and the device. With CUDA neither side waits for the other."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike, NDArray
from torch import Tensor

from meldzoo.envs.core.state import Indices


class DeviceTransfer:
    """A copy that nobody waits for needs pinned memory on the CPU's side.

    PyTorch keeps each block that it has pinned, and hands it out again once the copies that use it are done.
    """

    def __init__(self, device: torch.device) -> None:
        self.device, self._pins = device, device.type == "cuda"
        self.is_needed = device.type != "cpu"

    def staging(self, shape: tuple[int, ...], dtype: torch.dtype) -> Tensor:
        """An empty tensor on the CPU, which can be sent without another copy."""
        return torch.empty(shape, dtype=dtype, pin_memory=self._pins)

    def copy(self, source: Tensor, target: Tensor) -> None:
        """From the CPU. It crosses in the target's type, which may be smaller."""
        if self._pins and not (source.dtype == target.dtype and source.is_pinned()):
            source = self.staging(source.shape, target.dtype).copy_(source)
        target.copy_(source, non_blocking=self._pins)

    def send(self, array: ArrayLike) -> Tensor:
        tensor = torch.as_tensor(array)
        if self._pins and tensor.is_cpu:
            tensor = self.staging(tensor.shape, tensor.dtype).copy_(tensor)
        return tensor.to(self.device, non_blocking=self._pins)

    def send_indices(self, indices: Indices, length: int) -> Tensor:
        """Repeated up to the `length`. They cross in 32 bits.

        Spare rows that all had one index would make a GPU's deterministic backward pass add them up one by one.
        """
        if length == len(indices) and not self._pins:
            return self.send(indices)
        padded = self.staging((length,), torch.int32 if self._pins else torch.int64)
        padded.numpy()[:] = np.resize(indices, length)
        return padded.to(self.device, non_blocking=self._pins).long()

    def fetch(self, *tensors: Tensor) -> Callable[[], list[NDArray[Any]]]:
        """Ask for some results. The function that is returned waits for those alone, and not for later work."""
        arriving = [each.to("cpu", non_blocking=self._pins) for each in tensors]
        if not self._pins:
            return lambda: [each.numpy() for each in arriving]
        arrived = torch.cuda.current_stream(self.device).record_event()

        def wait() -> list[NDArray[Any]]:
            arrived.synchronize()
            return [each.numpy().copy() for each in arriving]  # Copies, so that the pinned blocks are free again.

        return wait
