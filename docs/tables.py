"""Rewrite the manual's generated tables, each of which lies between `<!-- table NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import reference_rows

from meldzoo import envs
from meldzoo.envs.registry import GAMES
from meldzoo.train.config import resolve
from meldzoo.train.config.algorithms import OptimizerSettings, PPOSettings
from meldzoo.train.config.settings import BUILT_IN_ALGORITHMS, USER_ALGORITHM

MATCH_OPTIONS = {
    "match": "Play a whole match, and not one deal",
    "target": "Points that win a match",
    "max_deals": "Deals after which a match is cut off, with no winner",
}


def variants_of(game: str) -> Sequence[str]:
    return next(row.variants for row in GAMES if f".{game}." in row.module)


def facts(game: str) -> Iterator[list[str]]:
    """The box at the top of each game's page."""
    yield ["Variant", "Sides", "Cards in the pack", "In a hand", "Actions", "Observation", "Points for a reward of 1"]
    for name in variants_of(game):
        spec, hand = envs.spec(name), envs.new_game(name, seed=0).hand(0)
        sides = f"{spec.seats} seats, each alone" if spec.sides == spec.seats else "seats 0 and 2 against 1 and 3"
        sizes = len(spec.pack.cards), len(hand), spec.actions, spec.observation_size, spec.points_per_reward
        yield [f"`{name}`", sides, *(f"{size:,}" for size in sizes)]


def options(game: str) -> Iterator[list[str]]:
    """With a column of defaults for each variant that has its own. The meanings are those of the page's form."""
    by_class = {envs.spec(name).definition.options: envs.spec(name) for name in variants_of(game)}
    specs = list(by_class.values())
    if "pack" in specs[0].definition.options.model_fields:  # Two hands have all that the others have.
        specs = specs[:1]
    tabletop, fields = specs[0].presentation.tabletop, specs[0].definition.options.model_json_schema()["properties"]
    yield ["Option", "Meaning", "Values", *([f"`{each.name}`" for each in specs] if len(specs) > 1 else ["Default"])]
    labels = {**tabletop.options, **MATCH_OPTIONS}
    for name in sorted(fields, key=MATCH_OPTIONS.__contains__):
        defaults = [f"`{json.dumps(getattr(each.options({}), name))}`".replace('"', "") for each in specs]
        yield [
            f"`{name}`",
            labels[name].partition(", like")[0],
            values(name, fields[name], tabletop.choices),
            *defaults,
        ]


def values(option: str, field: dict[str, Any], choices: Mapping[str, str]) -> str:
    if option == "pack":
        return "a list of cards: [a small pack](small-packs.md)"
    if "enum" in field:
        said = {value: choices.get(f"{option}={value}", value) for value in field["enum"]}
        return ", ".join(f"`{value}`" + f" ({words})" * (words != value) for value, words in said.items())
    if "additionalProperties" in field:
        return f"by name, {values(option, field['additionalProperties'], choices)}"
    if field["type"] == "boolean":
        return "`true`, `false`"
    steps = f", in steps of {field['multipleOf']}" if "multipleOf" in field else ""
    return f"{field['minimum']:,} to {field['maximum']:,}{steps}"


def observation(game: str) -> Iterator[list[str]]:
    variants = variants_of(game)
    layouts = [envs.segments(name) for name in variants]
    yield ["Segment", *(f"`{name.removeprefix(f'{game}-')}`" for name in variants), "Meaning"]
    for name in envs.spec(variants[0]).layout.record.names or ():
        shapes = ["×".join(map(str, each[name].shape)) if name in each else "" for each in layouts]  # noqa: RUF001
        yield [f"`{name}`", *shapes, next(each[name].meaning for each in layouts if name in each)]
    yield ["In all", *(str(envs.spec(name).observation_size) for name in variants), ""]


def settings(model: Any, prefix: str = "") -> Iterator[list[str]]:
    if not prefix:
        yield ["Setting", "In `pinochle-2p`", "Meaning"]
    for name, field in type(model).model_fields.items():
        value = getattr(model, name)
        if field.description is None:
            yield from () if name in BUILT_IN_ALGORITHMS[1:] else settings(value, f"{name}.")
        elif prefix != f"{USER_ALGORITHM}." or name not in OptimizerSettings.model_fields:
            yield [f"`{prefix}{field.alias or name}`", f"`{json.dumps(value)}`", field.description]


def algorithms(config: Any) -> Iterator[list[str]]:
    """The settings of all but PPO. Those that PPO has too are given only by their defaults."""
    yield ["Setting", "Default", "Meaning"]
    for algorithm in BUILT_IN_ALGORITHMS[1:]:
        section = getattr(config, algorithm)
        yield [
            f"`{algorithm}`",
            f"`{section.optimizer}` at `{section.learning_rate}`, in `{section.minibatches}` minibatches",
            "",
        ]
        shared = PPOSettings if isinstance(section, PPOSettings) else OptimizerSettings
        for name, field in type(section).model_fields.items():
            if name not in shared.model_fields:
                yield [f"`{algorithm}.{name}`", f"`{json.dumps(getattr(section, name))}`", field.description]


def table(name: str) -> str:
    """A kind of table, and for some kinds a game or a module, like `options pinella` or `names envs`."""
    kind, *subject = name.split()
    makers = {"facts": facts, "options": options, "observation": observation}
    makers |= {"names": reference_rows.names, "commands": reference_rows.commands}
    of_a_config = {"settings": settings, "algorithms": algorithms}
    head, *rows = of_a_config[kind](resolve("pinochle-2p", {})) if kind in of_a_config else makers[kind](*subject)
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def refreshed(page: str) -> str:
    marked = r"(<!-- table ([\w ]+) -->\n).*?(<!-- end -->)"
    return re.sub(marked, lambda found: found[1] + table(found[2]) + found[3], page, flags=re.DOTALL)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
