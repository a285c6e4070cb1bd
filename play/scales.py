"""The scale of a person's table. Clubs write double deck in a tenth of the points that the rules and records use."""

import re
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.envs import Game
from meldzoo.envs.core.scale import in_units_of, scaled
from meldzoo.envs.core.variant import Variant

OTHER_SCALE = 7  # A value that is so many times the usual one, or so small a part of it, was meant for the other scale.


@dataclass(frozen=True)
class Scale:
    variant: Variant
    is_clubs: bool

    @property
    def unit(self) -> int:
        return self.variant.presentation.tabletop.club_unit if self.is_clubs else 1

    def in_use(self) -> AbstractContextManager[None]:
        """Within it, the game's own words are on this scale."""
        return in_units_of(self.unit)

    def counts_in_points(self, option: str) -> bool:
        return option == "target" or option in self.variant.presentation.tabletop.in_points

    def shown_option(self, name: str, value: Any) -> Any:
        if not self.counts_in_points(name):
            return value
        with self.in_use():
            return {key: scaled(each) for key, each in value.items()} if isinstance(value, Mapping) else scaled(value)

    def read_option(self, name: str, value: Any) -> Any:
        """On the full scale. Whatever is no number is left for the option's own check to refuse."""
        if not self.counts_in_points(name) or self.variant.presentation.tabletop.club_unit == 1:
            return value
        usual = self.variant.options({})
        if isinstance(value, Mapping):
            melds = usual.values  # type: ignore[attr-defined]
            return {key: self._read_points(key, each, melds.get(key, 0)) for key, each in value.items()}
        return self._read_points(name, value, getattr(usual, name))

    def reads_numbers_as_bids(self, game: Game) -> bool:
        """A club's bid could not be told from a move's number, so in its auction the moves have none."""
        return self.unit > 1 and any(move.startswith("bid ") for move in game.legal_moves())

    def read_line(self, game: Game, line: str) -> str:
        """A typed line, with any bid on the full scale."""
        if not self.reads_numbers_as_bids(game) or not (number := re.search(r"[0-9]{1,9}", line)):
            return line
        amount, legal = int(number[0]), game.legal_moves()
        if f"bid {amount}" in legal and f"bid {amount * self.unit}" not in legal:
            raise IllegalMove(self._on_this_scale(amount, amount / self.unit))
        try:
            with self.in_use():
                game.action_of(f"bid {amount * self.unit}")
        except IllegalMove as fault:
            raise IllegalMove(fault.reason) from None  # The move that it quotes was not typed.
        return f"{line[: number.start()]}{amount * self.unit}{line[number.end() :]}"

    def _read_points(self, name: str, value: Any, usual: int) -> Any:
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) < 10**9:
            return value
        club_unit, points = self.variant.presentation.tabletop.club_unit, round(value * self.unit, 6)
        if usual and self.is_clubs and points >= OTHER_SCALE * usual:
            raise BadInput(self._on_this_scale(value, value / club_unit, name))
        if not self.is_clubs and 0 < points * OTHER_SCALE <= usual:
            raise BadInput(self._on_this_scale(value, value * club_unit, name))
        return int(points) if points == int(points) else points

    def _on_this_scale(self, given: float, meant: float, name: str = "a bid") -> str:
        this, other, flag = ("club's", "full", "full") if self.is_clubs else ("full", "club's", "club")
        return (
            f"{name} of {given:g} is on the {other} scale. This table is on the {this} scale, where aces around are "
            f"{100 // self.unit}, so give {meant:g}, or start with --scale {flag}"
        )
