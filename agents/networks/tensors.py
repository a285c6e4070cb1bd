"""PyTorch's tensors, packed for a file or a message and unpacked again."""

from collections.abc import Mapping

import safetensors.torch
from torch import Tensor

from meldzoo.agents.networks.torch_state import threads


def pack(tensors: Mapping[str, Tensor]) -> bytes:
    """Each tensor is copied, since safetensors refuses tied weights."""
    return safetensors.torch.save({name: each.detach().cpu().contiguous().clone() for name, each in tensors.items()})


def unpack(packed: bytes) -> dict[str, Tensor]:
    with threads(1):
        return safetensors.torch.load(packed)
