"""Which device and number type a run uses."""

import os
import warnings

import torch
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

from meldzoo.common.errors import BadInput
from meldzoo.common.processes.cores import cores
from meldzoo.common.threads import MOST_THREADS
from meldzoo.train.config import Config
from meldzoo.train.runtime.distributed import Ranks


def pick_device(name: str) -> torch.device:
    """`auto` is a CUDA device that works, or else the CPU.

    The ranks on one machine take its GPUs in turn, and share them if there are too few.
    """
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not (torch.backends.mps if name == "mps" else torch.cuda).is_available():
        raise BadInput(f"the device {name} is not available to this PyTorch; set device to auto or cpu")
    if name == "mps":
        return torch.device(name)
    # Before 2.10, PyTorch asks for CUBLAS_WORKSPACE_CONFIG. Its products repeat without that, and are slow with it.
    warnings.filterwarnings("ignore", "Deterministic behavior was enabled .* because it uses CuBLAS")
    gpu = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % torch.cuda.device_count())
    try:
        _run_kernels(gpu)
    except RuntimeError as fault:
        if name != "auto":
            raise BadInput(f"{gpu_fault(fault)}; set device to auto or cpu") from None
        warnings.warn(f"training on the CPU, since {gpu_fault(fault)}", stacklevel=2)
        return torch.device("cpu")
    return gpu


def _run_kernels(device: torch.device) -> None:
    """PyTorch calls a GPU available even if it was built with no kernels for it."""
    square = torch.ones(8, 8, device=device)
    (square @ square).relu().sum().item()


def gpu_fault(fault: RuntimeError) -> str:
    first_line = str(fault).strip().partition("\n")[0]
    return f"this PyTorch cannot compute on the GPU ({first_line})"


def processor_name(device: torch.device) -> str:
    """A GPU's model, or the design of the CPU as LLVM names it, like `znver4`."""
    return torch.cuda.get_device_name(device) if device.type == "cuda" else get_host_cpu_name()


def game_threads(config: Config, ranks: Ranks) -> int:
    """`auto` divides the cores among the workers, and among the ranks or a study's runs on this machine."""
    if config.game_threads != "auto":
        return config.game_threads
    processes = int(os.environ.get("LOCAL_WORLD_SIZE", 1)) * (ranks.count if ranks.are_workers else 1)
    return max(1, min(MOST_THREADS, cores() // processes))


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
