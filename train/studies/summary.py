"""What a study found: each setting's strength, with an interval over its seeds."""

import csv
import io
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from meldzoo.arena.statistics import Interval, mean_and_interval
from meldzoo.common.curve_files import EXPLOITABILITY, Row
from meldzoo.common.files import as_cell, write_together
from meldzoo.common.tables import Grid, as_latex, as_markdown, print_table, say
from meldzoo.train.runtime.folder import play_of, trained_for
from meldzoo.train.studies.job import read_result
from meldzoo.train.studies.plan import Setting

FORMAT = 1
OTHER_PLAY = {"greedy": "sampled", "sampled": "greedy"}
SUMMARY, TABLE, FIGURE = "summary.json", "summary.csv", "curves.png"


@dataclass(frozen=True)
class SettingResult:
    """Means over the seeds whose runs finished. An interval is 95%, and None for a single seed."""

    label: str
    changes: dict[str, Any]
    variant: str
    against: str
    seeds: list[int]
    runs: list[str]
    by_seed: list[float]
    """The points a deal of each run."""
    points_per_deal: float
    interval: Interval | None
    win_rate: float
    win_interval: Interval | None
    gain: float | None
    """Points a deal over the first setting, seed by seed. None if they played other games or opponents."""
    gain_interval: Interval | None
    steps: float | None
    minutes: float | None
    play: str = "greedy"
    """How the bots played for those figures: `greedy`, or `sampled` from their policy."""
    other_play: float | None = None
    """Their points a deal when they play the other way, at the last point of their curves."""
    exploitability: dict[str, "Exploitability"] = field(default_factory=dict)
    """With a small pack, that of the last bots: by `greedy` play, and by `sampled`."""


@dataclass(frozen=True)
class Exploitability:
    """Each run's is exact, so the interval is over the seeds alone."""

    by_seed: list[float]
    mean: float
    interval: Interval | None


@dataclass(frozen=True)
class Study:
    """What `study` found: a result in `settings` for each combination, with intervals over its seeds."""

    folder: Path
    settings: list[SettingResult]
    failures: dict[str, str]
    """By run, why it did not finish."""
    notes: list[str] = field(default_factory=list)
    """What the figures leave out, from the runs' benchmarks."""

    def as_json(self) -> dict[str, Any]:
        """Plain data, as in the study's `summary.json`."""
        figures = {"format": FORMAT, "settings": [asdict(each) for each in self.settings], "failures": self.failures}
        return figures | ({"notes": self.notes} if self.notes else {})

    def as_markdown(self) -> str:
        """A table with a row for each setting, and under it the notes. Its intervals are 95%, over seeds."""
        return as_markdown([_grid(self)], self._caveats())

    def as_latex(self) -> str:
        """The same, with the table as a `tabular`."""
        return as_latex([_grid(self)], self._caveats())

    def _caveats(self) -> list[str]:
        return [*self.notes, *(f"{run} did not finish, and is left out." for run in self.failures)]


def summed_up(plan: Sequence[Setting], folder: Path, failures: dict[str, str]) -> Study:
    results, notes = [], list[str]()
    first: dict[int, float] = {}
    for setting in plan:
        pairs = [(run, pair) for run in setting.runs if (pair := read_result(run.folder, run.benchmark_deals))]
        if not pairs:
            continue
        config, points = pairs[0][0].config, {run.config.seed: pair["points_per_deal"] for run, pair in pairs}
        rules, base = (config.variant, config.rules, config.evaluation.against[-1]), plan[0].runs[0].config
        is_comparable = rules == (base.variant, base.rules, base.evaluation.against[-1])
        gains = [points[seed] - first[seed] for seed in points if seed in first and is_comparable]
        first = points if setting is plan[0] else first
        notes += [note for _, pair in pairs for note in pair["notes"]]
        if kept := [f"{name}={value}" for name, value in setting.kept.items() if name != "evaluation.labels"]:
            notes.append(f"The study keeps the defaults that it began with: {'; '.join(kept)}.")
        ends = [length for run, _ in pairs if (length := trained_for(run.folder))]
        steps, minutes = (
            float(np.mean([row[name] for row in ends])) if ends else None for name in ("steps", "minutes")
        )
        win_rate, win_interval = _rate_over_seeds([pair["win_rate"] for _, pair in pairs])
        gain, gain_interval = over_seeds(gains) if gains else (None, None)
        against, play = config.evaluation.label(config.evaluation.against[-1]), play_of(pairs[0][0].folder)
        other_way = [row[tag] for row in ends if (tag := f"{OTHER_PLAY[play]}/{against}") in row]
        results.append(
            SettingResult(
                setting.label,
                setting.changes,
                config.variant,
                against,
                list(points),
                [str(run.folder) for run, _ in pairs],
                list(points.values()),
                *over_seeds(list(points.values())),
                win_rate,
                win_interval,
                gain,
                gain_interval,
                steps,
                minutes,
                play,
                float(np.mean(other_way)) if other_way else None,
                _exploitability(ends),
            )
        )
    return Study(folder, results, failures, list(dict.fromkeys(notes)))


def _exploitability(ends: list[Row]) -> dict[str, Exploitability]:
    by_play = {play: [row[tag] for row in ends if tag in row] for play, tag in EXPLOITABILITY.items()}
    return {play: Exploitability(figures, *over_seeds(figures)) for play, figures in by_play.items() if figures}


def _plays(study: Study) -> list[str]:
    """Those by which any setting has an exploitability."""
    return [play for play in EXPLOITABILITY if any(play in each.exploitability for each in study.settings)]


def over_seeds(figures: list[float]) -> tuple[float, Interval | None]:
    return mean_and_interval(np.array(figures)) if len(figures) > 1 else (figures[0], None)


def _rate_over_seeds(rates: list[float]) -> tuple[float, Interval | None]:
    mean, interval = over_seeds(rates)
    return mean, (max(0.0, interval[0]), min(1.0, interval[1])) if interval else None


def write_summary(study: Study) -> None:
    table = csv.writer(text := io.StringIO())
    figures = ["points_per_deal", "low", "high", "gain", "gain_low", "gain_high", "win_rate", "steps", "minutes"]
    figures += [f"exploitability_{play}{end}" for play in _plays(study) for end in ("", "_low", "_high")]
    table.writerow(["setting", "against", "seeds", *figures, "play"])
    for each in study.settings:
        strength = [
            each.points_per_deal,
            *(each.interval or (None, None)),
            each.gain,
            *(each.gain_interval or (None, None)),
        ]
        exact: list[float | None] = []
        for found in map(each.exploitability.get, _plays(study)):
            exact += [found.mean, *(found.interval or (None, None))] if found else [None] * 3
        numbers = [
            "" if number is None else f"{number:.10g}"
            for number in [*strength, each.win_rate, each.steps, each.minutes, *exact]
        ]
        table.writerow([as_cell(each.label), as_cell(each.against), len(each.seeds), *numbers, each.play])
    write_together(
        {
            study.folder / SUMMARY: [json.dumps(study.as_json(), indent=2).encode()],
            study.folder / TABLE: [text.getvalue().encode(errors="replace")],
        }
    )


def _grid(study: Study) -> Grid:
    def shown(mean: float | None, interval: Interval | None) -> str:
        return "" if mean is None else f"{mean:+.1f}" + (f" ± {interval[1] - mean:.1f}" if interval else "")

    def exact(found: Exploitability | None) -> str:
        return (
            f"{found.mean:.2f}" + (f" ± {found.interval[1] - found.mean:.2f}" if found.interval else "")
            if found
            else ""
        )

    rows = [
        [
            each.label,
            str(len(each.seeds)),
            shown(each.points_per_deal, each.interval),
            shown(each.gain, each.gain_interval),
            f"{each.win_rate:.1%}",
            each.play,
            "" if each.other_play is None else f"{each.other_play:+.1f} {OTHER_PLAY[each.play]}",
            *(exact(each.exploitability.get(play)) for play in _plays(study)),
        ]
        for each in study.settings
    ]
    exploitable = [f"Exploitability, {play}" for play in _plays(study)]
    return Grid(
        ["Setting"], ["Seeds", "Points a deal", "Over the first", "Wins", "Play", "Otherwise", *exploitable], rows
    )


def print_study(study: Study) -> None:
    opponents = " or ".join(dict.fromkeys(each.against for each in study.settings))
    say(f"The last bots against {opponents}, on fresh deals. Intervals are 95%, over seeds.")
    print_table(*_grid(study))
    if any(each.interval is None for each in study.settings):
        say("A single seed gives no interval, and seeds often differ by more than settings do.")
    for note in study.notes:
        say(note)
