"""A seat's table as a picture: the part that all games share, around the part that the game draws."""

from collections.abc import Sequence

from PIL.Image import Image

from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.registry import spec
from meldzoo.envs.render.canvas import Canvas
from meldzoo.envs.render.style import BACK, GOLD, SIZE, WHITE, Box
from meldzoo.envs.render.text import side_name, status_of


def picture_of(table: Table, hands: Sequence[Sequence[str]] | None = None, caption: str = "") -> Image:
    """Draw a table from its data alone, so that it shows nothing more. With `hands`, every seat's cards are open."""
    variant = spec(table["variant"])
    canvas = Canvas(variant.pack)
    width, height = SIZE
    scores = (f"{side_name(variant, side).capitalize()}: {scaled(score)}" for side, score in enumerate(table["scores"]))
    canvas.text(14, 19, variant.name + (f", deal {table['deal']}" if table["target"] else ""), 16)
    canvas.text(width - 14, 19, "     ".join(scores), 16, WHITE, "rm")

    others = Box(8, 36, width - 16, 106).columns([1] * (variant.seats - 1))
    for places, box in enumerate([Box(8, height - 140, width - 16, 132), *others]):
        seat = (table["seat"] + places) % variant.seats
        facts = table["seats"][seat]
        cards = hands[seat] if hands else facts["known"] if places else table["hand"]
        partner = ", partner" * (places == variant.sides)
        canvas.panel(box, lit=seat == table["to_move"])
        canvas.text(
            box.left + 10, box.top + 14, f"Seat {seat}{partner}: {facts['cards']} card{'s' * (facts['cards'] != 1)}"
        )
        canvas.fan([BACK] * (facts["cards"] - len(cards)) + list(cards), box.inset(10, 28, 10, 7))
    canvas.text(width - 20, height - 126, caption or status_of(table), 16, GOLD, "rm")
    variant.presentation.paint(table, canvas, Box(8, 150, width - 16, height - 298))
    return canvas.image
