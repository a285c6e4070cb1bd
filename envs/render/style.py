"""The colours and proportions of a picture, and boxes to lay it out in."""

from collections.abc import Sequence
from typing import NamedTuple

SIZE = 960, 660
FELT, PANEL, WHITE, PALE, GOLD = "#1f6b47", "#185739", "#ffffff", "#c5e2d2", "#e0a82e"
PAPER, SUITLESS_PAPER, EDGE = "#fdfcf7", "#fff0c2", "#55605a"
SUIT_INKS = {"S": "#1b1f27", "C": "#1b1f27", "H": "#c4202c", "D": "#c4202c"}
SUITLESS_INKS = ("#7a2fb0", "#b3600a")  # A pack's cards without a suit take these in turn.

BACK = "back"  # The name of a card that lies face down.
ASPECT = 0.7
SHOWING = 0.29  # The least of a card that tells it, as a share of its height.


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def inset(self, left: float, top: float, right: float, bottom: float) -> "Box":
        return Box(self.left + left, self.top + top, self.width - left - right, self.height - top - bottom)

    def columns(self, shares: Sequence[float], gap: float = 8) -> list["Box"]:
        unit = (self.width - gap * (len(shares) - 1)) / sum(shares)
        return [
            self._replace(left=self.left + unit * sum(shares[:index]) + gap * index, width=unit * share)
            for index, share in enumerate(shares)
        ]


def fan_width(cards: int, height: float) -> float:
    return height * (ASPECT + SHOWING * (cards - 1))
