"""One update after another: play some games to their end, then learn from them.

An update's deals and chance choices come from the seed and its number alone, and no game spans two updates. So the
weights, the optimiser, the pool and three counters are all that a checkpoint needs.
"""

import time
from contextlib import AbstractContextManager, nullcontext
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
from torch import Tensor

from meldzoo.agents import Agent
from meldzoo.agents.bot import Bot, Description, new_network
from meldzoo.agents.loading import Loader
from meldzoo.agents.network import Network
from meldzoo.agents.table import play_out
from meldzoo.agents.torch_state import seeded
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.seeds import Purpose, streams
from meldzoo.envs.variants import find_variant
from meldzoo.train.checkpoint import Checkpoint, Counters
from meldzoo.train.config import CONFIG, Config
from meldzoo.train.descent import Optimizer
from meldzoo.train.dmc import DMC
from meldzoo.train.experience import Learner
from meldzoo.train.hardware import pick_device, pick_dtype
from meldzoo.train.ppo import PPO
from meldzoo.train.ranks import Ranks
from meldzoo.train.stopping import Stop

POINTS_IN_A_DEAL = 100  # Roughly. It keeps an update about the same size when whole matches are played.


class Trainer:
    def __init__(self, config: Config, ranks: Ranks, checkpoint: Checkpoint | None = None) -> None:
        """The `checkpoint` of a run that is resumed says what its names stand for. `restore` takes the rest of it."""
        self.config, self.ranks, self.stop = config, ranks, Stop(ranks.count)
        self.variant = find_variant(config.variant)
        self.options = self.variant.options(config.rules)
        self.loader = Loader([*filter(None, [config.network.own_class]), *config.networks], Path.cwd())
        if checkpoint:
            self.loader.home, self.loader.bots = Path(checkpoint.counters.home or Path.cwd()), checkpoint.bots
        self.device = pick_device(config)
        ranks.connect(self.device)
        self.network = self._new_network()
        self.algorithm = PPO(config.ppo) if config.algorithm == "ppo" else DMC(config.dmc)
        self.learner = Learner(self.network, self.algorithm.explore, pick_dtype(config, self.device))
        self.optimizer = Optimizer(self.network, self.algorithm.settings, ranks)
        self.counters = Counters(variant=config.variant)
        self.pool: list[Network] = []
        self.weights = {name: weight for name, weight in sorted(config.opponents.items()) if weight}
        self.outsiders = {name: self.seat(name) for name in self.weights if name not in ("self", "pool")}

    def seat(self, name: str) -> Agent:
        """Load an agent, and find out now whether it can play this game."""
        agent = self.loader.load(name)
        agent._check(self.variant, self.options)
        return agent

    def repeatable(self, seed: int) -> AbstractContextManager[None]:
        """Only users' code and CUDA depend on global state, so without them runs in threads need not take turns."""
        needed = self.loader.has_imported or self.config.network.own_class or self.device.type != "cpu"
        return seeded(seed, self.device) if needed else nullcontext()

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
        with self.repeatable(0):
            played = play_out(batch, [self.learner])
        self.learner.experience(played.rewards).advantages(gamma=1, gae_lambda=1)

    def update(self) -> dict[str, float] | None:
        """Play and learn once. Returns figures by TensorBoard tag, or None if a signal came before the learning."""
        config, before = self.config, self.counters
        deals_a_game = min(self.options.max_deals, ceil(self.options.target / POINTS_IN_A_DEAL))
        games = ceil(config.deals / deals_a_game) if self.options.match else config.deals
        starts = streams(Purpose.TRAINING, config.seed, games + 1, before.updates * self.ranks.count + self.ranks.rank)
        random = np.random.default_rng(starts[-1])
        if "pool" in self.weights and not self.pool:
            self._remember()

        self.learner.forget(int(random.integers(2**52)))
        with self.repeatable(int(starts[-1])):
            began, seating = time.perf_counter(), self._seating(games, random)
            played = self.stop.attempt(
                lambda: play_out(Batch._begin(self.variant, self.options, starts[:-1]), *seating)
            )
            if self.ranks.total(played is None)[0] or played is None:
                return None
            rate = self.optimizer.schedule(self.progress)
            experience = self.learner.experience(played.rewards)
            losses = self.algorithm.update(self.network, self.optimizer, experience, random)
        # Batch normalization keeps statistics beside its weights.
        self.ranks.average([buffer for buffer in self.network.buffers() if buffer.is_floating_point()])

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

    def _new_network(self, weights: dict[str, Tensor] | None = None) -> Network:
        """Copies are made this way too, since not every module can be deep-copied."""
        shape = self.config.network
        network = new_network(self.variant, shape, shape.own_class, self.config.seed, self.loader.home, self.device)
        if weights is not None:
            network.load_state_dict(weights)
        return network

    def _remember(self) -> None:
        self.pool = [*self.pool, self._new_network(self.network.state_dict())][-self.config.pool.size :]

    def checkpoint(self) -> Checkpoint:
        groups = {"network": self.network.state_dict(), "adam": self.optimizer.tensors()}
        groups |= {f"pool{age}": past.state_dict() for age, past in enumerate(self.pool)}
        imports = self.loader.has_imported or self.config.network.own_class
        counters = self.counters.model_copy(update={"home": str(self.loader.home) if imports else None})
        return Checkpoint.of(groups, counters, self.loader.bots)

    def restore(self, checkpoint: Checkpoint) -> None:
        groups, self.counters, self.pool = checkpoint.groups, checkpoint.counters, []
        try:
            self.network.load_state_dict(groups.get("network", {}))
            while (past := groups.get(f"pool{len(self.pool)}")) is not None:
                self.pool.append(self._new_network(past))
        except RuntimeError:
            raise BadInput(f"its weights do not fit the network in {CONFIG}") from None
        for network in (self.network, *self.pool):
            if damage := network.damage():
                raise BadInput(damage)
        self.optimizer.restore(groups.get("adam", {}))
