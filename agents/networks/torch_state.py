"""PyTorch's global state, borrowed for a while and then left as the user had it."""

import os
import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import torch
import torch.utils.deterministic
from torch.nn.attention import SDPBackend, sdpa_kernel

_this_thread = threading.local()
_seeding = threading.RLock()


@contextmanager
def threads(count: int) -> Iterator[None]:
    """Compute on `count` threads. Where these nest, the outermost decides.

    Our networks are too small to gain much from a second thread. OpenMP's threads spin while they wait for each other,
    so one busy core slows them many times over, and a process that forks after they have started hangs.
    """
    if getattr(_this_thread, "decided", False):
        yield
        return
    before = torch.get_num_threads()
    try:
        _this_thread.decided = True
        if before != count:
            torch.set_num_threads(count)
        yield
    finally:
        _this_thread.decided = False
        if before != count:
            torch.set_num_threads(before)


@contextmanager
def seeded(seed: int, device: torch.device | None = None) -> Iterator[None]:
    """Seed the global generators of PyTorch, NumPy and Python, and on CUDA choose the kernels that are repeatable.

    The whole process shares them, so threads take turns here.
    """
    with _seeding, ExitStack() as restore:
        restore.callback(random.setstate, random.getstate())
        restore.callback(np.random.set_state, np.random.get_state())
        restore.callback(torch.set_rng_state, torch.get_rng_state())
        random.seed(seed)
        np.random.seed(seed % 2**32)
        torch.default_generator.manual_seed(seed)
        if device is not None and device.type == "cuda":
            restore.enter_context(torch.cuda.device(device))  # It is the current GPU that gets the seed.
            # The faster kernels for attention are repeatable only in a mode that would refuse many other operations.
            restore.enter_context(sdpa_kernel(SDPBackend.MATH))
        if device is not None and device.type != "cpu":
            accelerator = getattr(torch, device.type)
            restore.callback(accelerator.set_rng_state, accelerator.get_rng_state(device), device)
            accelerator.manual_seed(seed)
        if device is not None and device.type == "cuda" and not torch.are_deterministic_algorithms_enabled():
            restore.callback(torch.use_deterministic_algorithms, False)
            torch.use_deterministic_algorithms(True, warn_only=True)
            # That mode would also fill all fresh memory, which nothing here reads.
            mode: Any = torch.utils.deterministic
            restore.callback(setattr, mode, "fill_uninitialized_memory", mode.fill_uninitialized_memory)
            mode.fill_uninitialized_memory = False
        yield


def _unlock_in_child() -> None:
    """The thread that held the lock is not in the child."""
    global _seeding
    _seeding = threading.RLock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_unlock_in_child)
