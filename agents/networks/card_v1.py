"""`card-v1` as a PyTorch module."""

from meldzoo.agents.networks.card_v0 import CardNetwork


class CardNetworkV1(CardNetwork):
    """`card-v1`: the layers of `card-v0`, on standardized inputs. By default it reads the newest features."""

    ARCHITECTURE = "card-v1"

    def __init__(
        self,
        variant: str,
        suit_width: int = 64,
        width: int = 128,
        action_width: int = 64,
        features: bool = True,
        features_version: int | None = None,
    ) -> None:
        super().__init__(variant, suit_width, width, action_width, features, features_version)
