"""Which device, number type and threads a run uses."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from meldzoo.train.config import Config


def pick_device(config: Config) -> torch.device:
    name = config.device
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if not getattr(torch, name).is_available():
        raise ValueError(f"the device {name} is not available to this PyTorch; set device to auto or cpu")
    return torch.device(name, int(os.environ.get("LOCAL_RANK", 0))) if name == "cuda" else torch.device(name)


def pick_dtype(config: Config, device: torch.device) -> torch.dtype:
    """bfloat16 is much faster where there are instructions for it, and much slower where it is emulated."""
    if config.precision != "auto" or config.network.own_class:
        return torch.bfloat16 if config.precision == "bfloat16" else torch.float32
    if device.type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        native = bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    else:
        native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32


@contextmanager
def threads(config: Config) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(config.threads)
    try:
        yield
    finally:
        torch.set_num_threads(before)
