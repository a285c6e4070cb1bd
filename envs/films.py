"""A recorded game as a row of scenes, and as an animation."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from meldzoo.common.checks import whole_number
from meldzoo.common.errors import BadInput
from meldzoo.common.files import write_whole
from meldzoo.envs.contract import Table
from meldzoo.envs.picture import picture_of
from meldzoo.envs.records import Record, positions

MOST_FRAMES = 1000  # Pillow holds them all in memory.
MILLISECONDS = 800


class Scene(NamedTuple):
    table: Table
    hands: list[list[str]] | None
    caption: str
    ends_deal: bool


def scenes(record: Record, seat: int, *, all_open: bool = False, deal: int | None = None) -> list[Scene]:
    """The table before the first move, and after each move that the seat can notice."""
    found: list[Scene] = []
    before: Table = {}
    *_, last = positions(record)
    for move, game in zip(
        [None, *last.record()["moves"]], positions(record), strict=True
    ):  # As the engine writes them.
        table, caption = game.table(seat), "The cards are dealt"
        if move is not None:
            told = game._variant.engine.tell(before, move)
            told = told or (f"says {move}" if all_open or before["to_move"] == seat else "")
            caption = told and f"Seat {before['to_move']} {told}"
        if caption and deal in (None, table["deal"], before.get("deal")):
            hands = [game.hand(each) for each in range(game._variant.seats)] if all_open else None
            found.append(Scene(table, hands, caption, game.over or table["deal"] != before.get("deal", table["deal"])))
        before = table
    whole_number("deal", 1 if deal is None else deal, 1, before["deal"])
    return found


def write_gif(shown: Sequence[Scene], path: Path) -> None:
    if path.suffix.lower() != ".gif":
        raise BadInput(f"{path} should end in .gif")
    if len(shown) > MOST_FRAMES:
        raise BadInput(f"{len(shown):,} moves are too many for one animation: choose a deal with --deal")
    # One palette for all the frames keeps the felt from flickering, and the file small.
    samples = [picture_of(*scene[:3]) for scene in shown[:: max(1, len(shown) // 4)]]
    sheet = Image.new("RGB", (samples[0].width, samples[0].height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, index * sample.height))
    palette = sheet.quantize(255, Image.Quantize.MAXCOVERAGE)
    frames = (picture_of(*scene[:3]).quantize(palette=palette, dither=Image.Dither.NONE) for scene in shown)
    durations = [MILLISECONDS] * (len(shown) - 1) + [5 * MILLISECONDS]
    content = io.BytesIO()
    next(frames).save(content, "GIF", save_all=True, append_images=frames, duration=durations, loop=0)
    write_whole(path, content.getvalue())
