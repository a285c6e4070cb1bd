"""The rule options that every game has."""

from typing import Annotated

from pydantic import Field

from meldzoo.common.validation import Settings

Target = Annotated[int, Field(ge=1, le=10**9)]


class MatchOptions(Settings):
    match: bool = False
    target: Target
    max_deals: int = Field(default=100, ge=1, le=10**6)

    def check_playable(self) -> None:
        """Refuse options that are valid one by one, but make no game together. Stored games are not asked."""
