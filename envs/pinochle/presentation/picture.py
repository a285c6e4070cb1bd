"""The middle of a Pinochle table: trumps and the stock, the trick, and the cards that have been melded."""

from typing import TYPE_CHECKING

from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.render.style import BACK, WHITE, Box
from meldzoo.envs.tricks.presentation import paint_last_trick, paint_seat_rows, paint_trick

if TYPE_CHECKING:
    from meldzoo.envs.render.canvas import Canvas


def paint(table: Table, canvas: "Canvas", box: Box) -> None:
    left, middle, right = box.columns([1, 1, 1])
    _paint_stock(table, canvas, left)
    paint_last_trick(table, canvas, left)
    paint_trick(table, canvas, middle)
    field = "laid" if len(table["seats"]) == 2 else "shown"
    rows = [(f"{field.capitalize()} by seat {seat}", facts[field]) for seat, facts in enumerate(table["seats"])]
    paint_seat_rows(table, canvas, right, rows)


def _paint_stock(table: Table, canvas: "Canvas", box: Box) -> None:
    canvas.text(box.left + 10, box.top + 14, f"Trumps: {SUIT_NAMES[SUITS.index(table['trump'])]}", 18, WHITE)
    if table["upcard"] or len(table["seats"]) > 2:
        canvas.card(table["upcard"] or table["turned"], box.left + 10, box.top + 34, 104)
    if table["stock"]:
        canvas.card(BACK, box.left + 56, box.top + 40, 104)
        canvas.text(box.left + 138, box.top + 92, f"Stock: {table['stock']}")
