"""Pinella's rule options."""

from typing import Annotated, Literal

from pydantic import Field

from meldzoo.common.validation import keys_among
from meldzoo.envs.core.options import MatchOptions, Target

CARD_VALUES = dict.fromkeys("3456", 5) | dict.fromkeys("789TJQK", 10) | {"A": 15, "JK": 25, "PN": 20}
MOST_POINTS = 100
SMALLEST_HAND = 12
SHORTEST_SESTA = 6

CardPoints = Annotated[int, Field(ge=0, le=MOST_POINTS)]
CloseNeeds = Literal["nothing", "sesta", "sesta_and_poker"]

NAMED_RULES = {"pinellone": {"hand_size": 15, "close_needs": "sesta", "target": 3000}}


class Options(MatchOptions):
    forced_opening: bool = True
    free_top_card: bool = False
    single_wild: bool = False
    no_meld_penalty: Literal["flat", "double"] = "flat"
    hand_size: int = Field(default=13, ge=SMALLEST_HAND, le=19)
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
