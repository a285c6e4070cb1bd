"""`meldzoo plot`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import expanded


def plot(
    runs: Annotated[list[Path], typer.Argument(help="Run folders.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.")] = Path("curves.png"),
    by: Annotated[str, typer.Option("--by", metavar="steps|minutes", help="The horizontal axis.")] = "steps",
    metric: Annotated[str | None, typer.Option(help="A column of metrics.csv. By default, points a deal.")] = None,
    labels: Annotated[
        list[str] | None, typer.Option("--label", metavar="TEXT", help="One for each group, or one for each run.")
    ] = None,
    band: Annotated[str, typer.Option(metavar="interval|range", help="What the band shows of the seeds.")] = "interval",
) -> None:
    """Draw learning curves: the mean across seeds, and its band, for each group of runs with the same settings."""
    from meldzoo.train import plot as draw

    draw(expanded(runs), out, by=by, metric=metric, labels=labels, band=band)
    print(f"The curves are in {out}")
