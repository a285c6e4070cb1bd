"""`meldzoo serve`."""

from typing import Annotated

import typer

from meldzoo.cli.flags import Networks, Points, expanded


def serve(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="By default 8765, or if that is taken any free one.")
    ] = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", metavar="AGENT", help="Offer this agent too. May be repeated.")
    ] = None,
    networks: Networks = None,
    scale: Points = "club",
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Play, watch and review games in the browser."""
    from meldzoo.agents.names import name_of_agent
    from meldzoo.play.web.server import run

    own = list(map(name_of_agent, expanded(agents or [])))
    run(port, own, networks or [], opens_browser=not no_browser, clubs_scale=scale == "club")
