"""`card-v0` as a PyTorch module."""

from meldzoo.agents.networks.built_in import BuiltInNetwork


class CardNetwork(BuiltInNetwork):
    """`card-v0`, which embeds each suit, and scores each legal action from its own card, suit and features."""

    ARCHITECTURE = "card-v0"
    SETTINGS = ("suit_width", "width", "action_width", "features", "features_version")

    def __init__(
        self,
        variant: str,
        suit_width: int = 64,
        width: int = 128,
        action_width: int = 64,
        features: bool = True,
        features_version: int | None = 0,
    ) -> None:
        super().__init__(variant, suit_width, width, action_width, features, features_version)
