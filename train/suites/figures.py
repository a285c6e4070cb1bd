"""A suite's figures for a paper, and the references' curves for TensorBoard."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from meldzoo.train.reporting.plots import draw_curves, paper_style, save_figure, use_log_scale
from meldzoo.train.reporting.tensorboard import TensorBoardWriter
from meldzoo.train.suites.rows import Suite, SuiteRow
from meldzoo.train.suites.tasks import REFERENCES, TASKS

PANELS_IN_A_ROW = 3
OWN_STYLES = ("-", "--", ":", "-.")


def draw_figures(suite: Suite, folder: Path) -> None:
    with paper_style():
        save_figure(_curves(suite), folder / "curves.pdf")
        save_figure(_improvements(suite), folder / "improvement.pdf")


def _curves(suite: Suite) -> Figure:
    """A panel for each task, and one for the legend. The user's methods are black."""
    tasks = list(dict.fromkeys(row.task for row in suite.rows))
    own = list(dict.fromkeys(row.label for row in suite.rows if not row.reference))
    columns = min(PANELS_IN_A_ROW, len(tasks) + 1)
    height = len(tasks) // columns + 1
    figure, lines = Figure(figsize=(3.6 * columns, 3 * height), layout="constrained"), {}
    for place, task in enumerate(map(TASKS.__getitem__, tasks), 1):
        axes = figure.add_subplot(height, columns, place)
        for row in (row for row in suite.rows if row.task == task.name):
            curves = [np.array([steps, scores, *np.full((2, len(steps)), np.nan)]) for steps, scores in row.curve]
            style = "-" if row.reference else OWN_STYLES[own.index(row.label) % len(OWN_STYLES)]
            plays = sorted({each.play for each in suite.rows if each.label == row.label})
            lines[f"{row.label}, {' or '.join(plays)}"] = draw_curves(axes, curves, "range", style, **_look(row))[0]
        axes.set(title=task.name, xlabel="Steps", ylabel=task.measure)
        if task.small_pack:
            use_log_scale(axes)
        axes.yaxis.label.set_fontsize("small")
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    (key := figure.add_subplot(height, columns, len(tasks) + 1)).set_axis_off()
    # Matplotlib would leave out a label that begins with an underscore.
    title = "Band: lowest to highest seed"
    legend = key.legend(lines.values(), [" "] * len(lines), frameon=False, loc="center", title=title)
    for text, label in zip(legend.texts, lines, strict=True):
        text.set_text(label)
    return figure


def _look(row: SuiteRow) -> dict[str, Any]:
    if row.reference:
        return {"color": f"C{list(REFERENCES).index(row.name)}", "linewidth": 1.2}
    return {"color": "black", "linewidth": 2, "zorder": 3}


def _improvements(suite: Suite) -> Figure:
    shown = suite.leading_improvements()
    figure = Figure(figsize=(6, 0.9 + 0.3 * len(shown)), layout="constrained")
    axes = figure.subplots()
    for place, each in enumerate(shown):
        axes.plot(each.interval or [each.probability] * 2, [place, place], linewidth=6, alpha=0.4, color="C0")
        axes.plot(each.probability, place, "|", markersize=10, color="black", clip_on=False)
    axes.set_yticks(range(len(shown)), [f"{each.a} over {each.b}" for each in shown])
    axes.axvline(0.5, color="0.4", linewidth=0.8)
    axes.set(xlim=(0, 1), ylim=(max(1, len(shown)) - 0.5, -0.5), xlabel="Chance of a better run, with its 95% interval")
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def write_reference_events(suite: Suite, folder: Path) -> None:
    """Each reference becomes a run, whose curve is the mean of its seeds."""
    for row in (row for row in suite.rows if row.reference):
        (run := folder / row.task / "references" / row.name).mkdir(parents=True, exist_ok=True)
        for earlier in run.glob("events.out.tfevents.*"):
            earlier.unlink()
        writer, places = TensorBoardWriter(run), row.curve[0][0]
        tag = TASKS[row.task].tag("sampled" if row.play == "sampled" else "greedy")
        for steps, score in zip(
            places, np.mean([np.interp(places, *curve) for curve in row.curve], axis=0), strict=True
        ):
            writer.evaluation({tag: score}, int(steps))
        writer.flush()
