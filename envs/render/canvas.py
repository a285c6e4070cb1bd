"""A table's felt, on which cards and labels are laid."""

from collections.abc import Sequence
from math import ceil

from PIL import Image, ImageDraw

from meldzoo.envs.core.cards import Pack
from meldzoo.envs.render.card_faces import face, font
from meldzoo.envs.render.style import ASPECT, FELT, GOLD, PALE, PANEL, SIZE, Box, fan_width


class Canvas:
    def __init__(self, pack: Pack) -> None:
        self._suitless = pack.suitless
        self.image = Image.new("RGB", SIZE, FELT)
        self._draw = ImageDraw.Draw(self.image)

    def panel(self, box: Box, *, lit: bool = False) -> None:
        corners = box.left, box.top, box.left + box.width, box.top + box.height
        self._draw.rounded_rectangle(corners, 10, PANEL, GOLD if lit else PANEL, 2)

    def text(self, x: float, y: float, text: str, size: int = 15, colour: str = PALE, anchor: str = "lm") -> None:
        self._draw.text((x, y), text, colour, font(size), anchor)

    def card(self, name: str, x: float, y: float, height: float) -> None:
        picture = face(name, int(height), self._suitless)
        self.image.paste(picture, (round(x), round(y)), picture)

    def fan(self, names: Sequence[str], box: Box, *, centred: bool = True) -> None:
        """Overlap the cards in a box, in as many rows and as small as it takes for each to be told."""
        if not names:
            return

        def tallest(rows: int) -> float:
            return min(box.height / (1 + 0.56 * (rows - 1)), box.width / fan_width(ceil(len(names) / rows), 1))

        rows = max(range(1, 5), key=tallest)
        height, per_row = tallest(rows), ceil(len(names) / rows)
        step = min(height * ASPECT * 0.62, (box.width - height * ASPECT) / max(1, per_row - 1))
        left = box.left + centred * (box.width - height * ASPECT - step * (per_row - 1)) / 2
        for index, name in enumerate(names):
            self.card(name, left + step * (index % per_row), box.top + 0.56 * height * (index // per_row), height)
