"""`meldzoo play`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import Match, Networks, Points, Rule, RulesFile, rule_options
from meldzoo.common.errors import BadInput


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
    scale: Points = "club",
    networks: Networks = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="By default a new meldzoo-game.json.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on the given game, or the latest one here.")] = False,
) -> None:
    """Sit down in seat 0 and play, by default against the champion."""
    if resume and (match or rule or rules or save or seed is not None):
        raise BadInput("--resume takes the rules, the deals and the file from the saved game")
    if not resume and not game:
        raise BadInput("say what to play, like: meldzoo play pinella-2p")

    from meldzoo.agents import load
    from meldzoo.envs import VARIANTS, new_game, spec
    from meldzoo.play.saved_game import latest_unfinished, new_saved_game, open_saved_game
    from meldzoo.play.scales import Scale
    from meldzoo.play.seating import seated
    from meldzoo.play.session import Session
    from meldzoo.play.terminal.prompt import Prompt

    if not resume:
        read = Scale(spec(str(game)), scale == "club").read_option
        options = rule_options(rule, rules, str(game), match=match, read=read)
        saved = new_saved_game(new_game(str(game), seed=seed, **options), save)
    elif game is None or game in VARIANTS:
        saved = latest_unfinished(game)
    else:
        saved = open_saved_game(Path(game))
        if saved.game.over:
            raise BadInput(f"the game in {game} is over")
    players = seated(saved, against or [], partner, seed, networks or [])
    helper = None if adviser is None else load(adviser, network=networks)
    Prompt(Session(saved.game, players, helper, clubs_scale=scale == "club"), saved).run()
