"""Rewrite the manual's generated tables, each of which lies between `<!-- table NAME -->` and `<!-- end -->`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from meldzoo import envs
from meldzoo.envs.registry import GAMES
from meldzoo.train.config import Config, resolve


def segments(game: str) -> Iterator[list[str]]:
    variants = next(row.variants for row in GAMES if f".{game}." in row.module)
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
            yield from settings(value, f"{name}.")
        else:
            yield [f"`{prefix}{field.alias or name}`", f"`{json.dumps(value)}`", field.description]


def table(name: str) -> str:
    preset: Config = resolve("pinochle-2p", {})
    head, *rows = settings(preset) if name == "settings" else segments(name)
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def refreshed(page: str) -> str:
    return re.sub(r"(<!-- table (\w+) -->\n).*?(<!-- end -->)", lambda m: m[1] + table(m[2]) + m[3], page, flags=re.S)


if __name__ == "__main__":
    for path in Path(__file__).parent.glob("*.md"):
        path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
