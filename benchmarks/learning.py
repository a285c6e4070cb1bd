"""Strength per minute: train presets from scratch, and print when each run draws level with the heuristic.

A run has drawn level at the first evaluation from which it never again falls below 0. Its last weights are then
benchmarked, under its rules, on deals that neither training nor evaluation has used.
"""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo import arena, train
from meldzoo.common.yaml_files import read_assignments
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics

MARGIN = "points_per_deal/heuristic"
FRESH_SEED = 1000  # No preset was tuned on the decks of this seed, or of the next few.


def main(
    variants: list[str],
    seed: Annotated[list[int] | None, typer.Option(help="May be repeated. By default 1, 2 and 3.")] = None,
    minutes: Annotated[float | None, typer.Option(help="By default the preset's.")] = None,
    settings: Annotated[list[str] | None, typer.Option("--set")] = None,
    deals: int = 10_000,
    out: Path = Path("runs/learning"),
) -> None:
    for variant in variants:
        for each in seed or [1, 2, 3]:
            changes = read_assignments(settings or [])
            run = train.run(variant, out=out / f"{variant}-{each}", minutes=minutes, seed=each, settings=changes)
            rows = read_metrics(run)
            ahead = rows[max((index + 1 for index, row in enumerate(rows) if row[MARGIN] < 0), default=0) :]
            level = (
                f"level at {ahead[0]['steps'] / 1e6:.1f}M steps, {ahead[0]['minutes']:.2f} min"
                if ahead
                else "not level"
            )
            rules = resolve(variant, changes).rules | {"match": False}
            pair = arena.benchmark(variant, [run, "heuristic"], deals, FRESH_SEED, **rules).pairs[0]
            print(
                f"{variant} seed {each}: {level}; "
                f"at {rows[-1]['steps'] / 1e6:.1f}M steps, {rows[-1]['minutes']:.1f} min: "
                f"{pair.points_per_deal:+.1f} ({pair.interval[0]:+.1f} to {pair.interval[1]:+.1f})",
                flush=True,
            )


if __name__ == "__main__":
    typer.run(main)
