"""The settings that describe a network, in a config and in a bot file."""

from typing import Any

from pydantic import ConfigDict, Field

from meldzoo.agents.importing import CodeName
from meldzoo.common.validation import Settings
from meldzoo.envs.history.loops import MOST_KEPT

USER_ARCHITECTURE = "user-v0"


class NetworkConfig(Settings):
    model_config = ConfigDict(serialize_by_alias=True)

    architecture: str = Field(
        default="card-v1",
        description="`card-v0`, `card-v1`, `feature-v0` or `history-v0`. It is `user-v0` when `network.class` is set.",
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
    bidding: str | None = Field(
        default=None,
        description="In double deck, `club` lets it make only the calls that the club's convention allows.",
    )
    user_class: CodeName | None = Field(
        default=None,
        alias="class",
        description="A network of your own, as `module:Class`, instead of the built-in one.",
    )
    arguments: dict[str, Any] = Field(default={}, description="Keyword arguments for that class.")
    history_rows: int | None = Field(
        default=None,
        ge=1,
        le=MOST_KEPT,
        description="The rows of events that such a class gets for `history = True`. By default, a whole deal's.",
    )
