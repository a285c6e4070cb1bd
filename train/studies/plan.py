"""A study file: a config, and beside it the seeds and the settings to vary."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from meldzoo.agents.importing import name_of
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import Settings, brief, validated
from meldzoo.common.yaml_files import read_mapping
from meldzoo.envs.seeds import HIGHEST_SEED
from meldzoo.train.config import NAMES, Config, Request
from meldzoo.train.config.algorithms import Count
from meldzoo.train.config.pace import MOST_DECKS

MOST_RUNS = 1000
LONGEST_NAME = 100


class StudySettings(Settings):
    seeds: list[Annotated[int, Field(ge=0, le=HIGHEST_SEED)]] = Field(default=[1, 2, 3], min_length=1)
    vary: dict[str, Any] | None = None
    benchmark_deals: Count | None = Field(default=None, ge=2, le=10**6)


class Run(NamedTuple):
    folder: Path
    config: Config
    benchmark_deals: int


class Setting(NamedTuple):
    """One value of each varied name, with a run for each seed."""

    label: str
    changes: dict[str, Any]
    request: Request
    config: Config
    folders: dict[int, Path]
    """By seed."""
    benchmark_deals: int
    kept: dict[str, Any] = {}  # noqa: RUF012
    """The values that the study began with, where today's defaults differ."""

    @property
    def runs(self) -> list[Run]:
        configs = {folder: self.config.model_copy(update={"seed": seed}) for seed, folder in self.folders.items()}
        return [Run(folder, config, self.benchmark_deals) for folder, config in configs.items()]


def read_plan(source: str | os.PathLike[str] | Mapping[str, Any], out: Path, where: str = "the study") -> list[Setting]:
    """Every combination of the varied values, in the order given. All their configs are checked.

    `where` names a mapping in an error.
    """
    if isinstance(source, Mapping):
        given = dict(source)
    else:
        given, where = read_mapping(Path(source), [*NAMES, *(f"vary.{name}" for name in NAMES)]), os.fspath(source)
    own = {name: given.pop(name) for name in StudySettings.model_fields if name in given}
    if "seed" in given:
        if "seeds" in own:
            raise BadInput(f"{where} has both seed and seeds: keep seeds")
        own["seeds"] = [given.pop("seed")]
    study = validated(StudySettings, own, "setting")
    varied = dict(_lists(study.vary or {}))
    if "seed" in varied:
        raise BadInput("give the seeds as seeds, and not under vary")
    for name, values in {"seeds": study.seeds, **varied}.items():
        if twice := [value for index, value in enumerate(values) if value in values[:index]]:
            raise BadInput(f"{brief(twice[0])} is given twice for {name}")
    if (count := len(study.seeds) * prod(map(len, varied.values()))) > MOST_RUNS:
        raise BadInput(f"{where} has {count:,} runs, and a study may have {MOST_RUNS:,}")

    plan = []
    for combination in product(*varied.values()):
        changes = dict(zip(varied, combination, strict=True))
        parts = [
            f"{name}={value if isinstance(value, str) else json.dumps(value, default=str)}"
            for name, value in changes.items()
        ]
        config = for_a_study((request := Request.of(given, changes, where)).config())
        if not config.evaluation.against:
            raise BadInput("a study needs an agent in evaluation.against, to measure its bots by")
        folders = {
            seed: out / ",".join(filter(None, [safe_name(",".join(parts)), f"seed={seed}"])) for seed in study.seeds
        }
        deals = study.benchmark_deals or 4 * (
            MOST_DECKS if config.evaluation.deals == "auto" else config.evaluation.deals
        )
        plan.append(Setting(", ".join(parts) or config.variant, changes, request, config, folders, deals))
    return plan


def for_a_study(config: Config) -> Config:
    """The cores go to the runs, which is more efficient than sharing one, and `auto` crowds no GPU."""
    alone = {"workers": 1, "device": "cpu"}
    return config.model_copy(update={name: alone[name] for name in alone if getattr(config, name) == "auto"})


def _lists(vary: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """By dotted name, however they were nested."""
    for name, values in vary.items():
        if isinstance(values, Mapping) and values:
            yield from _lists(values, f"{prefix}{name}.")
        elif isinstance(values, list | tuple) and values:
            yield prefix + name, [name_of(value) if callable(value) else value for value in values]
        else:
            raise BadInput(f"vary needs a list of one or more values for {prefix}{name}, not {brief(values)}")


def safe_name(name: str) -> str:
    """Whatever a file system might refuse or confuse is replaced, and a hash then keeps such names apart."""
    if (safe := re.sub(r"[^a-z0-9_.,=-]+", "_", name.lower())[:LONGEST_NAME]) != name:
        safe += f"~{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"
    return safe
