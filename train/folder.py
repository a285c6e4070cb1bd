"""A run's folder: who may write to it, and what is kept there."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import yaml
from filelock import FileLock, Timeout

from meldzoo.agents.loading import BOT_FILE
from meldzoo.agents.storage import read_tensors, write_tensors
from meldzoo.envs.files import write_whole
from meldzoo.train.config import CONFIG, Config
from meldzoo.train.trainer import Counters, Trainer

CHECKPOINT = "checkpoint.safetensors"
LOCK = ".lock"


def fresh_folder(variant: str) -> Path:
    """Make the first of `runs/VARIANT`, `runs/VARIANT-2`, ... that is not there yet."""
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        folder = Path("runs", variant if number == 1 else f"{variant}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@contextmanager
def claimed(folder: Path, *, new: bool) -> Iterator[None]:
    """Hold the folder for one trainer. The system lets go of the lock however that trainer ends."""
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise ValueError(f"another trainer is using {folder}") from None
    try:
        if new and any((folder / name).exists() for name in (CONFIG, CHECKPOINT, BOT_FILE)):
            raise ValueError(f"{folder} already holds a run: resume it, or train into another folder")
        yield
    finally:
        lock.release()


def save_config(folder: Path, config: Config) -> None:
    write_whole(folder / CONFIG, yaml.safe_dump(config.model_dump(), sort_keys=False, allow_unicode=True).encode())


def save(folder: Path, trainer: Trainer) -> None:
    tensors = trainer.tensors()
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise FloatingPointError("the weights are not finite")
    write_tensors(folder / CHECKPOINT, tensors, trainer.counters)
    trainer.bot()._save(folder / BOT_FILE)


def restore(folder: Path, trainer: Trainer) -> None:
    tensors, counters = read_tensors(folder / CHECKPOINT, Counters)
    if counters.variant != trainer.config.variant:
        raise ValueError(f"{folder / CHECKPOINT} is of {counters.variant}, but {CONFIG} says {trainer.config.variant}")
    try:
        trainer.restore(tensors, counters)
    except (RuntimeError, KeyError):
        raise ValueError(f"{folder / CHECKPOINT} does not fit the network in {CONFIG}") from None
