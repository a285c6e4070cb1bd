"""Make the suite's reference rows again. It carries on after an interruption."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from meldzoo import train
from meldzoo.train.suites.rows import FORMAT, REFERENCE_FILE, reference_rows
from meldzoo.train.suites.tasks import REFERENCES, SEEDS, VERSION


def main(
    methods: Annotated[list[str] | None, typer.Argument()] = None,
    out: Path = Path("runs/references"),
    seeds: int = SEEDS,
    jobs: int | None = None,
) -> None:
    names = methods or list(REFERENCES)
    found = train.suite([{"name": name} | REFERENCES[name] for name in names], out=out, seeds=seeds, jobs=jobs)
    if found.failures:
        raise SystemExit(f"Nothing is kept, since some runs failed: {found.failures}")
    rows = [row for row in reference_rows() if row.name not in names]
    for row in (row for row in found.rows if not row.reference):
        curve = [(steps, [float(f"{score:.4g}") for score in scores]) for steps, scores in row.curve]
        rows.append(replace(row, reference=True, curve=curve))
    lines = [json.dumps(asdict(row)) for row in sorted(rows, key=lambda row: list(REFERENCES).index(row.name))]
    REFERENCE_FILE.write_text(f'{{"format": {FORMAT}, "version": {VERSION}, "rows": [\n' + ",\n".join(lines) + "\n]}\n")


if __name__ == "__main__":
    typer.run(main)
