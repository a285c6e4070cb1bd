"""The table of architectures. A row never changes, since bot files name it: a better network is a new row."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from meldzoo.agents.importing import imported
from meldzoo.agents.networks.base import USER_ARCHITECTURE, Network, NetworkConfig
from meldzoo.agents.networks.card_v0 import CardNetwork
from meldzoo.agents.networks.torch_state import seeded
from meldzoo.agents.networks.user import UserNetwork
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import unknown
from meldzoo.envs.core.variant import Variant

CPU = torch.device("cpu")

# Each is built from the variant, the config, the user's class if there is one, and the device.
ARCHITECTURES: dict[str, Callable[[Variant, NetworkConfig, Any, torch.device], Network]] = {
    "card-v0": lambda variant, config, _, device: CardNetwork(variant, config).to(device),
    USER_ARCHITECTURE: lambda variant, config, build, device: UserNetwork(variant, build, config.arguments, device),
}


def check_architecture(variant: Variant, config: NetworkConfig) -> None:
    if config.architecture not in ARCHITECTURES:
        raise BadInput(unknown("network.architecture", config.architecture, ARCHITECTURES))
    variant.features(config.features_version)


def new_network(
    variant: Variant,
    config: NetworkConfig,
    user_class: Any,
    seed: int = 0,
    home: Path | None = None,
    device: torch.device = CPU,
) -> Network:
    """A network with first weights from `seed`."""
    # A first import may draw from the generators, so it comes before they are seeded.
    build = imported(user_class, "network", home) if isinstance(user_class, str) else user_class
    with seeded(seed, device):
        return ARCHITECTURES[config.architecture](variant, config, build, device)
