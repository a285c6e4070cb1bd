"""Which device and number type a run uses."""

import os

import torch
from llvmlite.binding import get_host_cpu_features

from meldzoo.common.errors import BadInput
from meldzoo.train.config import Config


def pick_device(config: Config) -> torch.device:
    """The ranks on one machine take its GPUs in turn, and share them if there are too few."""
    name = config.device
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    if name != "cpu" and not (torch.cuda if name == "cuda" else torch.backends.mps).is_available():
        raise BadInput(f"the device {name} is not available to this PyTorch; set device to auto or cpu")
    if name != "cuda":
        return torch.device(name)
    return torch.device(name, int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())


def pick_dtype(config: Config, device: torch.device, *, mixed_precision: bool = True) -> torch.dtype:
    """bfloat16 is much faster where there are instructions for it, and much slower where it is emulated."""
    if config.precision != "auto" or not mixed_precision:
        return torch.bfloat16 if config.precision == "bfloat16" else torch.float32
    if device.type == "cpu":
        native = _cpu_has_bfloat16()
    else:
        native = device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float32


def _cpu_has_bfloat16() -> bool:
    try:
        features = get_host_cpu_features()
    except RuntimeError:  # LLVM cannot tell on some systems.
        return False
    return bool(features.get("avx512bf16") or features.get("amx-bf16"))
