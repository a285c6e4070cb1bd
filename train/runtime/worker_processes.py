"""The processes of a run's workers. This needs no PyTorch, so they can import it while the first process does."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module

from meldzoo.common.processes.child import Child
from meldzoo.common.processes.cores import cores
from meldzoo.train.config import Config
from meldzoo.train.config.pace import usual_deals
from meldzoo.train.runtime.rendezvous import Rendezvous

FEWEST_DEALS = 128  # For each worker that `auto` starts. With fewer, its batches are too small to be quick.


def workers_on_the_cpu(config: Config) -> int:
    if config.workers != "auto":
        return config.workers
    return max(1, min(cores() // config.threads, usual_deals(config) // FEWEST_DEALS))


class WorkerProcesses:
    """One for each worker but the first. They hold nothing that the first process lacks."""

    def __init__(self) -> None:
        self.rendezvous: Rendezvous | None = None
        self.children: list[Child] = []

    def have(self, workers: int) -> None:
        """Start the processes for so many workers, unless they are there."""
        if len(self.children) + 1 != workers:
            self.end()
            self.rendezvous = rendezvous = Rendezvous(workers) if workers > 1 else None
            while rendezvous and len(self.children) + 1 < workers:
                self.children.append(Child(inherited=rendezvous.inherited))
                self.children[-1].call(_import_trainer)

    def end(self) -> None:
        while self.children:
            self.children.pop().end()
        if self.rendezvous:
            self.rendezvous.close()
            self.rendezvous = None


@contextmanager
def started_early(config: Config | None) -> Iterator[WorkerProcesses]:
    """Those that the config is likely to need. A fault in starting them shows when the run asks for them again."""
    processes = WorkerProcesses()
    try:
        if config and config.device in ("auto", "cpu") and os.environ.get("WORLD_SIZE", "1") == "1":
            with suppress(OSError):
                processes.have(min(workers_on_the_cpu(config), usual_deals(config)))
        yield processes
    finally:
        processes.end()


def _import_trainer() -> None:
    import_module("meldzoo.train.runtime.workers")
