"""`meldzoo benchmark`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import AsJson, Deals, Match, Network, Rule, RulesFile, Variant, rule_options


def benchmark(
    variant: Variant,
    agents: Annotated[
        list[str],
        typer.Argument(help="random, heuristic, champion, search, a run folder, a bot file, my_module:MyBot."),
    ],
    against: Annotated[str | None, typer.Option(metavar="AGENT", help="Play each agent against this one only.")] = None,
    deals: Deals = 2000,
    match: Match = False,
    seed: Annotated[int, typer.Option(help="Fixes the decks.")] = 0,
    rule: Rule = None,
    rules: RulesFile = None,
    network: Network = None,
    endings: Annotated[
        bool, typer.Option("--endings", help="Also count what each gives away in solved endings.")
    ] = False,
    as_json: AsJson = False,
    report: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a page, its JSON and a CSV there.")] = None,
) -> None:
    """Play agents against each other on duplicate deals."""
    from meldzoo import arena
    from meldzoo.agents import AgentFault, load
    from meldzoo.arena.endings import solver_of
    from meldzoo.cli.terminal.results import print_result
    from meldzoo.envs.files import unused
    from meldzoo.envs.records import write_record

    options = rule_options(rule, rules, variant, match=match)
    players = [load(agent, network=network) for agent in agents]
    baseline = None if against is None else load(against, network=network)
    if endings:
        solver_of(variant)
    if report:
        report.mkdir(parents=True, exist_ok=True)  # Any fault in it should show before the long part.

    def publish(result: arena.Result, lost: dict[str, tuple[float, tuple[float, float]]]) -> None:
        if as_json:
            extra = [{"agent": name, "points_per_deal": mean, "interval": ends} for name, (mean, ends) in lost.items()]
            print(json.dumps(result.as_json() | ({"given_away": extra} if lost else {}), indent=2))
        elif result.pairs:
            print_result(result, lost)
        if report:
            typer.echo(f"The report is {arena.write_report(result, report)}", err=True)

    try:
        result = arena.benchmark(variant, players, deals, seed, against=baseline, **options)
    except AgentFault as fault:
        publish(fault.result, {})
        path = unused((report or Path()) / "meldzoo-fault.json")
        write_record(path, fault.record or {})
        raise ValueError(f"{fault}. That game is saved in {path}") from None
    publish(result, {each.name: arena.given_away(variant, each, deals, seed, **options) for each in players if endings})
