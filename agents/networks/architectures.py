"""The table of architectures. A row never changes, since bot files name it: a better network is a new row."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import nn

from meldzoo.agents.importing import imported, name_of
from meldzoo.agents.networks.base import Network
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.card_v0 import CardNetwork
from meldzoo.agents.networks.card_v1 import CardNetworkV1
from meldzoo.agents.networks.config import USER_ARCHITECTURE, NetworkConfig
from meldzoo.agents.networks.dense import DenseNetwork
from meldzoo.agents.networks.feature_v0 import FeatureNetwork
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.torch_state import seeded
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs.core.variant import Variant

CPU = torch.device("cpu")
BUILT_IN: tuple[type[BuiltInNetwork], ...] = (CardNetwork, CardNetworkV1, FeatureNetwork)


def _built_in_network(build: type[BuiltInNetwork], variant: Variant, config: NetworkConfig, _: Any) -> Network:
    return build(variant.name, **config.model_dump(include=set(build.SETTINGS)))


def _copy_of(module: nn.Module) -> nn.Module:
    """A tensor that it kept from its last pass is still in a graph, and cannot be deep-copied as it is."""
    kept = (each for part in module.modules() for each in vars(part).values() if isinstance(each, torch.Tensor))
    return deepcopy(module, {id(each): each.detach().clone() for each in kept if not each.is_leaf})


def _user_network(variant: Variant, config: NetworkConfig, build: Any) -> Network:
    """`build` is a class or a function, or a module to be copied."""
    name = name_of(build).partition(":")[2]
    try:
        module = _copy_of(build) if isinstance(build, nn.Module) else build(variant.name, **config.arguments)
    except TypeError as fault:
        raise BadInput(f"the network must be built as {name}(variant, **network.arguments): {fault}") from fault
    if not isinstance(module, nn.Module) or not list(module.parameters()):
        raise BadInput(f"the network {name} must be a torch.nn.Module with parameters")
    return module if isinstance(module, Network) else DenseNetwork(module, variant.actions)


# Each is built from the variant, the config, and the user's class if there is one.
ARCHITECTURES: dict[str, Callable[[Variant, NetworkConfig, Any], Network]] = {
    **{build.ARCHITECTURE: partial(_built_in_network, build) for build in BUILT_IN},
    USER_ARCHITECTURE: _user_network,
}


def check_architecture(variant: Variant, config: NetworkConfig) -> None:
    if config.architecture not in ARCHITECTURES:
        raise BadInput(unknown("network.architecture", config.architecture, ARCHITECTURES))
    if (config.architecture == USER_ARCHITECTURE) != bool(config.user_class):
        raise BadInput(f"network.architecture is {USER_ARCHITECTURE} with a network.class, and only then")
    if config.architecture == FeatureNetwork.ARCHITECTURE and not config.features:
        raise BadInput(f"{config.architecture} reads only the features, so network.features cannot be false")
    variant.features(config.features_version)


def new_model(
    variant: Variant,
    config: NetworkConfig,
    user_class: Any,
    seed: int = 0,
    home: Path | None = None,
    device: torch.device = CPU,
) -> Model:
    """A network with first weights from `seed`."""
    with variant.as_of_features(config.features_version):
        # A first import may draw from the generators, so it comes before they are seeded.
        build = imported(user_class, "network", home) if isinstance(user_class, str) else user_class
        with seeded(seed, device):
            network = ARCHITECTURES[config.architecture](variant, config, build)
            model = Model(network.to(device).eval(), config, variant)
            if config.user_class:
                model.materialize(variant.name)
    for parameter in model.network.parameters():  # Fused Adam reads a weight in the order of its memory.
        parameter.data = parameter.data.contiguous()
    return model
