"""The training loop: updates, with evaluations and checkpoints between them."""

import time
from pathlib import Path

from meldzoo.train.evaluation import Evaluator
from meldzoo.train.reporting.metrics import Metrics
from meldzoo.train.reporting.progress import progress_bar
from meldzoo.train.reporting.tensorboard import TensorBoardWriter
from meldzoo.train.runtime import folder as files
from meldzoo.train.trainer import Trainer


class Loop:
    """Every rank updates. The first alone evaluates and writes."""

    def __init__(self, trainer: Trainer, evaluator: Evaluator, folder: Path, *, resumed: bool) -> None:
        self.trainer, self._evaluator, self._folder, self._writes = trainer, evaluator, folder, trainer.ranks.writes
        self._tensorboard = TensorBoardWriter(folder)
        self._metrics = Metrics(folder, trainer.counters.steps if resumed and self._writes else None)
        self._saved = 0.0

    def run(self) -> bool:
        """Train until the run is done or is asked to stop, leave it saved, and say whether it is done."""
        trainer = self.trainer
        self._tensorboard.describe(trainer.config)
        first = self._evaluate({})
        self._save()
        if trainer.progress < 1:
            trainer.stop.attempt(trainer.warm_up)
        with progress_bar(trainer) as bar:
            bar.show(first)
            while trainer.progress < 1 and (figures := trainer.update()) is not None:
                if self._writes:
                    self._tensorboard.scalars(figures, trainer.counters.steps)
                bar.show(self._evaluate(figures))
                if time.monotonic() - self._saved >= trainer.config.checkpoint_seconds:
                    self._save()
        self._save()
        return trainer.progress == 1 and not self._is_evaluation_due()

    def _is_evaluation_due(self) -> bool:
        """It goes by the last row of the curves, so an evaluation that a signal cut short is made on resuming."""
        steps, last, every = self.trainer.counters.steps, self._metrics.last_steps, self.trainer.config.evaluation.every
        return self._writes and (
            last is None or steps // every > last // every or (self.trainer.progress == 1 and steps > last)
        )

    def _evaluate(self, learning: dict[str, float]) -> dict[str, float]:
        """Add a point to the curves if one is due, and return its figures."""
        evaluator, counters = self._evaluator, self.trainer.counters
        if not self._is_evaluation_due():
            return {}
        found = self.trainer.stop.attempt(lambda: (evaluator.figures(), evaluator.sample_deal()))
        if found is None:
            return {}
        (figures, sample), minutes = found, counters.seconds / 60
        self._tensorboard.scalars(figures | {"charts/minutes": minutes}, counters.steps)
        self._tensorboard.text("sample_deal", sample, counters.steps)
        self._metrics.add(counters.steps, minutes, figures | learning)
        return figures

    def _save(self) -> None:
        if self._writes:
            self._metrics.flush()
            files.save(self._folder, self.trainer)
            self._tensorboard.flush()
        self._saved = time.monotonic()
