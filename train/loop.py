"""The training loop: updates, with evaluations, snapshots and checkpoints between them."""

import time
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from meldzoo.common.curve_files import as_rows
from meldzoo.train.arguments import Callback
from meldzoo.train.config.pace import points_passed
from meldzoo.train.evaluation import Evaluator
from meldzoo.train.reporting.metrics import Metrics
from meldzoo.train.reporting.progress import progress_bar
from meldzoo.train.reporting.tensorboard import TensorBoardWriter
from meldzoo.train.runtime import folder as files
from meldzoo.train.runtime.workers import Workers
from meldzoo.train.trainer import Trainer


class Loop:
    """Every rank updates. The first alone evaluates, writes and calls back."""

    def __init__(self, trainer: Trainer, evaluator: Evaluator, folder: Path, callbacks: Sequence[Callback]) -> None:
        self.trainer, self._evaluator, self._folder, self._writes = trainer, evaluator, folder, trainer.ranks.writes
        self._tensorboard = TensorBoardWriter(folder)
        self._metrics = Metrics(folder, as_rows(trainer.counters.curves))
        self._callbacks = callbacks
        self._saved, self._is_behind = 0.0, False

    def run(self, workers: Workers | None) -> bool:
        """Train, and leave the run saved. Say whether it ended by its length or a callback, and not by a signal."""
        is_called_off = self._train(workers)
        self._gather()
        if self._is_behind or not is_called_off:
            self._save()
        return is_called_off or (self.trainer.progress == 1 and not self._is_evaluation_due())

    def _train(self, workers: Workers | None) -> bool:
        """Say whether a callback has stopped it."""
        trainer = self.trainer
        self._tensorboard.describe(trainer.config, trainer.settings_section)
        point = self._evaluate({})
        self._save_if_possible()
        if self._is_called_off(point):
            return True
        if trainer.progress < 1:
            trainer.stop.attempt(trainer.warm_up)
        if workers:
            workers.join()
        with progress_bar(trainer) as bar:
            bar.show(point)
            while trainer.progress < 1 and (figures := self._update()) is not None:
                bar.show(point := self._evaluate(figures))
                is_late = time.monotonic() - self._saved >= trainer.config.checkpoint_seconds
                if self._as_the_first_rank_says(bool(point and self._callbacks) or is_late):
                    self._gather()
                    self._save_if_possible()
                if self._is_called_off(point):
                    return True
        return False

    def _update(self) -> dict[str, float] | None:
        trainer, before = self.trainer, self.trainer.counters.steps
        if trainer.ranks.are_workers:
            trainer.ranks.barrier()  # They wait here between updates.
        if (figures := trainer.update()) is not None and self._writes:
            self._tensorboard.scalars(figures, trainer.counters.steps)
            files.save_snapshots(self._folder, trainer, before)
        return figures

    def _is_evaluation_due(self) -> bool:
        """It goes by the last row of the curves, so an evaluation that a signal cut short is made on resuming."""
        config, now, rows = self.trainer.config, self.trainer.counters, self._metrics.rows
        if not (self._writes and rows):
            return self._writes
        before = points_passed(config, rows[-1]["steps"], 60 * rows[-1]["minutes"])
        is_time = self.trainer.progress == 1 or points_passed(config, now.steps, now.seconds) > before
        return is_time and now.steps > rows[-1]["steps"]

    def _evaluate(self, learning: dict[str, float]) -> dict[str, float]:
        """Add a point to the curves if one is due, and return its row."""
        evaluator, counters = self._evaluator, self.trainer.counters
        if not self._is_evaluation_due():
            return {}
        found = self.trainer.stop.attempt(lambda: (evaluator.figures(), evaluator.sample_deal()))
        if found is None:
            return {}
        (figures, sample), minutes = found, counters.seconds / 60
        self._tensorboard.evaluation(figures | {"charts/minutes": minutes}, counters.steps)
        self._tensorboard.text("sample_deal", sample, counters.steps)
        self._metrics.add(counters.steps, minutes, figures | learning)
        return {"minutes": minutes} | figures | learning

    def _is_called_off(self, point: dict[str, float]) -> bool:
        answers = [callback(self.trainer.counters.steps, dict(point)) for callback in self._callbacks if point]
        is_off, ranks = any(isinstance(each, bool | np.bool_) and each for each in answers), self.trainer.ranks
        return is_off if ranks.are_workers else bool(ranks.total(is_off)[0])

    def _as_the_first_rank_says(self, answer: bool) -> bool:
        ranks = self.trainer.ranks
        return answer if ranks.are_workers else bool(ranks.total(answer and self._writes)[0])

    def _gather(self) -> None:
        """Under torchrun, every rank gives its own state to the next checkpoint. Workers are asked for theirs."""
        if not self.trainer.ranks.are_workers:
            self.trainer.gather_own_states()

    def _save_if_possible(self) -> None:
        """On Windows a file that another program holds open cannot be replaced. The next checkpoint tries again."""
        try:
            self._save()
        except PermissionError as fault:
            warnings.warn(f"cannot replace {fault.filename} ({fault.strerror}), so it is out of date", stacklevel=2)
            self._saved, self._is_behind = time.monotonic(), True

    def _save(self) -> None:
        if self._writes:
            files.save(self._folder, self.trainer, self._metrics.rows)
            self._metrics.export()
            self._tensorboard.flush()
        self._saved, self._is_behind = time.monotonic(), False
