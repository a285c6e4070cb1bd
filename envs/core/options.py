"""The rule options that every game has."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import Settings
from meldzoo.envs.core.cards import Pack

Target = Annotated[int, Field(ge=1, le=10**9)]


class MatchOptions(Settings):
    match: bool = False
    target: Target
    max_deals: int = Field(default=100, ge=1, le=10**6)

    def check_playable(self) -> None:
        """Refuse options that are valid one by one, but make no game together. Stored games are not asked."""

    def why_endless(self) -> str | None:
        """The option under which a deal can go on without a card being drawn or laid, as a clause for an error."""
        return None


def part_of(full: Pack) -> BeforeValidator:
    """For the option `pack`: a list of cards, or one text of them. It is kept in order, and the full pack as None."""

    def in_order(given: Any) -> list[str] | None:
        if given is None:
            return None
        try:
            part = full.only(given.replace(",", " ").split() if isinstance(given, str) else given)
        except BadInput as fault:
            raise BadInput(f"in the option pack, {fault}".replace("the pack has", "the full pack has")) from None
        return None if len(part.cards) == len(full.cards) else part.write(part.cards)

    return BeforeValidator(in_order)


def check_room_for_two(pack: list[str] | None, hand_size: int) -> None:
    """One card more than both hands is turned up, and at least one more is the stock."""
    if pack is not None and len(pack) < 2 * hand_size + 2:
        raise BadInput(
            f"a pack of {len(pack)} cards cannot be dealt: two hands of {hand_size}, the turned card and a stock need "
            f"{2 * hand_size + 2}. Add cards, or lower hand_size"
        )
