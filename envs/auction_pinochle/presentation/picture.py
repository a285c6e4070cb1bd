"""The middle of the table: the contract and the exchange, the trick, and each seat's bids and melds."""

from typing import TYPE_CHECKING

from meldzoo.envs.auction_pinochle.presentation.tables import calls_of, contract_of, exchanged
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.render.style import BACK, WHITE, Box
from meldzoo.envs.tricks.presentation import paint_last_trick, paint_seat_rows, paint_trick

if TYPE_CHECKING:
    from meldzoo.envs.render.canvas import Canvas


def paint(table: Table, canvas: "Canvas", box: Box) -> None:
    left, middle, right = box.columns([0.85, 1.05, 1.1])
    canvas.text(left.left + 10, left.top + 14, contract_of(table), 17, WHITE)
    if table["phase"] == "playing":
        side = table["declarer"] % len(table["scores"])
        points = f"{scaled(table['melds'][side])} in meld, {scaled(table['trick_points'][side])} in tricks"
        canvas.text(left.left + 10, left.top + 38, points)
    rows = {"Widow": [BACK] * table["stock"]} if table["stock"] else exchanged(table)
    for index, (name, cards) in enumerate(rows.items()):
        top = left.top + 64 + 92 * index
        canvas.text(left.left + 10, top, name)
        canvas.fan(cards, Box(left.left + 10, top + 12, left.width, 66), centred=False)
    paint_last_trick(table, canvas, left)
    paint_trick(table, canvas, middle)
    paint_seat_rows(
        table, canvas, right, [(_label(table, seat), each["shown"]) for seat, each in enumerate(table["seats"])]
    )


def _label(table: Table, seat: int) -> str:
    facts = table["seats"][seat]
    calls = calls_of(facts | {"bids": facts["bids"][-3:]})
    return f"Seat {seat}" + (
        f" melded {scaled(facts['meld'])}" if table["phase"] == "playing" else f" {calls}" * bool(calls)
    )
