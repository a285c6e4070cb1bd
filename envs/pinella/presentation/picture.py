"""The middle of a Pinella table: the stock, the pile, and each side's melds."""

from typing import TYPE_CHECKING

from meldzoo.envs.core.presentation import Table
from meldzoo.envs.render.style import BACK, GOLD, SHOWING, WHITE, Box, fan_width

if TYPE_CHECKING:
    from meldzoo.envs.render.canvas import Canvas

GAP = 6
LABEL = 17  # The room for a meld's number.


def paint(table: Table, canvas: "Canvas", box: Box) -> None:
    if table["stock"]:
        canvas.card(BACK, box.left + 10, box.top + 20, 76)
    canvas.text(box.left + 10, box.top + 8, f"Stock: {table['stock']}")
    canvas.text(box.left + 100, box.top + 8, f"Pile: {len(table['pile'])}")
    canvas.fan(table["pile"], Box(box.left + 100, box.top + 20, box.width - 110, 76), centred=False)
    if table["owed"]:
        canvas.text(box.left + box.width - 10, box.top + 8, f"{table['owed']} is owed", colour=GOLD, anchor="rm")

    sides, seats = len(table["scores"]), len(table["seats"])
    order = [(table["seat"] + place) % sides for place in range(sides)]
    shares = [max(10, sum(meld["side"] == side for meld in table["melds"])) for side in order]
    for side, area in zip(order, box.inset(0, 104, 0, 0).columns(shares), strict=True):
        melds = {number: meld for number, meld in enumerate(table["melds"], 1) if meld["side"] == side}
        owners = " and ".join(map(str, range(side, seats, sides)))
        points = sum(meld["points"] for meld in melds.values())
        canvas.panel(area)
        needs = " or ".join(table["lacking"][side]) if "lacking" in table else ""
        label = f"Laid by seat{'s' * (seats > sides)} {owners}: {points}" + f", no {needs}" * bool(needs)
        canvas.text(area.left + 10, area.top + 14, label)
        _paint_melds({number: meld["cards"] for number, meld in melds.items()}, canvas, area.inset(6, 28, 6, 6))


def _paint_melds(melds: dict[int, list[str]], canvas: "Canvas", box: Box) -> None:
    """In rows, as large as they fit."""
    for height in range(86, 10, -2):
        corners = _corners([len(cards) for cards in melds.values()], height, box.width)
        if all(y + height <= box.height and right <= box.width for _, y, right in corners):
            break
    for (number, cards), (x, y, _) in zip(melds.items(), corners, strict=True):
        canvas.text(box.left + x + LABEL - 3, box.top + y + 7, str(number), 12, WHITE, "rm")
        for index, card in enumerate(cards):
            canvas.card(card, box.left + x + LABEL + index * SHOWING * height, box.top + y, height)


def _corners(lengths: list[int], height: int, width: float) -> list[tuple[float, float, float]]:
    """Each meld's left, top and right."""
    corners, x, y = [], 0.0, 0.0
    for length in lengths:
        span = LABEL + fan_width(length, height)
        if x and x + span > width:
            x, y = 0, y + height + GAP / 2
        corners.append((x, y, x + span))
        x += span + GAP
    return corners
