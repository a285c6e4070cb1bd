"""`meldzoo replay`."""

from pathlib import Path
from typing import Annotated

import typer

from meldzoo.cli.flags import GameNumber, Points


def replay(
    record: Annotated[Path, typer.Argument(help="A game's record, as JSON.")],
    seat: Annotated[int, typer.Option(help="Watch from this seat.")] = 0,
    all_open: Annotated[bool, typer.Option("--open", help="Show every hand.")] = False,
    deal: Annotated[int | None, typer.Option(help="Only this deal of a match.")] = None,
    gif: Annotated[Path | None, typer.Option(metavar="FILE", help="Write an animation instead.")] = None,
    game: GameNumber = None,
    scale: Points = "club",
) -> None:
    """Step through a recorded game."""
    from meldzoo.envs import spec
    from meldzoo.envs.records import read_record
    from meldzoo.envs.render.animation import write_gif
    from meldzoo.envs.render.scenes import scenes
    from meldzoo.play.scales import Scale
    from meldzoo.play.terminal.replaying import step_through

    found = read_record(record, 1 if game is None else game)
    with (points := Scale(spec(found.variant), scale == "club")).in_use():
        shown = scenes(found, seat, all_open=all_open, deal=deal)
        if gif:
            write_gif(shown, gif)
            print(f"The animation is in {gif}")
        else:
            step_through(shown, points)
