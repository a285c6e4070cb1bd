"""Building a network in PyTorch: a built-in one, or the user's."""

from copy import deepcopy
from pathlib import Path
from typing import Any

import torch
from torch import nn

from meldzoo.agents.importing import imported, name_of
from meldzoo.agents.networks.base import Network
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.card_v0 import CardNetwork
from meldzoo.agents.networks.card_v1 import CardNetworkV1
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.dense import DenseNetwork
from meldzoo.agents.networks.feature_v0 import FeatureNetwork
from meldzoo.agents.networks.history_v0 import HistoryNetwork
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.scorer import WeightsDoNotFit
from meldzoo.agents.networks.tensors import unpack
from meldzoo.agents.networks.torch_state import seeded, threads
from meldzoo.common.errors import BadInput
from meldzoo.envs.core.variant import Variant

CPU = torch.device("cpu")
BUILT_IN: dict[str, type[BuiltInNetwork]] = {
    build.ARCHITECTURE: build for build in (CardNetwork, CardNetworkV1, FeatureNetwork, HistoryNetwork)
}


def _built_in_network(variant: Variant, config: NetworkConfig) -> Network:
    build = BUILT_IN[config.architecture]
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
            network = _user_network(variant, config, build) if config.user_class else _built_in_network(variant, config)
            model = Model(network.to(device).eval(), config, variant)
            if config.user_class:
                model.materialize(variant.name)
    for parameter in model.network.parameters():  # Fused Adam reads a weight in the order of its memory.
        parameter.data = parameter.data.contiguous()
    return model


def stored_model(
    variant: Variant, config: NetworkConfig, packed: bytes, user_class: Any = None, home: Path | None = None
) -> Model:
    """A network with the `packed` weights."""
    with threads(1):
        model = new_model(variant, config, user_class, home=home)
        try:
            model.network.load_state_dict(unpack(packed))
        except RuntimeError:
            raise WeightsDoNotFit from None
    return model
