"""The learning curves: a row for each evaluation, with the figures of the update before it.

The checkpoint keeps them, and `metrics.csv` is an export. People open that in spreadsheets, which save it in their own
ways and on Windows lock it. None of that stops a run.
"""

import warnings
from collections.abc import Mapping
from math import isfinite
from pathlib import Path

from meldzoo.common.curve_files import METRICS, Row, as_csv, read_curves
from meldzoo.common.files import unused, write_whole

EDITED = "metrics-edited.csv"


def read_metrics(folder: Path) -> list[Row]:
    return read_curves(folder / METRICS)


class Metrics:
    def __init__(self, folder: Path, rows: list[Row]) -> None:
        self._path, self.rows, self._exported = folder / METRICS, rows, -1

    def add(self, steps: int, minutes: float, figures: Mapping[str, float]) -> None:
        row = {"steps": steps, "minutes": minutes, **figures}
        self.rows.append({name: float(value) for name, value in row.items() if isfinite(value)})

    def export(self) -> None:
        """A file that is not an earlier export is someone's work, and is kept under another name."""
        if self._exported == len(self.rows) or not self.rows:
            return
        try:
            theirs = self._path.read_bytes() if self._path.exists() else b""
            if theirs.strip() and theirs != as_csv(self.rows[: theirs.count(b"\n") - 1]):
                self._path.rename(copy := unused(self._path.with_name(EDITED)))
                warnings.warn(f"{self._path} differs from the checkpoint, and is kept as {copy.name}", stacklevel=2)
            write_whole(self._path, as_csv(self.rows))
            self._exported = len(self.rows)
        except OSError as fault:
            warnings.warn(f"cannot write {self._path} ({fault.strerror}), so it is out of date", stacklevel=2)
