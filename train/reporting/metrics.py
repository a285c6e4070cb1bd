"""`metrics.csv`: a row for each evaluation, with the figures of the update before it.

People open it in spreadsheets, which save it in their own ways and on Windows lock it. None of that stops a run.
"""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from math import isfinite, nan
from pathlib import Path

from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text, unused, write_whole
from meldzoo.common.validation import brief

METRICS = "metrics.csv"
PENDING = "metrics-pending.csv"  # Stands in while METRICS cannot be written.
EDITED = "metrics-edited.csv"
MOST_MEGABYTES = 200

Row = dict[str, float]


def read_metrics(folder: Path) -> list[Row]:
    return _rows_in(folder / PENDING if (folder / PENDING).is_file() else folder / METRICS)


def readable_metrics(folder: Path) -> list[Row]:
    """`read_metrics`, or no rows if the file is missing or beyond reading."""
    try:
        return read_metrics(folder)
    except BadInput:
        return []


def _rows_in(path: Path) -> list[Row]:
    lines = read_text(path, MOST_MEGABYTES).splitlines(keepends=True)
    try:
        for number, line in enumerate(lines):  # A title may stand above the header.
            for delimiter in ",;\t":
                names = [name.strip() for name in next(csv.reader([line], delimiter=delimiter))]
                names = [name if "/" in name else name.lower() for name in names]
                if {"steps", "minutes"} <= set(names):
                    rows = _parsed(names, csv.reader(lines[number + 1 :], delimiter=delimiter), path)
                    return sorted(rows, key=lambda row: row["steps"])
    except csv.Error as fault:
        raise BadInput(f"{path} is damaged: {fault}") from None
    if "".join(lines).strip():
        raise BadInput(f"{path} is damaged: no line names the columns steps and minutes")
    return []


def _parsed(names: list[str], records: Iterable[list[str]], path: Path) -> Iterator[Row]:
    """Empty rows, totals and notes are passed over. Text in a column of our own is warned of."""
    for record in records:
        cells = {name: cell.strip() for name, cell in zip(names, record, strict=False) if name and cell.strip()}
        if re.fullmatch(r"\d{1,3}([.,'\s]\d{3})+", steps := cells.get("steps", "")):
            cells["steps"] = re.sub(r"\D", "", steps)
        row = {name: value for name, cell in cells.items() if (value := _number(cell)) is not None}
        if not isfinite(row.get("steps", nan)):
            continue
        if not isfinite(row.get("minutes", nan)):
            warnings.warn(
                f"{path}: the row for {row['steps']:.0f} steps is left out, for lack of minutes", stacklevel=2
            )
            continue
        if unread := [name for name in cells if name not in row and "/" in name]:
            warnings.warn(f"{path}: {brief(cells[unread[0]])} under {unread[0]} is not a number", stacklevel=2)
        yield row


def _number(cell: str) -> float | None:
    """The last point or comma is the decimal mark, and any before it part the thousands. A percent sign is read too."""
    digits = re.sub(r"(?<=\d)[\s'.,](?=\d{3}\b.*[.,])|(?<=\d)[\s'](?=\d{3}\b)", "", cell.removesuffix("%"))
    try:
        return float(digits.replace(",", ".").replace("\N{MINUS SIGN}", "-")) / 100 ** cell.endswith("%")
    except ValueError:
        return None


def _as_csv(rows: list[Row]) -> bytes:
    text = io.StringIO()
    table = csv.DictWriter(text, list({name: None for row in rows for name in row}))
    table.writeheader()
    for row in rows:
        table.writerow({name: f"{value:.6g}" for name, value in row.items()} | {"steps": int(row["steps"])})
    return text.getvalue().encode(errors="replace")


class Metrics:
    def __init__(self, folder: Path, steps: int | None) -> None:
        """Keep the rows up to `steps`, where the run is resumed. Later ones were not covered by its checkpoint."""
        found = [] if steps is None else readable_metrics(folder)
        self._folder, self._changed = folder, True
        self._rows = [row for row in found if row["steps"] <= steps] if steps is not None else []
        self._written = _as_csv(found)  # A file that holds anything else is the user's work.

    @property
    def last_steps(self) -> int | None:
        return int(self._rows[-1]["steps"]) if self._rows else None

    def add(self, steps: int, minutes: float, figures: Mapping[str, float]) -> None:
        self._rows.append({"steps": steps, "minutes": minutes, **figures})
        self._changed = True

    def flush(self) -> None:
        if not self._changed:
            return
        path, pending, content = self._folder / METRICS, self._folder / PENDING, _as_csv(self._rows)
        try:
            if path.exists() and not self._written.startswith(theirs := path.read_bytes()):
                write_whole(copy := unused(self._folder / EDITED), theirs)
                self._written = theirs
                warnings.warn(f"{path} was changed by another program; that copy is kept as {copy.name}", stacklevel=2)
            write_whole(path, content)
            pending.unlink(missing_ok=True)
            self._written, self._changed = content, False
        except OSError as fault:
            warnings.warn(f"cannot write {path} ({fault.strerror}), so its rows go to {PENDING}", stacklevel=2)
            with suppress(OSError):
                write_whole(pending, content)
