"""`meldzoo train`."""

import os
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.rules import Rule, RulesFile, rule_options


def train(
    config: Annotated[str | None, typer.Argument(help="A variant, like pinochle-2p, or a YAML file.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder. By default a new one in runs.")] = None,
    minutes: Annotated[float | None, typer.Option(help="Training time in all.")] = None,
    steps: Annotated[str | None, typer.Option(metavar="N", help="Steps in all, instead of minutes.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the first weights and the deals.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="A setting, like ppo.entropy=0.05. May be repeated."),
    ] = None,
    rule: Rule = None,
    rules: RulesFile = None,
    resume: Annotated[Path | None, typer.Option(metavar="DIR", help="Carry on the run in this folder.")] = None,
) -> None:
    """Train a bot by self-play."""
    if resume and (config or out or settings or rule or rules or seed is not None):
        raise ValueError("--resume takes its settings from the run's folder, so it goes only with --minutes or --steps")
    if not resume and not config:
        raise ValueError("say what to train, like: meldzoo train pinochle-2p")

    from meldzoo import train as training
    from meldzoo.envs.yaml_files import read_assignments
    from meldzoo.train.stopping import Stopped

    total = read_assignments([f"steps={steps}"])["steps"] if steps is not None else None
    try:
        if resume:
            folder = training.resume(resume, minutes=minutes, steps=total)
        else:
            changes = read_assignments(settings or [])
            changes |= {f"rules.{name}": value for name, value in rule_options(rule, rules).items()}
            folder = training.run(str(config), out=out, minutes=minutes, steps=total, seed=seed, settings=changes)
    except Stopped as stop:
        print(stop, file=sys.stderr)
        raise typer.Exit(128 + stop.signal_number) from None
    if os.environ.get("RANK", "0") == "0":
        print(f"The bot is in {folder}. See its curves with: tensorboard --logdir {shlex.quote(str(folder))}")
