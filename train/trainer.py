"""One update after another: play some games to their end, then learn from them.

An update's deals and chance choices come from the seed and its number alone, and no game spans two updates. So the
weights, the optimiser, the pool and three counters are all that a checkpoint needs.
"""

import time
from copy import deepcopy
from math import ceil
from typing import Any, Literal

import numpy as np
from pydantic import Field
from torch import Tensor

from meldzoo.agents import Agent, load
from meldzoo.agents.bot import Bot, Description, new_network
from meldzoo.agents.network import Network, seeded
from meldzoo.agents.table import play_out
from meldzoo.envs import Batch
from meldzoo.envs.checks import Settings
from meldzoo.envs.seeds import Purpose, streams
from meldzoo.envs.variants import find_variant
from meldzoo.train.config import Config
from meldzoo.train.descent import Optimizer
from meldzoo.train.dmc import DMC
from meldzoo.train.experience import Learner
from meldzoo.train.hardware import pick_device, pick_dtype
from meldzoo.train.ppo import PPO
from meldzoo.train.ranks import Ranks

POINTS_IN_A_DEAL = 100  # Roughly. It keeps an update about the same size when whole matches are played.


class Counters(Settings):
    """The metadata of a checkpoint."""

    kind: Literal["checkpoint"] = "checkpoint"
    format: int = 1
    variant: str
    updates: int = Field(default=0, ge=0)
    steps: int = Field(default=0, ge=0)
    seconds: float = Field(default=0, ge=0)


class Trainer:
    def __init__(self, config: Config, ranks: Ranks) -> None:
        self.config, self.ranks = config, ranks
        self.variant = find_variant(config.variant)
        self.options = self.variant.options(config.rules)
        self.device = pick_device(config)
        self.network = new_network(self.variant, config.network, config.network.own_class, config.seed).to(self.device)
        self.algorithm = PPO(config.ppo) if config.algorithm == "ppo" else DMC(config.dmc)
        self.learner = Learner(self.network, self.algorithm.explore, pick_dtype(config, self.device))
        self.optimizer = Optimizer(self.network, self.algorithm.settings, ranks)
        self.counters = Counters(variant=config.variant)
        self.pool: list[Network] = []
        self.weights = {name: weight for name, weight in sorted(config.opponents.items()) if weight}
        self.outsiders = {name: self.seat(name) for name in self.weights if name not in ("self", "pool")}

    def seat(self, name: str) -> Agent:
        """Load an agent, and find out now whether it can play this game."""
        agent = load(name, network=self.config.network.own_class)
        agent._check(self.variant, self.options)
        return agent

    @property
    def progress(self) -> float:
        """The share of the run that is done."""
        config, counters = self.config, self.counters
        by_steps = counters.steps / config.steps if config.steps else 0
        by_time = counters.seconds / (60 * config.minutes) if config.minutes else 0
        return min(1.0, max(by_steps, by_time))

    def bot(self, network: Network | None = None) -> Bot:
        """The network as an agent. It shares the weights, so it goes on learning."""
        description = Description(
            variant=self.variant.name,
            rules=self.options.model_dump(),
            observation_version=self.variant.engine.VERSION,
            network=self.config.network,
            training={
                "steps": self.counters.steps,
                "seconds": self.counters.seconds,
                "config": self.config.model_dump(),
            },
        )
        return Bot("bot", network or self.network, description)

    def warm_up(self) -> None:
        """Play a game that is then forgotten, so that no compiling is counted as training time."""
        batch = Batch._begin(self.variant, self.variant.options({}), streams(Purpose.TRAINING, 0, 1))
        played = play_out(batch, [self.learner])
        self.learner.experience(played.rewards).advantages(gamma=1, gae_lambda=1)

    def update(self) -> dict[str, float]:
        """Play and learn once. Returns figures by TensorBoard tag."""
        began, config, before = time.perf_counter(), self.config, self.counters
        deals_a_game = min(self.options.max_deals, ceil(self.options.target / POINTS_IN_A_DEAL))
        games = ceil(config.deals / deals_a_game) if self.options.match else config.deals
        starts = streams(Purpose.TRAINING, config.seed, games + 1, before.updates * self.ranks.count + self.ranks.rank)
        random = np.random.default_rng(starts[-1])
        if "pool" in self.weights and not self.pool:
            self._remember()

        self.learner.forget(int(random.integers(2**52)))
        with seeded(int(starts[-1])):  # For a user's network that leaves something to chance, as dropout does.
            played = play_out(Batch._begin(self.variant, self.options, starts[:-1]), *self._seating(games, random))
            rate = self.optimizer.schedule(self.progress)
            losses = self.algorithm.update(
                self.network, self.optimizer, self.learner.experience(played.rewards), random
            )

        steps, seconds = self.ranks.total(played.steps, (time.perf_counter() - began) / self.ranks.count)
        self.counters = before.model_copy(
            update={
                "updates": before.updates + 1,
                "steps": before.steps + int(steps),
                "seconds": before.seconds + seconds,
            }
        )
        if self.pool and self.counters.steps // config.pool.every > before.steps // config.pool.every:
            self._remember()
        figures = {f"losses/{name}": figure for name, figure in losses.items()}
        return figures | {"charts/learning_rate": rate, "charts/steps_per_second": steps / seconds}

    def _seating(self, games: int, random: np.random.Generator) -> tuple[list[Agent], Any]:
        """The players, and who has each side of each game: the learner one, and a drawn opponent the rest."""
        players: list[Agent] = [self.learner]
        indices = []
        for name in self.weights:
            if name != "self":
                players.append(self.outsiders.get(name) or self.bot(self.pool[random.integers(len(self.pool))]))
                players[-1]._reseed(int(random.integers(2**52)))
            indices.append(0 if name == "self" else len(players) - 1)
        weights = np.array(list(self.weights.values())) / max(self.weights.values())
        seating = random.choice(indices, (games, 1), p=weights / weights.sum()).repeat(self.variant.sides, axis=1)
        seating[np.arange(games), random.integers(self.variant.sides, size=games)] = 0
        return players, seating

    def _remember(self) -> None:
        self.pool = [*self.pool, deepcopy(self.network)][-self.config.pool.size :]
        self.pool[-1].zero_grad()

    def tensors(self) -> dict[str, Tensor]:
        """What a checkpoint holds beside the counters."""
        groups = {"network": self.network.state_dict(), "adam": self.optimizer.tensors()}
        groups |= {f"pool{age}": past.state_dict() for age, past in enumerate(self.pool)}
        return {f"{group}/{name}": tensor for group, tensors in groups.items() for name, tensor in tensors.items()}

    def restore(self, tensors: dict[str, Tensor], counters: Counters) -> None:
        groups: dict[str, dict[str, Tensor]] = {}
        for key, tensor in tensors.items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = tensor
        self.counters, self.pool = counters, []
        while (past := groups.get(f"pool{len(self.pool)}")) is not None:
            self.pool.append(deepcopy(self.network))
            self.pool[-1].load_state_dict(past)
        self.network.load_state_dict(groups["network"])
        self.optimizer.restore(groups.get("adam", {}))
