"""What the built-in architectures share."""

from typing import Any, ClassVar

from torch import nn

from meldzoo.agents.networks.arranging import Arrangement
from meldzoo.agents.networks.base import Inputs, Network
from meldzoo.agents.networks.standardizer import Standardizer
from meldzoo.envs import spec
from meldzoo.envs.core.layout import feature_names

ROW_WISE = (nn.Embedding, nn.LazyLinear, nn.Linear, nn.ReLU, nn.Sequential, Standardizer)


class BuiltInNetwork(Network):
    """A bot file names its `ARCHITECTURE` and its `SETTINGS`, which are those of `NetworkConfig` that it takes."""

    ARCHITECTURE: ClassVar[str]
    SETTINGS: ClassVar[tuple[str, ...]]
    BEGIN_AT_ZERO: ClassVar[tuple[str, ...]] = ()
    mixed_precision = True

    def __init__(self, *settings: Any) -> None:
        super().__init__()
        self.settings: dict[str, Any] = dict(zip(self.SETTINGS, settings, strict=True), architecture=self.ARCHITECTURE)
        self.features_version = self.settings["features_version"]

    def arrangement(self) -> Arrangement:
        """With the standardizers as they are now."""
        raise NotImplementedError

    def prepare_inputs(self, inputs: Inputs) -> Inputs:
        """Unless a subclass has its own, a batch's inputs are written by compiled loops that give the same."""
        return self.arrangement().of_inputs(inputs)

    def is_row_wise(self) -> bool:
        """Unless a subclass has a `forward` or other kinds of layer of its own."""
        is_ours = type(self).forward.__module__.startswith("meldzoo.")
        return is_ours and all(each is self or type(each) in ROW_WISE for each in self.modules())

    def is_wiped(self) -> bool:
        """Not every file has a checksum. Training never leaves a unit that began at random with only zeros."""
        layers = {name: each for name, each in self.named_modules() if isinstance(each, nn.Linear)}
        return not all(layers[name].weight.any(dim=1).all() for name in layers.keys() - self.BEGIN_AT_ZERO)


def head(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, 1))


def prior_column(variant: str, features_version: int) -> int | None:
    """Where the action features have a `prior`: log-odds to which a policy adds its own."""
    names = feature_names(spec(variant).features(features_version).ACTION_FEATURES)
    return names.index("prior") if "prior" in names else None
