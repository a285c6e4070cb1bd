"""Learning curves for a paper: the mean across seeds and its band, for each group of runs."""

import io
import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.common.errors import BadInput
from meldzoo.common.files import write_whole
from meldzoo.common.validation import unknown, validated
from meldzoo.common.yaml_files import flattened, read_mapping
from meldzoo.train.config import CONFIG, NAMES, defaults
from meldzoo.train.reporting.metrics import METRICS, Row, read_metrics

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]

FORMATS = (".png", ".svg", ".pdf")
AXES = {"steps": "Steps", "minutes": "Minutes of training"}


class Run(NamedTuple):
    folder: Path
    settings: dict[str, Any]
    rows: list[Row]


def plot(
    runs: Iterable[PathLike], out: PathLike | None = None, *, by: str = "steps", metric: str | None = None
) -> "Figure":
    """Draw a column of `metrics.csv`, by default the points a deal against the last evaluation opponent.

    Runs that differ only in their seed are one group. Its line is their mean, and its band runs from the lowest to
    the highest of them. The figure is returned, and also saved if `out` is given.
    """
    if by not in AXES:
        raise BadInput(unknown("axis", by, AXES))
    if out is not None and Path(out).suffix.lower() not in FORMATS:
        raise BadInput(f"{out} should end in {', '.join(FORMATS)}")
    found = _read([runs] if isinstance(runs, str | os.PathLike) else runs)
    columns = list({name: None for run in found for row in run.rows for name in row})
    metric = metric or next((name for name in reversed(columns) if name.startswith("points_per_deal/")), columns[-1])
    if metric not in columns:
        raise BadInput(unknown("metric", metric, columns))

    import matplotlib  # Here, so that training does not wait for it.
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter

    with matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42}):
        figure = Figure(figsize=(7, 4.2), dpi=150, layout="constrained")
        axes, lines = figure.subplots(), {}
        for label, group in _groups(found).items():
            if curves := [curve for run in group if (curve := _curve(run, by, metric)) is not None]:
                lines[f"{label} ({len(curves)} seeds)" if len(curves) > 1 else label] = _draw(axes, curves)
        axes.legend(lines.values(), lines.keys(), frameon=False, fontsize="small")
        axes.set(xlabel=AXES[by], ylabel=metric.replace("points_per_deal/", "Points a deal against "))
        if by == "steps":
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if metric.startswith("points_per_deal/"):
            axes.axhline(0, color="0.4", linewidth=0.8)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        if out is not None:
            Path(out).parent.mkdir(parents=True, exist_ok=True)
            figure.savefig(picture := io.BytesIO(), format=Path(out).suffix[1:].lower())
            write_whole(Path(out), picture.getvalue())
    return figure


def _read(folders: Iterable[PathLike]) -> list[Run]:
    runs, skipped = [], []
    for folder in map(Path, folders):
        if not folder.exists():
            raise BadInput(f"there is no run folder at {folder}")
        if (folder / METRICS).is_file() and (rows := read_metrics(folder)):
            runs.append(Run(folder, _settings(folder), rows))
        else:
            skipped.append(str(folder))
    if not runs:
        raise BadInput(f"there is no {METRICS} in {', '.join(skipped) or 'an empty list of runs'}")
    if skipped:
        warnings.warn(f"left out, for lack of a {METRICS}: {', '.join(skipped)}", stacklevel=3)
    return runs


def _settings(folder: Path) -> dict[str, Any]:
    """A run from before a setting existed had its default."""
    given = read_mapping(folder / CONFIG, NAMES)
    network = validated(NetworkConfig, given.get("network") or {}, "setting").model_dump()
    return dict(flattened({"variant": None} | defaults() | given | {"network": network}))


def _groups(runs: list[Run]) -> dict[str, list[Run]]:
    """By a label that gives the settings in which the groups differ."""
    names = [name for name in {name: None for run in runs for name in run.settings} if name != "seed"]
    differing = [name for name in names if len({str(run.settings.get(name)) for run in runs}) > 1]
    groups: dict[str, list[Run]] = {}
    for run in runs:
        label = ", ".join(f"{name}={run.settings[name]}" for name in differing if name in run.settings)
        groups.setdefault(label.removeprefix("variant=") or str(run.settings.get("variant")), []).append(run)
    return groups


def _curve(run: Run, by: str, metric: str) -> Any:
    points = [(row[by], row[metric]) for row in run.rows if metric in row]
    if not points:
        warnings.warn(f"left out, for lack of {metric}: {run.folder}", stacklevel=3)
    return np.array(points).T if points else None


def _draw(axes: "Axes", curves: list[Any]) -> Any:
    """As far as the shortest run goes, so that every point is a mean of the same runs."""
    places = min(curves, key=lambda curve: curve[0, -1])[0]
    values = np.array([np.interp(places, *curve) for curve in curves])
    (line,) = axes.plot(places, values.mean(axis=0), marker="o" if len(places) == 1 else "")
    axes.fill_between(places, values.min(axis=0), values.max(axis=0), color=line.get_color(), alpha=0.2, linewidth=0)
    return line
