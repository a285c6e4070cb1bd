"""A trained network as an agent, and the bot file that stores it."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from meldzoo.agents.agent import HOPELESS_LOG_ODDS, Actions, Agent, Scores, batch_of, by_move
from meldzoo.agents.card_network import CardNetwork
from meldzoo.agents.choices import Choices
from meldzoo.agents.importing import class_among, imported
from meldzoo.agents.network import Network, Shape
from meldzoo.agents.own_network import OwnNetwork
from meldzoo.agents.storage import read_tensors, write_tensors
from meldzoo.agents.torch_state import seeded, threads
from meldzoo.common.checks import Settings, brief
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Game
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.rewards import POINTS_PER_REWARD
from meldzoo.envs.variants import Variant, find_variant

CPU = torch.device("cpu")


class Description(Settings):
    """The metadata of a bot file."""

    kind: Literal["bot"] = "bot"
    format: int = 1
    variant: str
    rules: dict[str, Any]
    observation_version: int
    network: Shape
    training: dict[str, Any]

    @property
    def algorithm(self) -> str | None:
        config = self.training.get("config")
        return config.get("algorithm") if isinstance(config, dict) else None


class StoredBot(NamedTuple):
    weights: dict[str, torch.Tensor]
    description: Description


class Bot(Agent):
    """Plays the move that its network scores highest.

    Under PPO the scores are log-odds, and `weigh` gives their softmax. Under Deep Monte Carlo they are action values,
    and the policy is greedy, so `weigh` gives the best move all of the probability.
    """

    def __init__(self, name: str, network: Network, description: Description, seed: int | None = None) -> None:
        super().__init__(name, seed)
        self._network = network
        self._description = description
        self._has_action_values = description.algorithm == "dmc"
        self._hopeless = np.inf if self._has_action_values else HOPELESS_LOG_ODDS
        self._checked: tuple[Variant, MatchOptions] | None = None

    def act(self, batch: Batch) -> Actions:
        return Choices.of(batch).best_actions(self._scores(batch))

    def _chances(self, batch: Batch) -> NDArray[np.float64]:
        if self._has_action_values:
            return super()._chances(batch)
        return torch.from_numpy(self._scores(batch)).double().softmax(0).numpy()

    def _shortfalls(self, game: Game) -> dict[str, float] | None:
        if not self._has_action_values or self._description.rules.get("match"):
            return None
        batch = batch_of(game)
        scores = self._scores(batch)
        return by_move(game, batch, (scores.max() - scores) * POINTS_PER_REWARD)

    def _scores(self, batch: Batch) -> Scores:
        self._check(batch._variant, batch._options)
        return self._network.judge(batch)[0]

    def _foresee(self, batch: Batch) -> tuple[Actions, Scores | None]:
        scores, values = self._network.judge(batch)
        # Under Deep Monte Carlo, or in matches, the network's value is not a deal's.
        usable = self._description.algorithm == "ppo" and not self._description.rules.get("match")
        return Choices.of(batch).best_actions(scores), values + batch._leads() if usable else None

    def _check(self, variant: Variant, options: MatchOptions) -> None:
        if self._checked == (variant, options):
            return
        if variant.name != self._description.variant:
            raise BadInput(f"{self.name} plays {self._description.variant}, not {variant.name}")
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


def read_bot(path: Path) -> StoredBot:
    return StoredBot(*read_tensors(path, Description))


def build_bot(
    name: str, stored: StoredBot, seed: int | None = None, networks: Sequence[Any] = (), home: Path | None = None
) -> Bot:
    """A user's network class is found among the caller's `networks`, so that no file can cause an import."""
    weights, description = stored
    try:
        variant = find_variant(description.variant)
        variant.options(description.rules)
    except BadInput as fault:
        raise BadInput(f"{name} needs a later meldzoo, or is damaged: {fault}") from None
    if description.observation_version != variant.engine.VERSION:
        raise BadInput(
            f"{name} reads version {description.observation_version} of the observation, "
            f"and this meldzoo has version {variant.engine.VERSION}"
        )
    wanted, own_class, advice = description.network.own_class, None, ""
    if wanted:
        advice = (
            f"was trained with the network {brief(wanted)}. If you trust that code, "
            "pass the class: agents.load(path, network=Net), or --network my_nets:Net"
        )
        if (own_class := class_among(wanted, networks)) is None:
            raise BadInput(f"{name} {advice}")
    with threads(1):
        network = new_network(variant, description.network, own_class, home=home)
        try:
            network.load_state_dict(weights)
        except RuntimeError:
            why = f". It {advice}" if advice else ""
            raise BadInput(f"the weights of {name} do not fit the network that it is loaded with{why}") from None
        if damage := network.damage():
            raise BadInput(f"{name} is damaged: {damage}")
    return Bot(name, network, description, seed)


def new_network(
    variant: Variant, shape: Shape, own_class: Any, seed: int = 0, home: Path | None = None, device: torch.device = CPU
) -> Network:
    """A network with first weights from `seed`."""
    # A first import may draw from the generators, so it comes before they are seeded.
    build = imported(own_class, "network", home) if isinstance(own_class, str) else own_class
    with seeded(seed, device):
        if not shape.own_class:
            return CardNetwork(variant, shape).to(device)
        return OwnNetwork(variant, build, shape.arguments, device)
