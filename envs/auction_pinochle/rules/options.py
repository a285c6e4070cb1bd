"""The rule options of Pinochle with bidding. Each variant has defaults of its own."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, field_validator

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import is_whole, keys_among
from meldzoo.envs.core.options import MatchOptions, Target
from meldzoo.envs.tricks.cards import MeldPoints
from meldzoo.envs.tricks.following import MustBeat

MULTIPLES = ("", "double_", "triple_", "quadruple_")
BY_MULTIPLE = {
    "run": (150, 1500, 2250, 3000),
    "pinochle": (40, 300, 600, 900),
    "aces": (100, 1000, 1500, 2000),
    "kings": (80, 800, 1200, 1600),
    "queens": (60, 600, 900, 1200),
    "jacks": (40, 400, 600, 800),
}
MELD_VALUES = {
    prefix + meld: points for meld, row in BY_MULTIPLE.items() for prefix, points in zip(MULTIPLES, row, strict=True)
} | {"royal_marriage": 40, "marriage": 20, "dix": 10}

COUNTERS = {"tens": (10, 10, 10, 0, 0, 0), "fives": (10, 10, 5, 5, 0, 0), "classic": (11, 10, 4, 3, 2, 0)}  # By rank.

MeldNeeds = Literal["nothing", "trick", "counter"]
MinBid = Annotated[int, Field(ge=100, le=600, multiple_of=10)]
PassCards = Annotated[int, Field(ge=0, le=4)]
LastTrick = Annotated[int, Field(ge=0, le=100)]
Minimum = Annotated[int, Field(ge=0, le=500)]


class Options(MatchOptions):
    """For partners with 48 cards."""

    COPIES: ClassVar[int] = 2
    """Of each card."""

    min_bid: MinBid = 250
    pass_cards: PassCards = 4
    trump_needs_marriage: bool = False
    must_beat: MustBeat = "always"
    counters: Literal["tens", "fives", "classic"] = "tens"
    last_trick: LastTrick = 10
    meld_needs: MeldNeeds = "counter"
    min_meld: Minimum = 0
    min_tricks: Minimum = 0
    run_extras: bool = False
    meld_values: Annotated[dict[str, MeldPoints], keys_among(MELD_VALUES, "meld_values")] = Field(default={})
    target: Target = 1500

    @property
    def values(self) -> dict[str, int]:
        """The points of each meld key."""
        return MELD_VALUES | self.meld_values

    @field_validator("min_bid", mode="before")
    @classmethod
    def _on_our_scale(cls, bid: Any) -> Any:
        if is_whole(bid) and 10 <= bid < 100:
            raise BadInput(f"min_bid is {bid}, but points are on the scale where four aces are 100, so give {10 * bid}")
        return bid

    def check_playable(self) -> None:
        if self.min_tricks > (most := 4 * self.COPIES * sum(COUNTERS[self.counters]) + self.last_trick):
            raise BadInput(f"min_tricks is {self.min_tricks}, but a deal's tricks hold only {most} points")


class CutthroatOptions(Options):
    pass_cards: PassCards = 0
    meld_needs: MeldNeeds = "trick"

    @field_validator("pass_cards")
    @classmethod
    def _no_partner(cls, cards: int) -> int:
        if cards:
            raise BadInput(f"with three seats there is no partner to pass to, so pass_cards is 0, not {cards}")
        return cards


class DoubleDeckOptions(Options):
    COPIES: ClassVar[int] = 4

    min_bid: MinBid = 500
    pass_cards: PassCards = 0
    trump_needs_marriage: bool = True
    last_trick: LastTrick = 20
    meld_needs: MeldNeeds = "trick"
    min_meld: Minimum = 200
    min_tricks: Minimum = 200
    target: Target = 5000
