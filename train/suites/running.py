"""A suite from start to finish. Its runs are one study."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

import numpy as np

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.paths import BOT_FILE
from meldzoo.agents.importing import name_of
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.common.errors import BadInput
from meldzoo.common.files import write_together
from meldzoo.common.validation import unknown, whole_number
from meldzoo.common.yaml_files import read_mapping
from meldzoo.envs.seeds import HIGHEST_SEED
from meldzoo.train.arguments import PathLike
from meldzoo.train.config import NAMES
from meldzoo.train.runtime.folder import curves_of, play_of
from meldzoo.train.studies.job import read_result
from meldzoo.train.studies.plan import Run, Setting
from meldzoo.train.studies.running import trained
from meldzoo.train.studies.summary import over_seeds
from meldzoo.train.suites.figures import draw_figures, write_reference_events
from meldzoo.train.suites.rows import Suite, SuiteRow, reference_rows
from meldzoo.train.suites.tasks import MOST_OVER_BUDGET, SEEDS, TASKS, Task

MOST_SEEDS = 100
Changes = Mapping[str, Any]
READS = {"feature-v0": "features", "history-v0": "events"}


def suite(
    config: PathLike | Changes | Sequence[PathLike | Changes] | None = None,
    *,
    out: PathLike | None = None,
    tasks: Iterable[str] | None = None,
    seeds: int = SEEDS,
    first_seed: int = 1,
    jobs: int | None = None,
    executor: Executor | None = None,
) -> Suite:
    """Run the standard benchmark on a change to the presets, and return its rows beside the references.

    - `config`: a YAML file without a variant, a mapping like one, or a list of those. Its rows are called by its
      `name`, or else after the file. With None, there are the references alone.
    - `out`: the folder for the runs, tables and figures, by default `suite`. Runs that it holds are carried on.
    - `tasks`: their names, by default all five.
    - `seeds`: how many, from the `first_seed` on.
    - `jobs`, `executor`: as in `study`.
    """
    chosen, methods = _tasks_named(tasks), _methods(config)
    first = whole_number("first_seed", first_seed, 0, HIGHEST_SEED - MOST_SEEDS)
    own_seeds = range(first, first + whole_number("seeds", seeds, 1, MOST_SEEDS))
    folder = Path("suite" if out is None else out) if methods or out is not None else None
    if folder is None or not methods:
        return _beside_references([], {}, chosen, folder)
    wanted = [(name, changes, task) for name, changes in methods.items() for task in chosen]
    plan = [task.setting(name, changes, own_seeds, folder) for name, changes, task in wanted]
    with trained(plan, folder, jobs, executor) as (plan, failures):
        left_out = dict(failures)
        rows = [_row(*each, setting, left_out) for each, setting in zip(wanted, plan, strict=True)]
        return _beside_references([row for row in rows if row], left_out, chosen, folder)


def _tasks_named(names: Iterable[str] | None) -> list[Task]:
    names = list(TASKS if names is None else [names] if isinstance(names, str) else names)
    for name in names or [""]:
        if name not in TASKS:
            raise BadInput(unknown("task", name, TASKS))
    return [task for name, task in TASKS.items() if name in names]


def _methods(config: PathLike | Changes | Sequence[PathLike | Changes] | None) -> dict[str, Changes]:
    """By the name of their rows."""
    methods: dict[str, Changes] = {}
    for source in [config] if isinstance(config, str | os.PathLike | Mapping) else config or []:
        changes = dict(source) if isinstance(source, Mapping) else read_mapping(Path(source), [*NAMES, "name"])
        name = str(changes.pop("name", None) or ("mine" if isinstance(source, Mapping) else Path(source).stem))
        if name in methods:
            raise BadInput(f"two configs are called {name}: give one of them another name")
        methods[name] = changes
    return methods


def _row(name: str, changes: Changes, task: Task, setting: Setting, left_out: dict[str, str]) -> SuiteRow | None:
    """Of the runs that have finished within the budget. Those that went past it are added to `left_out`."""
    runs: list[Run] = []
    for run in setting.runs:
        if read_result(run.folder, run.benchmark_deals) and (rows := curves_of(run.folder)):
            if (steps := rows[-1]["steps"]) <= MOST_OVER_BUDGET * task.steps:
                runs.append(run)
            else:
                left_out[str(run.folder)] = f"it took {steps:,.0f} steps of a budget of {task.steps:,}: lower deals"
    if not runs:
        return None
    curves, bots = (
        [curves_of(run.folder) for run in runs],
        [read_metadata(run.folder / BOT_FILE, BotMetadata) for run in runs],
    )
    tag = task.tag(play := play_of(runs[0].folder))
    margins = [pair["points_per_deal"] for run in runs if (pair := read_result(run.folder, run.benchmark_deals))]
    scores = [rows[-1][tag] for rows in curves] if task.small_pack else margins
    score, interval = over_seeds(scores)
    return SuiteRow(
        name=name,
        task=task.name,
        score=score,
        interval=interval,
        reference=False,
        seeds=[run.config.seed for run in runs],
        by_seed=scores,
        play="mixture" if any(bot.mixture for bot in bots) else play,
        reads=_inputs_of(bots[0]),
        steps=float(np.mean([rows[-1]["steps"] for rows in curves])),
        minutes=float(np.mean([rows[-1]["minutes"] for rows in curves])),
        processor=" or ".join(sorted({"{processor} in {precision}".format(**bot.training) for bot in bots})),
        changes=json.loads(json.dumps(changes, default=name_of)),
        curve=[([row["steps"] for row in rows], [row[tag] for row in rows]) for rows in curves],
    )


def _inputs_of(bot: BotMetadata) -> str:
    network = bot.network
    if network.user_class:
        return f"what {network.user_class} takes"
    return READS.get(network.architecture) or "observation" + " and features" * network.features


def _beside_references(own: list[SuiteRow], failures: dict[str, str], tasks: list[Task], folder: Path | None) -> Suite:
    rows = own + reference_rows()
    found = Suite(folder, [row for task in tasks for row in rows if row.task == task.name], failures)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        texts = {
            "suite.json": json.dumps(found.as_json(), indent=2),
            "tables.md": found.as_markdown(),
            "tables.tex": found.as_latex(),
        }
        write_together({folder / name: [text.encode(errors="replace")] for name, text in texts.items()})
        draw_figures(found, folder)
        write_reference_events(found, folder)
    return found
