"""Learning curves as CSV: a row for each evaluation. They are read however a spreadsheet has saved them."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite, nan
from pathlib import Path

from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_text
from meldzoo.common.validation import brief

METRICS = "metrics.csv"  # In a run's folder.
EXPLOITABILITY = {"greedy": "exploitability/greedy", "sampled": "exploitability/sampled"}
"""By the way of playing, its column."""
MOST_MEGABYTES = 200

Row = dict[str, float]
Columns = dict[str, list[float | None]]


def as_csv(rows: Sequence[Row]) -> bytes:
    text = io.StringIO()
    table = csv.DictWriter(text, list({name: None for row in rows for name in row}))
    table.writeheader()
    for row in rows:
        table.writerow({name: f"{value:.6g}" for name, value in row.items()} | {"steps": int(row["steps"])})
    return text.getvalue().encode(errors="replace")


def as_columns(rows: Sequence[Row]) -> Columns:
    """For JSON, which has no number that is not finite."""
    names = {name: None for row in rows for name in row}
    return {name: [row[name] if isfinite(row.get(name, nan)) else None for row in rows] for name in names}


def as_rows(columns: Mapping[str, Sequence[float | None]]) -> list[Row]:
    return [
        {name: value for name, value in zip(columns, values, strict=True) if value is not None}
        for values in zip(*columns.values(), strict=True)
    ]


def read_curves(path: Path) -> list[Row]:
    """The rows in the order of their `steps`, each without its empty cells."""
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
