"""`meldzoo train`."""

import gc
import os
from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import Minutes, Networks, Out, Rule, RulesFile, Settings, Steps, setting_changes, whole_steps
from meldzoo.common.console import shell_word
from meldzoo.common.errors import BadInput


def train(
    config: Annotated[
        str | None, typer.Argument(help="A preset, like pinochle-2p or pinochle-2p-gpu, or a YAML file.")
    ] = None,
    out: Out = None,
    minutes: Minutes = None,
    steps: Steps = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the first weights and the deals.")] = None,
    settings: Settings = None,
    rule: Rule = None,
    rules: RulesFile = None,
    networks: Networks = None,
    resume: Annotated[Path | None, typer.Option(metavar="DIR", help="Carry on the run in this folder.")] = None,
    trust: Annotated[bool, typer.Option("--trust", help="Run the code that someone else's run names.")] = False,
) -> None:
    """Train a bot by self-play."""
    if resume and (config or out or settings or rule or rules or networks or seed is not None):
        raise BadInput("--resume takes its settings from the run's folder, so it goes only with a length or --trust")
    if trust and not resume:
        raise BadInput("--trust goes with --resume")
    if not resume and not config:
        raise BadInput("say what to train, like: meldzoo train pinochle-2p")

    from meldzoo import train as training

    if resume:
        folder = training.resume(resume, minutes=minutes, steps=whole_steps(steps), trust=trust)
    else:
        changes = setting_changes(str(config), settings, rule, rules) | ({"networks": networks} if networks else {})
        folder = training.run(
            str(config), out=out, minutes=minutes, steps=whole_steps(steps), seed=seed, settings=changes
        )
    gc.collect()
    gc.freeze()  # Or Python would search PyTorch for garbage again and again as it exits, which takes a second.
    if os.environ.get("RANK", "0") == "0":
        print(f"The bot is in {folder}. See its curves with: tensorboard --logdir {shell_word(folder)}")
