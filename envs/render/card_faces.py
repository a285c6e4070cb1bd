"""The pictures of single cards. They are drawn large and scaled down, which smooths their edges."""

from functools import cache, lru_cache
from math import cos, pi, sin

from PIL import Image, ImageDraw, ImageFont

from meldzoo.envs.render.style import ASPECT, BACK, EDGE, GOLD, PAPER, SUIT_INKS, SUITLESS_INKS, SUITLESS_PAPER

WIDTH, HEIGHT = 280, 400


@cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


def _heart(turn: float) -> tuple[float, float]:
    return sin(turn) ** 3, -(13 * cos(turn) - 5 * cos(2 * turn) - 2 * cos(3 * turn) - cos(4 * turn) + 2.5) / 15


def _outlines(sign: str) -> list[list[tuple[float, float]]]:
    """The polygons of a suit's sign, or of a wild's star, within a square from -1 to 1."""
    turns = [step * pi / 30 for step in range(60)]
    stem = [(0.0, 0.0), (0.12, 0.7), (0.38, 1.0), (-0.38, 1.0), (-0.12, 0.7)]
    match sign:
        case "H":
            return [[_heart(turn) for turn in turns]]
        case "S":
            return [[(0.92 * x, -0.82 * y - 0.2) for x, y in map(_heart, turns)], stem]
        case "D":
            return [[(0, -1.05), (0.8, 0), (0, 1.05), (-0.8, 0)]]
        case "C":
            discs = (0, -0.55, 0.45), (-0.52, 0.2, 0.45), (0.52, 0.2, 0.45), (0, 0, 0.25)
            return [stem, *([(x + r * cos(turn), y + r * sin(turn)) for turn in turns] for x, y, r in discs)]
    return [[(r * sin(point * pi / 5), -r * cos(point * pi / 5)) for point, r in enumerate([1.1, 0.48] * 5)]]


def _sign(draw: ImageDraw.ImageDraw, sign: str, x: float, y: float, radius: float, ink: str) -> None:
    for outline in _outlines(sign):
        draw.polygon([(x + radius * across, y + radius * down) for across, down in outline], fill=ink)


def _draw_back(draw: ImageDraw.ImageDraw) -> None:
    draw.rounded_rectangle((20, 20, WIDTH - 21, HEIGHT - 21), 16, fill="#27508c")
    for row in range(7):
        for column in range(4 + row % 2):
            _sign(draw, "D", 74 + 44 * column - 22 * (row % 2), 59 + 47 * row, 19, "#6f97cf")


def _draw_face(draw: ImageDraw.ImageDraw, name: str, suitless: tuple[str, ...]) -> None:
    """All that tells a card is at its left edge, which shows in a fan. A laid wild shows what it stands for there."""
    card, _, meaning = name.partition("=")
    shown = meaning or card
    is_wild = shown in suitless
    ink = SUITLESS_INKS[suitless.index(card) % len(SUITLESS_INKS)] if card in suitless else SUIT_INKS[card[1]]
    sign = shown if is_wild else shown[1]
    index = shown if is_wild else shown[0].replace("T", "10")
    draw.text((60, 66), index, ink, font(108 if len(index) == 1 else 80), "mm", stroke_width=3)
    _sign(draw, sign, 60, 166, 42, ink)
    if meaning:
        draw.text((60, 330), card, ink, font(74), "mm", stroke_width=3)
    if card in suitless:
        _sign(draw, card, 186, 270, 66, ink)
    elif card[0] in "KQJ":
        points = {"K": 5, "Q": 4, "J": 3}[card[0]]
        peaks = [(126 + 120 * step / (2 * points - 2), 178 if step % 2 else 140) for step in range(2 * points - 1)]
        draw.polygon([*peaks, (238, 212), (134, 212)], fill=GOLD)
        _sign(draw, sign, 186, 296, 66, ink)
    else:
        _sign(draw, sign, 182, 286, 72, ink)


@lru_cache(maxsize=1024)
def face(name: str, height: int, suitless: tuple[str, ...]) -> Image.Image:
    """A card by its name, like `TH`; one of the `suitless`, alone or as `NAME=5H` if it stands for a card; or BACK."""
    image = Image.new("RGBA", (WIDTH, HEIGHT), EDGE + "00")
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle(
        (0, 0, WIDTH - 1, HEIGHT - 1), 28, SUITLESS_PAPER if name.partition("=")[0] in suitless else PAPER, EDGE, 5
    )
    if name == BACK:
        _draw_back(draw)
    else:
        _draw_face(draw, name, suitless)
    return image.resize((round(height * ASPECT), height), Image.Resampling.LANCZOS)
