"""`metrics.csv`: a row for each evaluation, with the figures of the update before it."""

import csv
import io
from collections.abc import Mapping
from pathlib import Path

from meldzoo.envs.files import write_whole

METRICS = "metrics.csv"

Row = dict[str, float]


def read_metrics(folder: Path) -> list[Row]:
    path = folder / METRICS
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            rows = [{name: float(value) for name, value in row.items() if value} for row in csv.DictReader(file)]
    except (ValueError, TypeError, csv.Error) as fault:
        raise ValueError(f"{path} is damaged: {fault}") from None
    if not all("steps" in row and "minutes" in row for row in rows):
        raise ValueError(f"{path} is damaged: a row lacks its steps or minutes")
    return rows


class Metrics:
    def __init__(self, folder: Path, steps: int | None) -> None:
        """Keep the rows up to `steps`, where the run is resumed. Later ones were not covered by its checkpoint."""
        self._path = folder / METRICS
        self._rows = []
        if steps is not None and self._path.exists():
            self._rows = [row for row in read_metrics(folder) if row["steps"] <= steps]
        self._changed = True

    def add(self, steps: int, minutes: float, figures: Mapping[str, float]) -> None:
        self._rows.append({"steps": steps, "minutes": minutes, **figures})
        self._changed = True

    def flush(self) -> None:
        if self._changed:
            text = io.StringIO()
            table = csv.DictWriter(text, list({name: None for row in self._rows for name in row}))
            table.writeheader()
            for row in self._rows:
                table.writerow({name: f"{value:.6g}" for name, value in row.items()} | {"steps": int(row["steps"])})
            write_whole(self._path, text.getvalue().encode(errors="replace"))
            self._changed = False
