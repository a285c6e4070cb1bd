"""A network that was trained elsewhere, as a bot file."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from torch import nn
from torch.nn.parameter import is_lazy

from meldzoo.agents.bots.bot import BotMetadata
from meldzoo.agents.bots.files import StoredBot, build_bot
from meldzoo.agents.bots.paths import bot_path
from meldzoo.agents.importing import name_of
from meldzoo.agents.networks.base import Network
from meldzoo.agents.networks.building import BUILT_IN
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.config import USER_ARCHITECTURE, NetworkConfig
from meldzoo.agents.networks.dense import DenseNetwork
from meldzoo.agents.networks.storage import write_packed
from meldzoo.agents.networks.tensors import pack
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, validated
from meldzoo.envs import make_batch, spec


def save(
    module: nn.Module,
    path: str | os.PathLike[str],
    *,
    variant: str,
    arguments: Mapping[str, Any] | None = None,
    by_chance: bool = False,
    **options: Any,
) -> Path:
    """Write a bot file, and return its path. The bot plays the legal action that the module scores highest.

    With `by_chance`, it samples the softmax of the scores instead.

    The module is a `Network`, or maps observations to a score for every action, with or without a value. `arguments`
    are the keywords that its class was built with, and `variant` and `options` are the game that it was trained on.
    """
    found, module = spec(variant), module.own if isinstance(module, DenseNetwork) else module
    if not isinstance(module, nn.Module):
        raise BadInput(f"only a torch.nn.Module can be saved as a bot, not {brief(module)}")
    weights = (module if isinstance(module, Network) else DenseNetwork(module, found.actions)).state_dict(
        keep_vars=True
    )
    if lazy := [name for name, each in weights.items() if is_lazy(each)]:
        raise BadInput(f"the lazy weight {lazy[0]} has no shape yet: run the network once before it is saved")
    settings: dict[str, Any] = {
        "architecture": USER_ARCHITECTURE,
        "class": name_of(module),
        "arguments": arguments or {},
    }
    settings["features_version"] = found.features_version
    if isinstance(module, BuiltInNetwork) and type(module) in BUILT_IN.values():
        settings = module.settings
    metadata = BotMetadata(
        variant=variant,
        rules=found.keyword_options(options).model_dump(),
        observation_version=found.version,
        network=validated(NetworkConfig, settings, "setting"),
        training={},
        by_chance=bool(by_chance),
    )
    try:
        stored = StoredBot(pack(weights), BotMetadata.model_validate_json(metadata.model_dump_json()))
    except ValueError:
        raise BadInput(f"arguments must be plain JSON data, not {brief(arguments)}") from None

    path = bot_path(path)
    _try_out(str(path), stored, module)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_packed(path, stored.packed, metadata)
    return path


def _try_out(name: str, stored: StoredBot, module: nn.Module) -> None:
    """Load it as its user will, and let it move, so that a fault shows while the module is still at hand."""
    try:
        bot = build_bot(name, stored, networks=[type(module)])
    except Exception:
        bot = build_bot(name, stored, networks=[module])
        warnings.warn(
            f"{type(module).__name__}(variant, **arguments) does not build this module. Give save its arguments, or "
            "load the bot with a function that builds it, or with a module like it, as network",
            stacklevel=3,
        )
    bot.act(make_batch(stored.metadata.variant, 2, seed=0, history=bot.history, **stored.metadata.rules))
