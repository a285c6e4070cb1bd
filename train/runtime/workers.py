"""Workers: more processes on this machine, among which each update's deals are split.

Each has a copy of the network and the optimizer. Their gradients are averaged, so the copies stay the same.
"""

import re
import sys
import time
import warnings
from collections.abc import Iterator
from concurrent import futures
from concurrent.futures import Future
from contextlib import contextmanager

import cloudpickle

from meldzoo.agents.networks.torch_state import threads
from meldzoo.common.errors import BadInput
from meldzoo.common.processes import child
from meldzoo.common.processes.child import describe
from meldzoo.common.processes.cores import MOST_WORKERS
from meldzoo.train.config import Config
from meldzoo.train.runtime.checkpoint import Checkpoint
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.rendezvous import Address
from meldzoo.train.runtime.worker_group import WorkerLost, join, lead
from meldzoo.train.runtime.worker_processes import WorkerProcesses, workers_on_the_cpu
from meldzoo.train.trainer import GATHER, Trainer

POLL_SECONDS = 0.02
LAST_WORDS_SECONDS = 30  # For a worker that has left the group to say why.

_trainers: list[Trainer] = []  # In a worker, its own.


def worker_count(trainer: Trainer) -> int:
    """The first process included."""
    config = trainer.config
    most = MOST_WORKERS if config.deals == "auto" else trainer.games  # `auto` gives each of them a game.
    if config.workers == "auto":
        is_alone = trainer.ranks.count > 1 or trainer.device.type != "cpu"
        return 1 if is_alone else min(workers_on_the_cpu(config), most)
    if config.workers > 1 and trainer.ranks.count > 1:
        raise BadInput("under torchrun, leave workers at auto, and give the processes by --nproc-per-node")
    if config.workers > most:
        raise BadInput(
            f"an update has {trainer.games} games, which is too few for {config.workers} workers: raise deals"
        )
    return config.workers


class Workers:
    """They start up while the first process evaluates and compiles, and then it calls `join`."""

    def __init__(self, trainer: Trainer, processes: WorkerProcesses) -> None:
        self._trainer, self._processes = trainer, processes
        self._calls: list[Future[None]] = []

    def start(self, count: int) -> None:
        settings = self._trainer.config.model_dump_json()
        # A script's or a notebook's own classes cannot be imported, so they are sent.
        code = {
            name: getattr(sys.modules["__main__"], name, None) for name in re.findall(r"\b__main__:(\w+)", settings)
        }
        try:
            given = cloudpickle.dumps(code), settings, self._trainer.checkpoint().as_message()
            self._processes.have(count)
            self._calls = [each.call(_prepare, *given, rank) for rank, each in enumerate(self._processes.children, 1)]
        except Exception as fault:
            self._do_without(fault)

    def join(self) -> None:
        if not (rendezvous := self._processes.rendezvous):
            return
        try:
            if not self._are_prepared():
                return
            children = enumerate(self._processes.children, 1)
            self._calls = [each.call(_work, rendezvous.address, rank) for rank, each in children]
            self._trainer.ranks.join_workers(lead(rendezvous))
        except Exception as fault:
            self._do_without(self.fault(patience=0) or fault)

    def fault(self, patience: float) -> BaseException | None:
        """That of the first worker which has failed."""
        failed = futures.wait(self._calls, patience, futures.FIRST_EXCEPTION).done
        return next((fault for call in self._calls if call in failed and (fault := call.exception())), None)

    def _are_prepared(self) -> bool:
        """Wait until they are, or until a signal asks the run to stop."""
        deadline = time.monotonic() + child.START_SECONDS
        while not self._trainer.stop.signals:
            is_done = all(call.done() for call in self._calls)
            if fault := self.fault(POLL_SECONDS):
                raise fault
            if is_done:
                return True
            if time.monotonic() > deadline:
                raise TimeoutError(f"they were not ready in {child.START_SECONDS:g} seconds")
        return False

    def _do_without(self, fault: BaseException) -> None:
        self._processes.end()
        if self._trainer.config.workers != "auto":
            raise BadInput(f"the workers could not start: {describe(fault)}") from fault
        warnings.warn(f"training in one process, since workers could not start: {describe(fault)}", stacklevel=2)


@contextmanager
def workers_of(trainer: Trainer, count: int, processes: WorkerProcesses) -> Iterator[Workers | None]:
    """An exception in a worker is raised here, as it would be in a run of one process."""
    if count == 1 or trainer.progress == 1:
        processes.end()
        yield None
        return
    workers = Workers(trainer, processes)
    try:
        workers.start(count)
        yield workers
    except WorkerLost as lost:
        fault = workers.fault(LAST_WORDS_SECONDS)
        if isinstance(fault, ChildProcessError):
            raise ConnectionError(f"a worker has stopped ({fault})") from lost
        if fault is None:
            raise
        raise fault from fault.__cause__
    finally:
        processes.end()
        trainer.ranks.leave()


def _prepare(main_code: bytes, settings: str, first_checkpoint: tuple[bytes, bytes], rank: int) -> None:
    vars(sys.modules["__main__"]).update(cloudpickle.loads(main_code))
    config, checkpoint = Config.model_validate_json(settings), Checkpoint.from_message(*first_checkpoint)
    with threads(config.threads):
        _trainers.append(trainer := Trainer(config, Ranks(), checkpoint, checkpoint.counters.device))
        trainer.restore(checkpoint, worker=rank)


def _work(address: Address, rank: int) -> None:
    """A worker updates until it is ended. The first process alone evaluates, writes and decides when to stop."""
    (trainer,) = _trainers
    trainer.ranks.join_workers(join(address, rank))
    try:
        with threads(trainer.config.threads):
            trainer.warm_up()  # Only now, when the first process has compiled all that it needs.
            while True:
                # The first process calls for the next update, or for what it needs for a checkpoint.
                if trainer.ranks.total(0)[0] == GATHER:
                    trainer.gather_own_states()
                else:
                    trainer.update()
    finally:
        trainer.ranks.leave()  # This tells the first process.
