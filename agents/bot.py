"""A trained network as an agent, and the bot file that stores it."""

import warnings
from pathlib import Path
from typing import Any, Literal

import numpy as np
import torch
from numpy.typing import NDArray

from meldzoo.agents.agent import HOPELESS_LOG_ODDS, Actions, Agent, Scores
from meldzoo.agents.card_network import CardNetwork
from meldzoo.agents.choices import Choices
from meldzoo.agents.importing import imported
from meldzoo.agents.network import Network, Shape, seeded
from meldzoo.agents.own_network import OwnNetwork
from meldzoo.agents.storage import read_tensors, write_tensors
from meldzoo.envs import Batch
from meldzoo.envs.checks import Settings, brief
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.variants import Variant, find_variant


class Description(Settings):
    """The metadata of a bot file."""

    kind: Literal["bot"] = "bot"
    format: int = 1
    variant: str
    rules: dict[str, Any]
    observation_version: int
    network: Shape
    training: dict[str, Any]


class Bot(Agent):
    """Plays the move that its network scores highest. `weigh` gives the softmax of the scores."""

    _hopeless = HOPELESS_LOG_ODDS

    def __init__(self, name: str, network: Network, description: Description, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._network = network
        self._description = description
        self._checked: tuple[Variant, MatchOptions] | None = None

    def act(self, batch: Batch) -> Actions:
        return Choices.of(batch).best_actions(self._scores(batch))

    def _chances(self, batch: Batch) -> NDArray[np.float64]:
        return torch.from_numpy(self._scores(batch)).double().softmax(0).numpy()

    def _scores(self, batch: Batch) -> Scores:
        self._check(batch._variant, batch._options)
        return self._network.judge(batch)[0]

    def _foresee(self, batch: Batch) -> tuple[Actions, Scores | None]:
        scores, values = self._network.judge(batch)
        # Under Deep Monte Carlo, or in matches, the network's value is not a deal's.
        config = self._description.training.get("config", {})
        usable = config.get("algorithm") == "ppo" and not self._description.rules.get("match")
        return Choices.of(batch).best_actions(scores), values + batch._leads() if usable else None

    def _check(self, variant: Variant, options: MatchOptions) -> None:
        if self._checked == (variant, options):
            return
        if variant.name != self._description.variant:
            raise ValueError(f"{self.name} plays {self._description.variant}, not {variant.name}")
        trained, played = variant.options(self._description.rules).model_dump(), options.model_dump()
        if not trained["match"]:  # A match is just deal after deal to such a bot.
            trained = {key: value for key, value in trained.items() if key not in MatchOptions.model_fields}
        if changes := [
            f"{key}={value!r}, not {played[key]!r}" for key, value in trained.items() if value != played[key]
        ]:
            warnings.warn(f"{self.name} was trained under other rules: {'; '.join(changes)}", stacklevel=2)
        self._checked = variant, options

    def _save(self, path: Path) -> None:
        write_tensors(path, self._network.state_dict(), self._description)


def load_bot(name: str, path: Path, seed: int | None = None, own_class: Any = None) -> Bot:
    """A file with a user's network takes the class from the caller, so that no file can cause an import."""
    weights, description = read_tensors(path, Description)
    try:
        variant = find_variant(description.variant)
        variant.options(description.rules)
    except ValueError as fault:
        raise ValueError(f"{path} needs a later meldzoo, or is damaged: {fault}") from None
    if description.observation_version != variant.engine.VERSION:
        raise ValueError(
            f"{path} reads version {description.observation_version} of the observation, "
            f"and this meldzoo has version {variant.engine.VERSION}"
        )
    if description.network.own_class and own_class is None:
        raise ValueError(
            f"{path} was trained with the network {brief(description.network.own_class)}. If you trust that code, "
            "pass the class: agents.load(path, network=Net), or --network my_nets:Net"
        )
    network = new_network(variant, description.network, own_class)
    try:
        network.load_state_dict(weights)
    except RuntimeError:
        raise ValueError(f"the weights in {path} do not fit the network that it is loaded with") from None
    return Bot(name, network, description, seed)


def new_network(variant: Variant, shape: Shape, own_class: Any, seed: int = 0) -> Network:
    """A network with first weights from `seed`."""
    with seeded(seed):
        if not shape.own_class:
            return CardNetwork(variant, shape)
        build = imported(own_class, "network") if isinstance(own_class, str) else own_class
        return OwnNetwork(variant, build, shape.arguments)
