"""`meldzoo benchmark`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from meldzoo.cli.rules import Rule, RulesFile, rule_options


def benchmark(
    variant: Annotated[str, typer.Argument(help="The game, like pinochle-2p.")],
    agents: Annotated[
        list[str], typer.Argument(help="Two or more of: random, heuristic, a run folder, a bot file, my_module:MyBot.")
    ],
    deals: Annotated[int, typer.Option(help="Decks for each pair. Each is played from every side.")] = 2000,
    seed: Annotated[int, typer.Option(help="Fixes the decks.")] = 0,
    rule: Rule = None,
    rules: RulesFile = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object instead of a table.")] = False,
) -> None:
    """Play each pair of agents on duplicate deals."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from meldzoo import arena
    from meldzoo.envs.variants import find_variant

    options = find_variant(variant).options(rule_options(rule, rules)).model_dump()
    result = arena.benchmark(variant, agents, deals, seed, **options)
    if as_json:
        print(json.dumps(asdict(result), indent=2))
        return
    table = Table(
        *(Column(title, overflow="fold") for title in ("Agent", "Against")),
        *(Column(title, justify="right", no_wrap=True) for title in ("Points a deal", "95% interval", "Wins")),
        title=f"{variant}: {deals:,} duplicate {'matches' if options['match'] else 'deals'}",
        box=box.SIMPLE_HEAD,
    )
    for pair in result.pairs:
        low, high = pair.interval
        margin, interval = f"{pair.points_per_deal:+.1f}", f"{low:+.1f} to {high:+.1f}"
        table.add_row(Text(pair.a), Text(pair.b), margin, interval, f"{pair.win_rate:.1%}")
    Console().print(table)
