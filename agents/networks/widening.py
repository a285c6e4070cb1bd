"""A built-in network's weights for a later version of the features, which only adds to those of the position."""

from collections.abc import Mapping

from torch import Tensor

from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.envs import spec
from meldzoo.envs.core.layout import feature_names


def can_widen(config: NetworkConfig, version: int, variant: str) -> bool:
    old, new = (spec(variant).features(each) for each in (config.features_version, version))
    names = feature_names(old.POSITION_FEATURES)
    return (
        not config.user_class
        and old.ACTION_FEATURES == new.ACTION_FEATURES
        and old.ACTION_CARDS is new.ACTION_CARDS
        and feature_names(new.POSITION_FEATURES)[: len(names)] == names
    )


def widened(old: Mapping[str, Tensor], calibrated: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The new features are standardized as in the `calibrated` network, and begin with no weight."""
    weights = {}
    for name, fresh in calibrated.items():
        weights[name] = fresh.cpu() * (fresh.dim() == 1)
        weights[name][..., : old[name].shape[-1]] = old[name]
    return weights
