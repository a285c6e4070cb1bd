"""The settings that describe a network, in a config and in a bot file."""

from typing import Any

from pydantic import ConfigDict, Field, model_validator

from meldzoo.agents.importing import CodeName
from meldzoo.common.validation import Settings

FIRST_ARCHITECTURE, USER_ARCHITECTURE = "card-v0", "user-v0"


class NetworkConfig(Settings):
    """Bot files and runs that name no architecture or features rely on these defaults. A new run has others."""

    model_config = ConfigDict(serialize_by_alias=True)

    architecture: str = Field(
        default=FIRST_ARCHITECTURE,
        description="`card-v0`, `card-v1` or `feature-v0`. It is `user-v0` when `network.class` is set.",
    )
    features: bool = Field(default=True, description="`false` gives the network zeros for the features: an ablation.")
    features_version: int = Field(default=0, description="The version of the game's features that it reads.")
    suit_width: int = Field(default=64, ge=1, le=2048, description="Units that describe one suit.")
    width: int = Field(default=128, ge=1, le=2048, description="Units that describe the position.")
    action_width: int = Field(default=64, ge=1, le=2048, description="Units that describe one legal action.")
    lowest_bids: int | None = Field(
        default=None,
        ge=1,
        le=1000,
        description="With bidding, it weighs only so many of the lowest open bids, and never makes a higher one.",
    )
    user_class: CodeName | None = Field(
        default=None,
        alias="class",
        description="A network of your own, as `module:Class`, instead of the built-in one.",
    )
    arguments: dict[str, Any] = Field(default={}, description="Keyword arguments for that class.")

    @model_validator(mode="before")
    @classmethod
    def _follow_the_other_settings(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("class"):
            return given | {"architecture": USER_ARCHITECTURE}
        if isinstance(given, dict) and given.get("architecture") == USER_ARCHITECTURE:
            return given | {"architecture": FIRST_ARCHITECTURE}
        if isinstance(given, dict) and (given.get("architecture"), given.get("features")) == ("feature-v0", False):
            return given | {"architecture": "card-v1"}  # It would have nothing left to read.
        return given
