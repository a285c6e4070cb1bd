"""The middle of a Pinochle table: trumps and the stock, the trick, and the cards that have been melded."""

from meldzoo.envs.canvas import WHITE, Box, Canvas
from meldzoo.envs.card_faces import ASPECT, BACK
from meldzoo.envs.cards import SUIT_NAMES, SUITS
from meldzoo.envs.contract import Table

# Where each seat's card lies in the trick, from the observer's on, in card widths and heights.
PLACES = {
    2: [(0.1, 0.55), (-0.1, -0.55)],
    3: [(0, 0.55), (-0.6, -0.55), (0.6, -0.55)],
    4: [(0, 0.55), (-1.15, 0), (0, -0.55), (1.15, 0)],
}
TRICK_HEIGHT = 130


def paint(table: Table, canvas: Canvas, box: Box) -> None:
    left, middle, right = box.columns([1, 1, 1])
    _paint_stock(table, canvas, left)
    seats = len(table["seats"])
    for play in table["trick"]:
        across, down = PLACES[seats][(play["seat"] - table["seat"]) % seats]
        x, y = middle.left + middle.width / 2, middle.top + middle.height / 2
        canvas.card(
            play["card"], x + (across - 0.5) * TRICK_HEIGHT * ASPECT, y + (down - 0.5) * TRICK_HEIGHT, TRICK_HEIGHT
        )

    canvas.panel(right)
    for places in range(seats):
        seat = (table["seat"] - 1 - places) % seats
        row = Box(right.left, right.top + places * right.height / seats, right.width, min(120, right.height / seats))
        field = "laid" if seats == 2 else "shown"
        canvas.text(row.left + 10, row.top + 14, f"{field.capitalize()} by seat {seat}")
        canvas.fan(table["seats"][seat][field], row.inset(10, 26, 10, 6), centred=False)


def _paint_stock(table: Table, canvas: Canvas, box: Box) -> None:
    canvas.text(box.left + 10, box.top + 14, f"Trumps: {SUIT_NAMES[SUITS.index(table['trump'])]}", 18, WHITE)
    if table["upcard"] or len(table["seats"]) > 2:
        canvas.card(table["upcard"] or table["turned"], box.left + 10, box.top + 34, 104)
    if table["stock"]:
        canvas.card(BACK, box.left + 56, box.top + 40, 104)
        canvas.text(box.left + 138, box.top + 92, f"Stock: {table['stock']}")
    if table["last_trick"]:
        canvas.text(
            box.left + 10, box.top + box.height - 104, f"Last trick, led by seat {table['last_trick'][0]['seat']}"
        )
        cards = [play["card"] for play in table["last_trick"]]
        canvas.fan(cards, Box(box.left + 10, box.top + box.height - 88, box.width, 80), centred=False)
