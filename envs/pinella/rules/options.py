"""Pinella's rule options."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from meldzoo.common.validation import keys_among
from meldzoo.envs.core.options import MatchOptions, Target, check_room_for_two, part_of
from meldzoo.envs.pinella.rules.cards import PACK

CARD_VALUES = dict.fromkeys("3456", 5) | dict.fromkeys("789TJQK", 10) | {"A": 15, "JK": 25, "PN": 20}
MOST_POINTS = 100
SMALLEST_HAND, SMALLEST_OF_TWO_HANDS, LARGEST_HAND = 12, 3, 19
SHORTEST_SESTA = 6

CardPoints = Annotated[int, Field(ge=0, le=MOST_POINTS)]
CloseNeeds = Literal["nothing", "sesta", "sesta_and_poker"]

NAMED_RULES: dict[str, dict[str, Any]] = {"pinellone": {"hand_size": 15, "close_needs": "sesta", "target": 3000}}
SMALL_PACKS = {
    "tiny": {"pack": ["7S", "5H", "6H", "6H", "7H", "7H", "8H", "8H", "7D"], "hand_size": 3},
    "mini": {"pack": ["7S", "5H", "5H", "6H", "6H", "7H", "7H", "8H", "8H", "7D"], "hand_size": 3},
}


class Options(MatchOptions):
    forced_opening: bool = True
    free_top_card: bool = False
    single_wild: bool = False
    no_meld_penalty: Literal["flat", "double"] = "flat"
    hand_size: int = Field(default=13, ge=SMALLEST_HAND, le=LARGEST_HAND)
    card_values: Annotated[dict[str, CardPoints], keys_among(CARD_VALUES, "card_values")] = Field(default={})
    sesta_length: int = Field(default=SHORTEST_SESTA, ge=SHORTEST_SESTA, le=7)
    closing_bonus: int = Field(default=100, ge=0, le=500)
    close_needs: CloseNeeds = "nothing"
    swap_pinelle: bool = True
    target: Target = 1500

    @property
    def values(self) -> dict[str, int]:
        """The points of each rank and each wild."""
        return CARD_VALUES | self.card_values

    def why_endless(self) -> str | None:
        return "free_top_card lets the seats take and discard turn after turn" if self.free_top_card else None


class TwoHandOptions(Options):
    hand_size: int = Field(default=13, ge=SMALLEST_OF_TWO_HANDS, le=LARGEST_HAND)
    pack: Annotated[list[str] | None, part_of(PACK)] = None

    @model_validator(mode="after")
    def _can_be_dealt(self) -> Self:
        check_room_for_two(self.pack, self.hand_size)
        return self
