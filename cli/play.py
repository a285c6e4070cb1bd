"""`meldzoo play`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import Match, Network, Rule, RulesFile, rule_options


def play(
    game: Annotated[str | None, typer.Argument(help="A variant, like pinella-2p. With --resume, a saved game.")] = None,
    against: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="The opponents: one for all, or repeat it for each.")
    ] = None,
    partner: Annotated[str | None, typer.Option(metavar="AGENT", help="Your partner. By default the champion.")] = None,
    adviser: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who gives hints. By default the champion.")
    ] = None,
    match: Match = False,
    seed: Annotated[int | None, typer.Option(help="Fixes the deals.")] = None,
    rule: Rule = None,
    rules: RulesFile = None,
    network: Network = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="By default a new meldzoo-game.json.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on the given game, or the latest one here.")] = False,
) -> None:
    """Sit down in seat 0 and play, by default against the champion."""
    if resume and (match or rule or rules or save or seed is not None):
        raise ValueError("--resume takes the rules, the deals and the file from the saved game")
    if not resume and not game:
        raise ValueError("say what to play, like: meldzoo play pinella-2p")

    from meldzoo.agents import load
    from meldzoo.cli.terminal.seating import new_sitting, saved_sitting, seated
    from meldzoo.cli.terminal.sitting import Sitting

    if resume:
        table, names, path = saved_sitting(game)
    else:
        options = rule_options(rule, rules, game, match=match)
        table, names, path = new_sitting(str(game), seed, options, save)
    players = seated(table, names, against or [], partner, seed, network)
    helper = None if adviser is None else load(adviser, network=network)
    for agent in filter(None, [*players, helper]):
        agent._check(table._variant, table._options)
    Sitting(table, players, path, helper).run()
