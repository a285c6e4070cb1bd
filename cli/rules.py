"""The flags that give rule options."""

from pathlib import Path
from typing import Annotated, Any

import typer

Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A rule option, like must_beat=trump. May be repeated."),
]
RulesFile = Annotated[Path | None, typer.Option("--rules", metavar="FILE", help="A YAML file of rule options.")]


def rule_options(assignments: list[str] | None, file: Path | None) -> dict[str, Any]:
    """The file's options, with the single ones laid over them."""
    from meldzoo.envs.yaml_files import laid_over, nested, read_assignments, read_mapping

    return laid_over(nested(read_mapping(file)) if file else {}, nested(read_assignments(assignments or [])))
