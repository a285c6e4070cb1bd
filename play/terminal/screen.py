"""A table in a terminal. Colour only adds to what the text says."""

import re
from collections.abc import Sequence
from itertools import groupby

from rich.console import Console
from rich.text import Text

from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled, scaled_move
from meldzoo.envs.render.text import side_name, view_of, why_it_won
from meldzoo.play.scales import Scale

SIGNS = "♠♥♦♣"
SUIT_STYLES = {"S": "bold", "H": "bold red", "D": "bold yellow", "C": "bold green"}
SUITLESS_STYLE = "bold magenta"
MOST_COLUMNS = 100


class Screen:
    def __init__(self, scale: Scale) -> None:
        self._scale, variant = scale, scale.variant
        self.console = Console(highlight=False, markup=False, emoji=False)
        self.console.width = min(self.console.width, MOST_COLUMNS)
        self._variant, suitless = variant, variant.pack.suitless
        signs = dict(zip(SUITS, SIGNS if self.console.encoding.startswith("utf") else SUITS, strict=True))
        self._faces = {
            name: (name, SUITLESS_STYLE) if name in suitless else (name[0] + signs[name[1]], SUIT_STYLES[name[1]])
            for name in variant.pack.names
        }
        self._card = re.compile(rf"\b(?:{'|'.join(self._faces)})\b")

    def say(self, line: str = "", style: str = "") -> None:
        """Print a line with its cards in colour. A letter and its sign are equally wide, so columns stay."""
        text = Text(self._card.sub(lambda card: self._faces[card[0]][0], line), style)
        for card in self._card.finditer(line):
            text.stylize(self._faces[card[0]][1], *card.span())
        self.console.print(text)

    def table(self, table: Table, hands: Sequence[Sequence[str]] = ()) -> None:
        with self._scale.in_use():
            title, *middle, _, status = view_of(table).splitlines()
        self.console.rule(Text(title), align="left", style="dim")
        for line in middle:
            self.say(line)
        for seat, cards in enumerate(hands):
            if seat != table["seat"]:
                self.say(f"Seat {seat}'s hand: {_by_suit(cards)}")
        self.say(f"Your hand: {_by_suit(table['hand'])}")
        if table["to_move"] is None:
            self.say(status, "bold")
            if why := why_it_won(self._variant, table["winner"], table["scores"]):
                self.say(f"{why}.")

    def moves(self, moves: Sequence[str], most: int | None = None, *, are_numbered: bool = True) -> None:
        with self._scale.in_use():
            shown = enumerate(map(scaled_move, moves[:most]), 1)
            cells = [f"{f'{number})' * are_numbered:>4} {move}" for number, move in shown]
        line = ""
        for cell in cells:
            cell = cell.ljust(-(-(len(cell) + 1) // 16) * 16 if len(cell) > 15 else 16)
            if len(line + cell.rstrip()) > self.console.width:
                self.say(line.rstrip())
                line = ""
            line += cell
        self.say(line.rstrip())
        if len(cells) < len(moves):
            self.say(f"     and {len(moves) - len(cells)} more: type moves to see them all.", "dim")

    def score(self, table: Table) -> None:
        """The deal that has just ended, item by item."""
        variant, items = self._variant, table["last_score"]
        rows = [["", *(side_name(variant, side) for side in range(variant.sides))]]
        with self._scale.in_use():
            rows += [[item, *(f"{scaled(side[item]):+}" for side in items)] for item in items[0]]
            rows.append(["this deal", *(f"{scaled(sum(side.values())):+}" for side in items)])
            if table["target"]:
                rows.append(["match", *(str(scaled(score)) for score in table["scores"])])
        self.console.rule("The deal is over", align="left", style="dim")
        for name, *figures in rows:
            self.say(f"{name.capitalize():<12}" + "".join(f"{figure:>15}" for figure in figures))


def _by_suit(cards: Sequence[str]) -> str:
    return " | ".join(" ".join(suit) for _, suit in groupby(cards, lambda card: card[1])) or "empty"
