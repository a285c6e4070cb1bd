"""The file that stores a bot: its weights, and what is needed to build their network again."""

import hashlib
from collections.abc import Sequence
from functools import partial
from math import isclose
from pathlib import Path
from typing import Any, NamedTuple

from meldzoo.agents.base import Agent
from meldzoo.agents.bots.bot import Bot, BotMetadata
from meldzoo.agents.bots.mixture import Mixture
from meldzoo.agents.importing import class_among
from meldzoo.agents.networks.architectures import check_architecture
from meldzoo.agents.networks.compiled import CompiledModel
from meldzoo.agents.networks.scorer import Scorer, WeightsDoNotFit
from meldzoo.agents.networks.storage import float_arrays, joined, parted, read_packed, write_packed
from meldzoo.common.errors import BadInput, need_training_packages
from meldzoo.common.validation import brief
from meldzoo.envs import spec


class StoredBot(NamedTuple):
    packed: bytes
    """Its weights."""
    metadata: BotMetadata
    sha256: str | None = None


def write_bot(path: Path, agent: Agent) -> None:
    """A bot, or a mixture of bots that differ only in their weights."""
    members = [(chance, bot) for chance, bot in agent.mixture() if isinstance(bot, Bot)]
    packed, metadata = [bot.model.packed() for _, bot in members], members[0][1].metadata
    if len(members) == 1:
        write_packed(path, packed[0], metadata)
    else:
        write_packed(path, joined(packed), metadata.model_copy(update={"mixture": [chance for chance, _ in members]}))


def read_bot(path: Path) -> StoredBot:
    content, metadata = read_packed(path, BotMetadata)
    return StoredBot(content, metadata, hashlib.sha256(content).hexdigest())


def build_agent(
    name: str, stored: StoredBot, seed: int | None = None, networks: Sequence[Any] = (), home: Path | None = None
) -> Agent:
    """`build_bot`, for a file that may hold a mixture."""
    if not (chances := stored.metadata.mixture):
        return build_bot(name, stored, seed, networks, home)
    if not isclose(sum(chances), 1, abs_tol=1e-9):
        raise BadInput(f"{name} is damaged: the chances of its members do not add up to 1")
    alone = stored.metadata.model_copy(update={"mixture": []})
    members = (StoredBot(packed, alone, stored.sha256) for packed in parted(stored.packed, len(chances)))
    bots = [build_bot(name, member, seed, networks, home) for member in members]
    return Mixture(name, list(zip(chances, bots, strict=True)), seed)


def build_bot(
    name: str, stored: StoredBot, seed: int | None = None, networks: Sequence[Any] = (), home: Path | None = None
) -> Bot:
    """A user's network class is found among the caller's `networks`, so that no file can cause an import."""
    packed, metadata, sha256 = stored
    if metadata.mixture:
        raise BadInput(f"{name} is a mixture of {len(metadata.mixture)} networks, and this needs a single one")
    try:
        variant = spec(metadata.variant)
        variant.options(metadata.rules)
        metadata.rules_met()
        check_architecture(variant, metadata.network)
    except BadInput as fault:
        raise BadInput(f"{name} needs a later meldzoo, or is damaged: {fault}") from None
    if metadata.observation_version != variant.version:
        raise BadInput(
            f"{name} reads version {metadata.observation_version} of the observation, "
            f"and this meldzoo has version {variant.version}"
        )
    wanted, user_class, advice = metadata.network.user_class, None, ""
    if wanted:
        advice = (
            f"was trained with the network {brief(wanted)}. If you trust that code, "
            "pass the class: agents.load(path, network=Net), or --network my_nets:Net"
        )
        if (user_class := class_among(wanted, networks)) is None:
            raise BadInput(f"{name} {advice}")
    in_pytorch = partial(_in_pytorch, name, stored, user_class, home)
    try:
        model = in_pytorch() if wanted else CompiledModel(variant, metadata.network, float_arrays(packed), in_pytorch)
    except WeightsDoNotFit:
        why = f". It {advice}" if advice else ""
        raise BadInput(f"the weights of {name} do not fit the network that it is loaded with{why}") from None
    if damage := model.damage():
        raise BadInput(f"{name} is damaged: {damage}")
    return Bot(name, model, metadata, seed, sha256)


def _in_pytorch(name: str, stored: StoredBot, user_class: Any, home: Path | None) -> Scorer:
    need_training_packages(f"the PyTorch module of {name}", ["torch"])
    from meldzoo.agents.networks.building import stored_model

    return stored_model(spec(stored.metadata.variant), stored.metadata.network, stored.packed, user_class, home)
