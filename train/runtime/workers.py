"""Workers: more processes on this machine, among which each update's deals are split.

Each has a copy of the network and the optimizer. Their gradients are averaged, so the copies stay the same.
"""

import json
import os
import re
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import cloudpickle
import torch

from meldzoo.agents.networks.torch_state import threads
from meldzoo.common.errors import BadInput
from meldzoo.common.processes import Child, cores, end, last_words, spawn
from meldzoo.common.validation import validated
from meldzoo.train.config import BUILT_IN_ALGORITHMS, Config
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

FEWEST_DEALS = 128  # For each worker that `auto` starts. With fewer, its batches are too small to be quick.
POLL_SECONDS = 0.02
# What the first process leaves for the others, in a folder of their own.
SETTINGS, CHECKPOINT, MAIN_CODE = "config.json", "checkpoint", "main.pickle"


def worker_count(trainer: Trainer) -> int:
    """The first process included."""
    config = trainer.config
    if config.workers == "auto":
        # A user's algorithm may keep a state, or count its steps, in a way that does not allow for others.
        is_alone = (
            trainer.ranks.count > 1 or trainer.device.type != "cpu" or config.algorithm not in BUILT_IN_ALGORITHMS
        )
        most = min(cores() // config.threads, config.deals // FEWEST_DEALS, trainer.games)
        return 1 if is_alone or not torch.distributed.is_available() else max(1, most)
    if config.workers > 1 and trainer.ranks.count > 1:
        raise BadInput("under torchrun, leave workers at auto, and give the processes by --nproc-per-node")
    if config.workers > trainer.games:
        raise BadInput(
            f"an update has {trainer.games} games, which is too few for {config.workers} workers: raise deals"
        )
    return config.workers


class Workers:
    """They start up while the first process evaluates and compiles, and then it calls `join`."""

    def __init__(self, trainer: Trainer, folder: Path) -> None:
        self._trainer, self._folder = trainer, folder
        self._children: list[Child] = []

    def start(self, count: int) -> None:
        trainer, folder = self._trainer, self._folder
        settings = trainer.config.model_dump_json()
        # A script's or a notebook's own classes cannot be imported, so they are sent.
        code = {
            name: getattr(sys.modules["__main__"], name, None) for name in re.findall(r"\b__main__:(\w+)", settings)
        }
        try:
            (folder / MAIN_CODE).write_bytes(cloudpickle.dumps(code))
            (folder / SETTINGS).write_text(settings, encoding="utf-8")
            trainer.checkpoint().write(folder / CHECKPOINT)
            for rank in range(1, count):
                with (folder / f"{rank}.log").open("wb") as log:
                    self._children.append(spawn(work, os.fspath(folder), rank, count, output=log))
        except Exception as fault:
            self._do_without(str(fault))

    def join(self) -> None:
        stop, count = self._trainer.stop, len(self._children) + 1
        while not all((self._folder / f"{rank}.ready").exists() for rank in range(1, count)):
            if stop.signals:
                return
            if any(child.poll() is not None for child in self._children):
                return self._do_without(self.last_words())
            time.sleep(POLL_SECONDS)
        if self._children:
            self._trainer.ranks.join_workers(self._folder, 0, count)
            self._trainer.ranks.total(0)

    def last_words(self) -> str:
        """Of the first worker that has ended."""
        for rank, child in enumerate(self._children, 1):
            if child.poll() is not None:
                lines = (self._folder / f"{rank}.log").read_text(errors="replace").splitlines()
                return last_words(lines, child.returncode)
        return "it gave no reason"

    def end(self) -> None:
        """They hold nothing that the first process lacks."""
        end(self._children)

    def _do_without(self, why: str) -> None:
        self.end()
        if self._trainer.config.workers != "auto":
            raise BadInput(f"the workers could not start: {why}")
        warnings.warn(f"training in one process, since workers could not start: {why}", stacklevel=2)


@contextmanager
def workers_of(trainer: Trainer, count: int) -> Iterator[Workers | None]:
    if count == 1 or trainer.progress == 1:
        yield None
        return
    with TemporaryDirectory(prefix="meldzoo-", ignore_cleanup_errors=True) as folder:
        workers = Workers(trainer, Path(folder))
        try:
            workers.start(count)
            yield workers
        except ConnectionError as fault:
            time.sleep(1)  # Its sockets close before it has ended.
            raise ConnectionError(f"a worker has stopped ({workers.last_words()})") from fault
        finally:
            workers.end()
            trainer.ranks.leave()


def work(name: str, rank: int, count: int) -> None:
    """A worker updates until it is ended. The first process alone evaluates, writes and decides when to stop."""
    folder = Path(name)
    vars(sys.modules["__main__"]).update(cloudpickle.loads((folder / MAIN_CODE).read_bytes()))
    config, checkpoint = (
        validated(Config, json.loads((folder / SETTINGS).read_bytes()), "setting"),
        Checkpoint.read(folder / CHECKPOINT),
    )
    with threads(config.threads):
        trainer = Trainer(config, Ranks(), checkpoint)
        trainer.restore(checkpoint)
        (folder / f"{rank}.ready").touch()
        trainer.ranks.join_workers(folder, rank, count)
        trainer.warm_up()  # Only now, when the first process has compiled all that it needs.
        while True:
            trainer.ranks.total(0)  # It answers `join`, and then the question whether a callback has stopped the run.
            trainer.update()
