"""`history-v0` as a PyTorch module."""

from meldzoo.agents.networks.built_in import BuiltInNetwork


class HistoryNetwork(BuiltInNetwork):
    """`history-v0`, which reads the deal's events and the legal actions, and nothing made by hand."""

    ARCHITECTURE = "history-v0"
    SETTINGS = ("width", "action_width")

    def __init__(self, variant: str, width: int = 128, action_width: int = 64) -> None:
        super().__init__(variant, width, action_width)
