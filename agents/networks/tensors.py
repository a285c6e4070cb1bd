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


def prefixed(groups: Mapping[str, Mapping[str, Tensor]]) -> dict[str, Tensor]:
    return {f"{group}/{name}": tensor for group, tensors in groups.items() for name, tensor in tensors.items()}


def by_prefix(tensors: Mapping[str, Tensor]) -> dict[str, dict[str, Tensor]]:
    groups: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        group, _, name = key.partition("/")
        groups.setdefault(group, {})[name] = tensor
    return groups
