"""The progress bar, on standard error. Without a terminal it is a line for each evaluation."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, cast

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from meldzoo.common.console import Notices
from meldzoo.train.trainer import Trainer


class Bar:
    def __init__(self, progress: Progress, trainer: Trainer) -> None:
        self._progress, self._trainer = progress, trainer
        self._task = progress.add_task("", total=1, status="")
        self._standing = ""

    def show(self, evaluation: Mapping[str, float]) -> None:
        counters = self._trainer.counters
        settings = self._trainer.config.evaluation
        against = map(settings.label, settings.against)
        if evaluation:
            self._standing = "".join(f", {evaluation[f'points_per_deal/{name}']:+.0f} v {name}" for name in against)
        minutes, seconds = divmod(round(counters.seconds), 60)
        status = f"{minutes}:{seconds:02}, {counters.steps:,} steps{self._standing}"
        self._progress.update(self._task, completed=self._trainer.progress, status=status)
        if evaluation and not self._progress.console.is_terminal:
            self._progress.console.out(f"{self._trainer.progress:4.0%} {status}", highlight=False)


@contextmanager
def progress_bar(trainer: Trainer) -> Iterator[Bar]:
    console = Console(file=cast(IO[str], Notices()), quiet=not trainer.ranks.writes, force_jupyter=False)
    columns = BarColumn(20), TaskProgressColumn(), TextColumn("{task.fields[status]}", markup=False)
    with Progress(*columns, console=console, refresh_per_second=2, disable=not console.is_terminal) as progress:
        yield Bar(progress, trainer)
