"""`meldzoo benchmark`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import AsJson, Deals, Match, Networks, Rule, RulesFile, Variant, expanded, rule_options
from meldzoo.common.console import notify
from meldzoo.common.errors import BadInput


def benchmark(
    variant: Variant,
    agents: Annotated[
        list[str],
        typer.Argument(help="random, heuristic, champion, search, a run, a bot file, my_module:MyBot, or a+b."),
    ],
    against: Annotated[str | None, typer.Option(metavar="AGENT", help="Play each agent against this one only.")] = None,
    cross_play: Annotated[bool, typer.Option("--cross-play", help="Also enter every two agents as partners.")] = False,
    deals: Deals = 2000,
    match: Match = False,
    seed: Annotated[int, typer.Option(help="Fixes the decks.")] = 0,
    rule: Rule = None,
    rules: RulesFile = None,
    networks: Networks = None,
    endings: Annotated[
        bool, typer.Option("--endings", help="Also count what each gives away in solved endings.")
    ] = False,
    workers: Annotated[int | None, typer.Option(metavar="N", help="Processes. By default one for each core.")] = None,
    as_json: AsJson = False,
    report: Annotated[Path | None, typer.Option(metavar="DIR", help="Write a page, its JSON and a CSV there.")] = None,
) -> None:
    """Play agents against each other on duplicate deals."""
    from meldzoo import arena
    from meldzoo.agents import AgentFault, load
    from meldzoo.arena.endings import solver_of
    from meldzoo.arena.tables import print_result
    from meldzoo.common.files import unused, write_whole
    from meldzoo.envs.records import record_json

    options = rule_options(rule, rules, variant, match=match)
    players = [load(agent, network=networks) for agent in expanded(agents)]
    baseline = None if against is None else load(against, network=networks)
    if endings:
        solver_of(variant)
    if report:
        report.mkdir(parents=True, exist_ok=True)  # Any fault in it should show before the long part.

    result, failure = None, None
    try:
        result = arena.benchmark(
            variant,
            players,
            deals,
            seed,
            against=baseline,
            cross_play=cross_play,
            workers="auto" if workers is None else workers,
            **options,
        )
        for player in players if endings else []:
            result.given_away[player.name] = arena.given_away(variant, player, deals, seed, **options)
    except AgentFault as fault:
        result, failure = result or fault.result, str(fault)
        if fault.record:
            write_whole(path := unused((report or Path()) / "meldzoo-fault.json"), record_json(fault.record))
            failure += f". That game is saved in {path}"

    try:
        page = report and arena.write_report(result, report)
    finally:  # What could not be saved is still shown.
        if as_json:
            print(json.dumps(result.as_json(), indent=2))
        elif result.pairs:
            print_result(result)
    if page:
        notify(f"The report is {page}")
    if failure:
        raise BadInput(failure)
