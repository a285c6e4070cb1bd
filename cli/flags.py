"""The arguments and flags that several subcommands share."""

import json
import os
from collections.abc import Callable, Iterable
from glob import glob
from operator import methodcaller
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

Variant = Annotated[str, typer.Argument(help="The game, like pinochle-2p or pinella-4p.")]
Rule = Annotated[
    list[str] | None,
    typer.Option("--rule", metavar="NAME=VALUE", help="A rule option, like must_beat=trump. May be repeated."),
]
RulesFile = Annotated[
    Path | None,
    typer.Option("--rules", metavar="FILE", help="A YAML file of rule options, or the name of a set, like pinellone."),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="A setting, like ppo.entropy=0.05. May be repeated."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder. By default a new one in runs.")]
Minutes = Annotated[float | None, typer.Option(help="Training time in all.")]
Steps = Annotated[str | None, typer.Option(metavar="N", help="Steps in all, instead of minutes.")]
Deals = Annotated[int, typer.Option(help="Decks for each pair. Each is played from every side.")]
Networks = Annotated[
    list[str] | None,
    typer.Option("--network", metavar="MODULE:CLASS", help="Your network, for a bot trained with it. May be repeated."),
]
Match = Annotated[bool, typer.Option("--match", help="Play whole matches instead of single deals.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object instead.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print the tables as Markdown.")]
Latex = Annotated[bool, typer.Option("--latex", help="Print the tables as LaTeX.")]
Points = Annotated[
    Literal["club", "full"],
    typer.Option("--scale", help="In double deck, club writes points in a tenth, so that bids begin at 50."),
]
GameNumber = Annotated[int | None, typer.Option("--game", metavar="N", help="Of a file with many games, this one.")]


def rule_options(
    assignments: list[str] | None,
    file: Path | None,
    variant: str,
    *,
    match: bool = False,
    read: Callable[[str, Any], Any] = lambda name, value: value,
) -> dict[str, Any]:
    """The file's options, with the single ones laid over them. They are checked and completed.

    `read` turns the value of a single one into the option's own.
    """
    from meldzoo.common.yaml_files import laid_over, nested, read_assignments
    from meldzoo.envs.registry import spec

    single = {name: read(name, value) for name, value in nested(read_assignments(assignments or [])).items()}
    given = laid_over(_rules_in(file, variant) if file else {}, single)
    given |= {"match": True} if match else {}
    return spec(variant).options(given).model_dump()


def _rules_in(file: Path, variant: str) -> dict[str, Any]:
    """If there is no such file, it may be the variant's name for a set of rules."""
    from meldzoo.common.errors import BadInput
    from meldzoo.common.yaml_files import nested, read_mapping
    from meldzoo.envs.registry import VARIANTS, spec

    is_file, name = file.exists() and not file.is_dir(), str(file)
    if is_file or not (owners := [each for each in VARIANTS if name in spec(each).named_rules]):
        if not (rules := nested(read_mapping(file))):
            raise BadInput(f"{file} has no rule option: write lines like 'must_beat: trump', or leave out --rules")
        return rules
    if name not in spec(variant).named_rules:
        raise BadInput(f"the rules {name} are for {' and '.join(owners)}, and not for {variant}")
    return spec(variant).named_rules[name]


def setting_changes(
    config: str, settings: list[str] | None, rule: list[str] | None, rules: Path | None
) -> dict[str, Any]:
    """To the preset or the file that `config` names."""
    from meldzoo.common.errors import BadInput
    from meldzoo.common.yaml_files import read_assignments
    from meldzoo.train.config import NAMES, Request

    changes = read_assignments(settings or [], NAMES)
    listed = _rules_in(rules, Request.read(config, changes).preset()["variant"]) if rules else {}
    options = {f"rules.{name}": value for name, value in listed.items()}
    options |= {f"rules.{name}": value for name, value in read_assignments(rule or []).items()}
    if twice := changes.keys() & options.keys():
        raise BadInput(f"{min(twice)} is given twice")
    return changes | options


def whole_steps(text: str | None) -> Any:
    """As in a config, so `2e6` will do."""
    from meldzoo.common.yaml_files import read_assignments

    return None if text is None else read_assignments([f"steps={text}"])["steps"]


def expanded(names: Iterable[str | Path]) -> list[str | Path]:
    """Each name, or the paths that it matches as a pattern like `runs/*`, which shells on Windows leave as it is."""
    paths: list[str | Path] = []
    for name in names:
        matches = [] if os.path.lexists(name) else sorted(glob(str(name)))  # noqa: PTH207
        paths += map(Path, matches) if matches else [name]
    return paths


def chosen_form(*, as_json: bool, markdown: bool, latex: bool) -> Callable[[Any], str] | None:
    """What writes a result or a study in the form that was asked for, or None for the terminal's tables."""
    from meldzoo.common.errors import BadInput

    if as_json + markdown + latex > 1:
        raise BadInput("give only one of --json, --markdown and --latex")
    if as_json:
        return lambda found: json.dumps(found.as_json(), indent=2)
    return methodcaller("as_markdown" if markdown else "as_latex") if markdown or latex else None
