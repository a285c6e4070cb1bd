"""Pinochle's rule options."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import keys_among
from meldzoo.envs.core.options import MatchOptions, Target, check_room_for_two, part_of
from meldzoo.envs.pinochle.rules.cards import PACK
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


class TwoHandOptions(Options):
    pack: Annotated[list[str] | None, part_of(PACK)] = None
    hand_size: int = Field(default=12, ge=3, le=12)

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        if self.pack is not None and len(self.pack) % 2:
            raise BadInput(f"each trick takes two cards, so the pack needs an even number, and not {len(self.pack)}")
        check_room_for_two(self.pack, self.hand_size)
        return self


NAMED_RULES = {
    "tiny": {"pack": ["AS", "AS", "KS", "KS", "QS", "QS", "JD", "JD"], "hand_size": 3},
    "mini": {"pack": ["AS", "AS", "KS", "KS", "QS", "QS", "AD", "AD", "JD", "JD"], "hand_size": 3},
}
