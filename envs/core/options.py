"""The rule options that every game has."""

from typing import Annotated, Any, ClassVar

from pydantic import Field

from meldzoo.common.validation import Settings

Target = Annotated[int, Field(ge=1, le=10**9)]


class MatchOptions(Settings):
    ADDED: ClassVar[frozenset[str]] = frozenset()
    """The options that the game gained after it was released."""

    match: bool = False
    target: Target
    max_deals: int = Field(default=100, ge=1, le=10**6)

    def stored(self) -> dict[str, Any]:
        """For a file. An added option is left out while at its default, so that earlier releases can open it too."""
        changed = self.model_dump(exclude_defaults=True)
        return self.model_dump(exclude=set(self.ADDED - changed.keys()))
