"""`meldzoo review`."""

import json
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import AsJson, GameNumber, Match, Networks, Points, Rule, RulesFile, expanded, rule_options
from meldzoo.common.errors import BadInput


def review(
    games: Annotated[list[str], typer.Argument(help="Records, as JSON. With --agent, a variant.")],
    seat: Annotated[int, typer.Option(help="Whose decisions, in the records.")] = 0,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help="Review this agent's play against itself.")
    ] = None,
    deals: Annotated[int, typer.Option(help="With --agent, how many games.")] = 50,
    by: Annotated[
        str | None,
        typer.Option(
            metavar="SEARCH",
            help="The judge, like search,budget=512. By default, search on a champion that bids as the seat does.",
        ),
    ] = None,
    seed: Annotated[int, typer.Option(help="Fixes the sampled worlds, and with --agent the decks.")] = 0,
    match: Match = False,
    rule: Rule = None,
    rules: RulesFile = None,
    networks: Networks = None,
    game: GameNumber = None,
    scale: Points = "club",
    as_json: AsJson = False,
) -> None:
    """Show what each decision of a seat cost, or sum that by kind of move."""
    from meldzoo import arena
    from meldzoo.agents import load
    from meldzoo.arena.review_tables import print_decisions, print_kinds
    from meldzoo.envs import VARIANTS, spec
    from meldzoo.envs.core.scale import in_units_of
    from meldzoo.envs.records import legal_record, read_record, record_texts
    from meldzoo.play.conventions import biddings, search_for
    from meldzoo.play.scales import Scale

    @cache
    def judge(bidding: str | None) -> object:
        return load(by or search_for(bidding), network=networks)

    decisions, units = None, {1}
    if agent is None:
        if match or rule or rules or games[0] in VARIANTS:
            raise BadInput("a variant and its rules go with --agent, and a record has its own")
        paths = list(map(Path, expanded(games)))
        if game is None:
            records = [legal_record(*each) for path in paths for each in record_texts(path)]
        else:
            records = [read_record(path, game) for path in paths]
        judges = [judge(dict(enumerate(biddings(spec(each.variant), each.players))).get(seat)) for each in records]
        reviews = [
            arena.review(each.model_dump(), seat, by=search, seed=seed)
            for each, search in zip(records, judges, strict=True)
        ]
        units = {Scale(spec(each.variant), scale == "club").unit for each in records}
        decisions, kinds = reviews[0] if len(reviews) == 1 else None, arena.losses_by_kind(reviews)
    elif len(games) > 1:
        raise BadInput("with --agent, give one variant and no records")
    else:
        options = rule_options(rule, rules, games[0], match=match)
        player = load(agent, network=networks)
        kinds = arena.review_agent(games[0], player, deals, seed, by=judge(player.bidding), **options)

    if as_json:
        found = {"format": 1} | ({} if decisions is None else {"seat": seat, "decisions": list(map(asdict, decisions))})
        print(json.dumps(found | {"kinds": list(map(asdict, kinds))}, indent=2))
        return
    with in_units_of(min(units)):
        if decisions is not None:
            print_decisions(decisions)
        print_kinds(kinds)
