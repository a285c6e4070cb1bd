"""Learning curves for a paper: the mean across seeds and its band, for each group of runs."""

import io
import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from meldzoo.arena.statistics import mean_and_interval
from meldzoo.common.curve_files import EXPLOITABILITY, METRICS, Row
from meldzoo.common.errors import BadInput
from meldzoo.common.files import write_whole
from meldzoo.common.validation import unknown
from meldzoo.common.yaml_files import flattened
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.folder import play_of, stored_config

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PathLike = str | os.PathLike[str]

FORMATS = (".png", ".svg", ".pdf")
BANDS = {"interval": "95% interval over seeds", "range": "lowest to highest seed"}
LINE_STYLES = ("-", "--", ":", "-.")  # Each goes through all ten colours.
MOST_INSIDE = 4  # Lines of the legend. A longer one goes under the axes.
AXES = {"steps": "Steps", "minutes": "Minutes of training"}


class Run(NamedTuple):
    place: int
    """Among the folders that were given."""
    folder: Path
    settings: dict[str, Any]
    rows: list[Row]


def plot(
    runs: Iterable[PathLike],
    out: PathLike | None = None,
    *,
    by: str = "steps",
    metric: str | None = None,
    labels: Sequence[str] | None = None,
    band: str = "interval",
) -> "Figure":
    """Draw the learning curves of some `runs`, which are their folders, `by` `"steps"` or `"minutes"`.

    `metric` is a column of `metrics.csv`, by default the points a deal against the last evaluation opponent.

    Runs that differ only in their seed are one group. Its line is their mean, and its band the 95% interval over the
    seeds, or with `band="range"` the lowest to the highest of them. A single run has its interval over the deals.
    `labels` name the groups in order; or name each run, and then those with one label are a group. The figure is
    returned, and also saved if `out` is given.
    """
    if band not in BANDS:
        raise BadInput(unknown("band", band, BANDS))
    if by not in AXES:
        raise BadInput(unknown("axis", by, AXES))
    if out is not None and Path(out).suffix.lower() not in FORMATS:
        raise BadInput(f"{out} should end in {', '.join(FORMATS)}")
    folders = [Path(each) for each in ([runs] if isinstance(runs, str | os.PathLike) else runs)]
    found = _read(folders)
    groups = _labelled(found, folders, [labels] if isinstance(labels, str) else labels)
    columns = list({name: None for run in found for row in run.rows for name in row})
    metric = metric or next((name for name in reversed(columns) if name.startswith("points_per_deal/")), columns[-1])
    if metric not in columns:
        raise BadInput(unknown("metric", metric, columns))

    is_of_own_play = metric.startswith(("points_per_deal/", "win_rate/", "rules/"))
    plays = {label: f"{play_of(group[0].folder)} play" for label, group in groups.items()}
    plays = plays if is_of_own_play else dict.fromkeys(groups, "")

    from matplotlib.ticker import EngFormatter  # Here, so that training does not wait for Matplotlib.

    from meldzoo.train.reporting.notebook_figure import NotebookFigure

    with paper_style():
        is_long = len(groups) > MOST_INSIDE
        figure = NotebookFigure(figsize=(7, 4.2 + 0.19 * len(groups) * is_long), dpi=150, layout="constrained")
        axes, lines, meanings = figure.subplots(), {}, set()
        for number, (label, group) in enumerate(groups.items()):
            if curves := [curve for run in _one_for_each_seed(group) if (curve := _curve(run, by, metric)) is not None]:
                line, meaning = draw_curves(axes, curves, band, LINE_STYLES[number // 10 % len(LINE_STYLES)])
                about = [f"{len(curves)} seeds"] * (len(curves) > 1) + [plays[label]] * (len({*plays.values()}) > 1)
                lines[f"{label} ({', '.join(about)})" if about else label] = line
                meanings.add(meaning)
        place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (0, -0.16)} if is_long else {}
        # Matplotlib would leave out a label that begins with an underscore.
        legend = axes.legend(lines.values(), [" "] * len(lines), frameon=False, fontsize="small", **place)
        for text, label in zip(legend.texts, lines, strict=True):
            text.set_text(label)
        if told := "; ".join(sorted(meanings - {""})):
            axes.set_title(f"Band: {told}", loc="right", fontsize="small", color="0.4")
        measure = [metric.replace("points_per_deal/", "Points a deal against "), *{*plays.values()} - {""}]
        axes.set(xlabel=AXES[by], ylabel=", ".join(measure) if len(measure) == 2 else measure[0])
        if metric in EXPLOITABILITY.values():
            axes.set_ylabel(f"Exploitability of {metric.partition('/')[2]} play, in points a deal")
            use_log_scale(axes)
        if by == "steps":
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        if metric.startswith("points_per_deal/"):
            axes.axhline(0, color="0.4", linewidth=0.8)
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
        if out is not None:
            save_figure(figure, Path(out))
    return figure


def paper_style() -> AbstractContextManager[None]:
    """Users' labels stay text, and fonts are kept as journals want them."""
    import matplotlib

    return matplotlib.rc_context({"text.parse_math": False, "svg.fonttype": "none", "pdf.fonttype": 42})


def use_log_scale(axes: "Axes") -> None:
    """With plain numbers at the ticks. Matplotlib's own are formulas, which `paper_style` would show as typed."""
    from matplotlib.ticker import LogLocator, NullFormatter

    axes.set_yscale("log")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_major_formatter("{x:g}")
    axes.yaxis.set_minor_formatter(NullFormatter())


def save_figure(figure: "Figure", path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture := io.BytesIO(), format=path.suffix[1:].lower())
    write_whole(path, picture.getvalue())


def _read(folders: list[Path]) -> list[Run]:
    runs, skipped = [], []
    for place, folder in enumerate(folders):
        if not folder.exists():
            raise BadInput(f"there is no run folder at {folder}")
        if (folder / METRICS).is_file() and (rows := read_metrics(folder)):
            runs.append(Run(place, folder, _settings(folder), rows))
        else:
            skipped.append(str(folder))
    if not runs:
        raise BadInput(f"there is no {METRICS} in {', '.join(skipped) or 'an empty list of runs'}")
    if skipped:
        warnings.warn(f"left out, for lack of a {METRICS}: {', '.join(skipped)}", stacklevel=3)
    return runs


def _settings(folder: Path) -> dict[str, Any]:
    return dict(flattened(stored_config(folder).model_dump(exclude={"evaluation": {"labels"}})))


def _labelled(runs: list[Run], folders: list[Path], labels: Sequence[str] | None) -> dict[str, list[Run]]:
    groups = _groups(runs)
    if not labels:
        return groups
    if len(labels) == len(folders):
        named = [(labels[run.place], run) for run in runs]
    elif len(labels) == len(groups):
        named = [(label, run) for label, group in zip(labels, groups.values(), strict=True) for run in group]
    else:
        raise BadInput(
            f"give a label for each of the {len(groups)} groups or of the {len(folders)} runs, not {len(labels)}"
        )
    return {str(label): [run for own, run in named if own == label] for label, _ in named}


def _groups(runs: list[Run]) -> dict[str, list[Run]]:
    """By a label that gives the settings in which the groups differ."""
    names = [name for name in {name: None for run in runs for name in run.settings} if name != "seed"]
    differing = [name for name in names if len({run.settings.get(name) for run in runs}) > 1]
    groups: dict[str, list[Run]] = {}
    for run in runs:
        label = ", ".join(f"{name}={run.settings[name]}" for name in differing if name in run.settings)
        groups.setdefault(label.removeprefix("variant=") or str(run.settings.get("variant")), []).append(run)
    return groups


def _one_for_each_seed(group: list[Run]) -> list[Run]:
    """Runs of one seed share their first weights and their deals, so they are one sample. The longest is kept."""
    kept: dict[Any, Run] = {}
    for run in sorted(group, key=lambda run: -run.rows[-1]["steps"]):
        if (same := kept.setdefault(run.settings["seed"], run)) is not run:
            warnings.warn(f"left out, since it has the seed of {same.folder}: {run.folder}", stacklevel=3)
    return sorted(kept.values(), key=lambda run: run.place)


def _curve(run: Run, by: str, metric: str) -> Any:
    """[4, points]: the places, the values, and the ends of their intervals over deals, if they have any."""
    ends = [f"{metric.replace('points_per_deal/', 'interval/', 1)}/{end}" for end in ("low", "high")]
    points = [(row[by], row[metric], *(row.get(end, np.nan) for end in ends)) for row in run.rows if metric in row]
    if not points:
        warnings.warn(f"left out, for lack of {metric}: {run.folder}", stacklevel=3)
    return np.array(points).T if points else None


def draw_curves(axes: "Axes", curves: list[Any], band: str, style: str, **look: Any) -> tuple[Any, str]:
    """The line, and what its band means. It ends with the shortest run, so that each point has the same runs."""
    places = min(curves, key=lambda curve: curve[0, -1])[0]
    values = np.array([np.interp(places, *curve[:2]) for curve in curves])
    (line,) = axes.plot(places, values.mean(axis=0), linestyle=style, marker="o" if len(places) == 1 else "", **look)
    if len(curves) == 1:
        (low, high), meaning = (
            curves[0][2:],
            "95% interval over deals, for a single run" * bool(np.isfinite(curves[0][2:]).any()),
        )
    elif band == "range":
        low, high, meaning = values.min(axis=0), values.max(axis=0), BANDS[band]
    else:
        (low, high), meaning = np.transpose([mean_and_interval(point)[1] for point in values.T]), BANDS[band]
    axes.fill_between(places, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    return line, meaning
