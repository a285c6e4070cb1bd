"""`feature-v0` as a PyTorch module."""

from meldzoo.agents.networks.built_in import BuiltInNetwork


class FeatureNetwork(BuiltInNetwork):
    """`feature-v0`, which reads the features alone. By default they are the newest."""

    ARCHITECTURE = "feature-v0"
    SETTINGS = ("width", "action_width", "features_version")

    def __init__(
        self, variant: str, width: int = 128, action_width: int = 64, features_version: int | None = None
    ) -> None:
        super().__init__(variant, width, action_width, features_version)
