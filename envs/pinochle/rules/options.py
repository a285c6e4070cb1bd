"""Pinochle's rule options."""

from typing import Annotated, Literal

from pydantic import Field

from meldzoo.common.validation import keys_among
from meldzoo.envs.core.options import MatchOptions, Target
from meldzoo.envs.tricks.cards import MeldPoints
from meldzoo.envs.tricks.following import MustBeat

CLASSIC = {
    "dix": 10,
    "marriage": 20,
    "royal_marriage": 40,
    "run": 150,
    "double_run": 300,
    "aces": 100,
    "eight_aces": 1000,
    "kings": 80,
    "eight_kings": 800,
    "queens": 60,
    "eight_queens": 400,
    "jacks": 40,
    "eight_jacks": 400,
    "pinochle": 40,
    "double_pinochle": 400,
}
AMERICAN = CLASSIC | {"double_run": 1500, "eight_queens": 600, "double_pinochle": 300}


class Options(MatchOptions):
    must_beat: MustBeat = "never"
    meld_table: Literal["classic", "american"] = "classic"
    meld_values: Annotated[dict[str, MeldPoints], keys_among(CLASSIC, "meld_values")] = Field(default={})
    partners_pool: bool = False
    target: Target = 1000

    @property
    def values(self) -> dict[str, int]:
        """The points of each meld key."""
        return (CLASSIC if self.meld_table == "classic" else AMERICAN) | self.meld_values
