"""What a suite found: a row for each method in each task, and how likely one method is to improve on another."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter
from scipy import stats

from meldzoo.arena.statistics import Interval
from meldzoo.common.tables import Grid, as_latex, as_markdown, print_table, say
from meldzoo.configs import PRESETS
from meldzoo.train.suites.tasks import TASKS, VERSION

FORMAT = 1
REFERENCE_FILE = PRESETS / "suite" / f"references-{VERSION}.json"
RESAMPLES, FEWEST_SEEDS = 2000, 2


@dataclass(frozen=True)
class SuiteRow:
    """A method in a task. Each figure is a mean over its `seeds`, and the 95% `interval` is None for a single one."""

    name: str
    task: str
    score: float
    interval: Interval | None
    reference: bool
    seeds: list[int]
    by_seed: list[float]
    play: str
    """`greedy`, `sampled`, or for a bot that draws a member for each deal `mixture`."""
    reads: str
    """What its network is given."""
    steps: float
    minutes: float
    """Of training, for one run."""
    processor: str
    changes: dict[str, Any]
    """To the presets."""
    curve: list[tuple[list[float], list[float]]] = field(default_factory=list, repr=False)
    """For each seed, the steps of its evaluations and their scores."""

    @property
    def label(self) -> str:
        return self.name if self.reference else f"{self.name} (yours)"


@dataclass(frozen=True)
class Improvement:
    """The chance that a run of `a` scores better than a run of `b`, in a task drawn from their common `tasks`."""

    a: str
    b: str
    tasks: list[str]
    probability: float
    interval: Interval | None


@dataclass(frozen=True)
class Suite:
    """What `suite` found: your `rows` beside the references, task by task."""

    folder: Path | None
    rows: list[SuiteRow]
    failures: dict[str, str] = field(default_factory=dict)
    """By run, why it is left out."""
    version: int = VERSION

    @cached_property
    def improvements(self) -> list[Improvement]:
        """Of each of your methods on every other. With the references alone, of each of those."""
        methods: dict[str, dict[str, SuiteRow]] = {}
        for row in self.rows:
            methods.setdefault(row.label, {})[row.task] = row
        own = {row.label for row in self.rows if not row.reference} or set(methods)
        pairs = [(a, b) for a, b in permutations(methods, 2) if a in own and methods[a].keys() & methods[b].keys()]
        return [_improvement(a, b, methods[a], methods[b]) for a, b in pairs]

    def leading_improvements(self) -> list[Improvement]:
        """Those that the tables and the figure show: of your methods, or with the references alone of the first."""
        own = {row.label for row in self.rows if not row.reference} or {row.label for row in self.rows[:1]}
        return [each for each in self.improvements if each.a in own]

    def as_json(self) -> dict[str, Any]:
        """Plain data, as in the folder's `suite.json`."""
        rows = [{name: value for name, value in asdict(row).items() if name != "curve"} for row in self.rows]
        found = {"rows": rows, "improvements": [asdict(each) for each in self.improvements], "failures": self.failures}
        return {"format": FORMAT, "version": self.version, **found}

    def as_markdown(self) -> str:
        """A table of the scores, one of how the runs went, one of the chances of improvement, and the notes."""
        return as_markdown(_grids(self), _notes(self))

    def as_latex(self) -> str:
        """The same, with each table as a `tabular`."""
        return as_latex(_grids(self), _notes(self))


def reference_rows() -> list[SuiteRow]:
    return TypeAdapter(list[SuiteRow]).validate_python(json.loads(REFERENCE_FILE.read_bytes())["rows"])


def _improvement(a: str, b: str, ours: dict[str, SuiteRow], theirs: dict[str, SuiteRow]) -> Improvement:
    """By Agarwal and others (2021, arXiv 2108.13264): the runs of each task and method are resampled separately."""
    tasks = [task for task in ours if task in theirs]
    runs = [
        np.array(rows[task].by_seed) * (-1 if TASKS[task].small_pack else 1)
        for task in tasks
        for rows in (ours, theirs)
    ]
    interval = None
    if min(map(len, runs)) >= FEWEST_SEEDS:
        found = stats.bootstrap(runs, _chance_of_better, n_resamples=RESAMPLES, method="percentile", random_state=0)
        interval = float(found.confidence_interval.low), float(found.confidence_interval.high)
    return Improvement(a, b, tasks, float(_chance_of_better(*runs)), interval)


def _chance_of_better(*runs: NDArray[np.float64], axis: int = -1) -> Any:
    """Over the tasks, each of which has our runs and then theirs along the last `axis`. A tie counts as half."""
    leads = [ours[..., :, None] - theirs[..., None, :] for ours, theirs in zip(runs[::2], runs[1::2], strict=True)]
    return np.mean([np.heaviside(lead, 0.5).mean((-2, -1)) for lead in leads], axis=0)


def _grids(suite: Suite) -> list[Grid]:
    tasks = list(dict.fromkeys(row.task for row in suite.rows))
    methods = {row.label: [each for each in suite.rows if each.label == row.label] for row in suite.rows}
    scores = [[label, *(_score(rows, task) for task in tasks)] for label, rows in methods.items()]
    how = [
        [
            label,
            *(_any_of(getattr(row, name) for row in rows) for name in ("play", "reads", "processor")),
            _any_of(len(row.seeds) for row in rows),
            f"{sum(row.minutes for row in rows):.1f}",
        ]
        for label, rows in methods.items()
    ]
    chances = [
        [each.a, each.b, f"{each.probability:.2f}", "{:.2f} to {:.2f}".format(*each.interval) if each.interval else ""]
        for each in suite.leading_improvements()
    ]
    return [
        Grid(["Method"], tasks, scores),
        Grid(["Method", "Play", "Reads", "Processor"], ["Seeds", "Minutes a seed"], how),
        Grid(["Method", "Against"], ["Chance of a better run", "95% interval"], chances),
    ]


def _score(rows: Sequence[SuiteRow], task: str) -> str:
    sign, digits = ("", 2) if TASKS[task].small_pack else ("+", 1)
    for row in rows:
        if row.task == task:
            spread = f" ± {row.interval[1] - row.score:.{digits}f}" if row.interval else ""
            return f"{row.score:{sign}.{digits}f}{spread}"
    return ""


def _any_of(values: Any) -> str:
    return ", or ".join(dict.fromkeys(map(str, values)))


def _notes(suite: Suite) -> list[str]:
    by_measure: dict[str, dict[str, None]] = {}
    for row in suite.rows:
        by_measure.setdefault(TASKS[row.task].measure, {})[row.task] = None
    told = [f"{measure}: {', '.join(tasks)}." for measure, tasks in by_measure.items()]
    head = f"meldzoo suite, version {suite.version}. Intervals are 95%, over seeds. Less exploitability is better."
    return [" ".join([head, *told]), *(f"{run} is left out: {why}" for run, why in suite.failures.items())]


def print_suite(suite: Suite) -> None:
    for grid in _grids(suite):
        print_table(*grid)
    for note in _notes(suite):
        say(note)
