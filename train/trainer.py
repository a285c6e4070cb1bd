"""One update after another: collect a rollout of whole games, then learn from it.

An update's deals and all its other randomness come from the seed and its number alone, and no game spans two
updates. So the weights, the optimizer, the pool and a few counters are all the state that a checkpoint needs.
"""

import re
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from math import ceil, isclose
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from meldzoo.agents import Agent
from meldzoo.agents.bots.bot import Bot, BotMetadata
from meldzoo.agents.bots.mixture import Mixture
from meldzoo.agents.heuristics import Heuristic
from meldzoo.agents.loading import Loader
from meldzoo.agents.networks.building import new_model
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.tensors import pack
from meldzoo.agents.networks.torch_state import seeded
from meldzoo.agents.self_play import mixed_deals, sample_positions
from meldzoo.arena.duplicate import duel
from meldzoo.arena.playing import play_games
from meldzoo.common.curve_files import Row, as_columns
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch
from meldzoo.envs.batches.making import deal_batch
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import Purpose, streams
from meldzoo.train.algorithms import algorithm_class, settings_section
from meldzoo.train.algorithms.base import Stateful, behaviours_of
from meldzoo.train.algorithms.belongings import Belongings
from meldzoo.train.algorithms.learner import Learner, Update
from meldzoo.train.collector import Behaviour, RolloutCollector
from meldzoo.train.config import CONFIG, Config, pace
from meldzoo.train.league import League
from meldzoo.train.matches import MatchDeals
from meldzoo.train.positions import Dealer, Deals
from meldzoo.train.replay import NOT_RECORDED, Games, packed_moves
from meldzoo.train.rewards import reward_function
from meldzoo.train.rollout import Floats, Rollout
from meldzoo.train.runtime.checkpoint import Checkpoint, Counters, Groups
from meldzoo.train.runtime.devices import game_threads, pick_device, pick_dtype, processor_name
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.signals import Stop
from meldzoo.train.runtime.stopwatch import Stopwatch

CALIBRATION_GAMES, CALIBRATION_STEPS = 256, 96
GPU_LANES = 2  # Parts of an update's games. The CPU prepares one while the GPU scores the other.
GATHER = -1  # From the first process, it asks the waiting workers for their own states.


class Trainer:
    def __init__(
        self, config: Config, ranks: Ranks, checkpoint: Checkpoint | None = None, device: str | None = None
    ) -> None:
        """The `checkpoint` of a run that is resumed says what its names stand for. `restore` takes the rest of it.

        `device` is what has been chosen for `device: auto`.
        """
        self.config, self.ranks, self.stop = config, ranks, Stop(ranks.count)
        self.variant, self._stopwatch = spec(config.variant), Stopwatch()
        self.mix = config.mix()
        self.options = self.mix.usual
        self.home = home = checkpoint.counters.code_folder() if checkpoint else Path.cwd()
        self.loader = Loader(config.user_networks, home, bots=checkpoint.bots if checkpoint else {})
        self._runs_user_code = bool(config.code())
        self._states_of_others: Groups = {}
        self.device = pick_device(device or config.device)
        self.lanes = 1 if self.device.type == "cpu" else GPU_LANES
        ranks.connect(self.device)
        self.model = self._new_model()
        self.network = self.model.network
        self.league = League(config.opponents, config.pool.size, self._seat_opponent)
        self._reward, build_algorithm = reward_function(config.reward, home), algorithm_class(config, home)
        self._matches = MatchDeals(self.mix, config.matches.single_deals) if config.learns_match_equity else None
        with self.repeatable(config.seed):
            if self.model.calibrates and not (checkpoint or config.start_from):
                self.calibrate()
            self.algorithm = build_algorithm()
            history = bool(self.model.history) or self.league.reads_history
            self._dealer = Dealer(self.mix, config.positions, home, self._matches, history=history)
        self._dtype = dtype = pick_dtype(config, self.device, mixed_precision=self.network.mixed_precision)
        self.collector, self._replayer = (
            RolloutCollector(Behaviour(self.model, self.algorithm.explore), dtype, self._stopwatch, self._potentials)
            for _ in range(2)
        )
        self.settings_section = settings_section(config, home)
        settings = getattr(config, self.settings_section)
        self.belongings = Belongings(self.model, settings, self._new_model, ranks, self._stopwatch)
        self.optimizer, self._steps_for_margins = self.belongings.main.optimizer, 0
        self.counters = Counters(variant=config.variant)

    def seat(self, name: str) -> Agent:
        """Load an agent, and find out now whether it can play this game."""
        agent = self.loader.load(name)
        agent.check(self.variant, self.options)
        return agent

    def _seat_opponent(self, name: str) -> Agent:
        """Warns if the opponent was not trained on some of the mix's rules."""
        agent = self.seat(name)
        if unknown_to_it := next((each for each in self.mix.sets if agent.caveats(self.variant, each)), None):
            agent.check(self.variant, unknown_to_it)
        return agent

    def repeatable(self, seed: int) -> AbstractContextManager[None]:
        """Only users' code and CUDA depend on global state, so without them runs in threads need not take turns."""
        needed = self._runs_user_code or self.device.type != "cpu"
        return seeded(seed, self.device) if needed else nullcontext()

    @property
    def progress(self) -> float:
        """The share of the run that is done."""
        return min(1.0, pace.share_of_run(self.config, self.counters.steps, self.counters.seconds))

    @property
    def deals(self) -> int:
        """In the next update."""
        return pace.next_deals(self.config, self.counters.deals_in_the_run)

    @property
    def games(self) -> int:
        """In the next update. For whole matches it is a rough count, which keeps the update about the same size."""
        deals_a_game = min(self.options.max_deals, ceil(self.options.target / self.variant.points_per_reward))
        games = ceil(self.deals / deals_a_game) if self.options.match and not self._matches else self.deals
        return max(games, self.ranks.count) if self.ranks.are_workers else games

    def learner(self, random: np.random.Generator, games: int = 0) -> Learner:
        """For the next update, in which this process plays so many `games`."""
        self.belongings.random, number = random, self.counters.updates
        update = Update(self.belongings, self.variant, random, self.progress, number, games, self._replay, self._margin)
        return Learner(update, self.belongings.main)

    def bot(self) -> Agent:
        """What the algorithm says is its bot, as an agent that serves until the next update."""
        members = list(self.algorithm.mixture(self.learner(np.random.default_rng(0))))
        if (
            not members
            or min(chance for chance, _ in members) <= 0
            or not isclose(sum(chance for chance, _ in members), 1)
        ):
            raise BadInput("the mixture of an algorithm needs learners with chances above 0, which add up to 1")
        bots = [(min(1.0, float(chance)), self.bot_of(learner.model)) for chance, learner in members]
        return bots[0][1] if len(bots) == 1 else Mixture("bot", bots, 0)

    def bot_of(self, model: Model) -> Bot:
        metadata = BotMetadata(
            variant=self.variant.name,
            rules=self.options.model_dump(),
            rule_mix=self.mix.values,
            observation_version=self.variant.version,
            network=self.config.network,
            by_chance=self.algorithm.by_chance,
            training={
                "steps": self.counters.steps,
                "seconds": self.counters.seconds,
                "config": self.config.model_dump(),
                "action_values": self.algorithm.action_values,
                "state_values": self.algorithm.state_values
                and self.config.reward is None
                and self.config.reward_shaping,
                "match_equity": self.config.learns_match_equity,
                "device": self.device.type,
                "processor": processor_name(self.device),
                "workers": self.ranks.count,
                "precision": str(self._dtype).removeprefix("torch."),
            },
        )
        return Bot("bot", model.for_play(), metadata, 0)

    def warm_up(self) -> None:
        """Play a game that is then forgotten, so that no compiling is counted as training time."""
        batch = deal_batch(
            self.variant, self.variant.options({}), streams(Purpose.TRAINING, 0, 1), history=self.collector.history
        )
        self.collector.reset(0)
        self._dealer.deal(
            self._dealer.draw(streams(Purpose.TRAINING, 0, 1), random := np.random.default_rng(0)), random, 1
        )
        with self.repeatable(0):
            played = play_games(batch, [self.collector])
        self.collector.rollout(played.outcomes.rewards).pruned(0).advantages()

    def update(self) -> dict[str, float] | None:
        """Play and learn once. Returns figures by TensorBoard tag, or None if a signal came before the learning."""
        before, pool_turn, stopwatch = self.counters, self._pool_turn(), self._stopwatch
        starts, own = self._streams()
        random = np.random.default_rng(own)
        if self.league.has_pool and not self.league.pool:
            self.league.add_to_pool(self._new_model(self.network.state_dict()))

        learner, seed, self._steps_for_margins = self.learner(random, len(starts)), int(random.integers(2**52)), 0
        stopwatch.reset()
        with self.repeatable(own):
            began = time.perf_counter()
            with stopwatch("games"):
                found = self.stop.attempt(lambda: self._play(starts, learner, seed))
            with stopwatch("waiting"):
                if self.ranks.total(found is None)[0] or found is None:
                    return None
            with stopwatch("forward"):
                more = self.algorithm.update(found[0], learner)
                trainees = [self.belongings.main, *self.belongings.companions.values()]
                for _, optimizer in trainees:
                    optimizer.check()
        # Batch normalization keeps statistics beside its weights.
        self.ranks.average([each for model, _ in trainees for each in model.statistics()])

        own_steps, rate = found[1] + self._steps_for_margins, learner.learning_rate
        steps, seconds = self.ranks.total(own_steps, (time.perf_counter() - began) / self.ranks.count)
        self.counters = before.model_copy(
            update={
                "updates": before.updates + 1,
                "steps": before.steps + int(steps),
                "seconds": before.seconds + seconds,
                "deals_in_the_run": self.deals / pace.share_of_run(self.config, steps, seconds),
            }
        )
        if self.league.has_pool and self._pool_turn() > pool_turn:
            self.league.add_to_pool(self._new_model(self.network.state_dict()))
        figures = {f"losses/{name}": float(figure) for name, figure in {**learner.figures(), **(more or {})}.items()}
        figures |= {f"seconds/{phase}": spent for phase, spent in stopwatch.seconds.items()}
        return figures | {"charts/learning_rate": rate, "charts/steps_per_second": steps / seconds}

    def _pool_turn(self) -> int:
        """The network joins the pool each time that this number grows."""
        pool = self.config.pool
        return self.counters.steps // pool.every if pool.every else min(int(self.progress * pool.size), pool.size - 1)

    def _play(self, starts: NDArray[np.uint64], learner: Learner, seed: int) -> tuple[Rollout, int]:
        """The update's rollout, and the steps of its games."""
        random, variant = learner.random, self.variant
        behaviours, actors = behaviours_of(self.algorithm, learner)
        self.collector.reset(seed, behaviours, actors)
        players, sides = self.league.matchmake(self.collector, self.bot_of, len(starts), variant.sides, random)
        deals = self._dealer.draw(starts, random)
        batch = self._dealer.deal(deals, random, game_threads(self.config, self.ranks))
        games = batch.copy() if self._matches else batch  # The reward of a match's deal needs its first scores.
        played = play_games(games, players, sides, lanes=self.lanes, in_order=False)
        rewards = self._matches.rewards(batch, played.outcomes) if self._matches else self._reward(played.outcomes)

        @cache
        def as_games() -> Games:
            is_own = np.tile(sides == 0, variant.seats // variant.sides)
            is_recorded = is_own & np.array([each.is_recorded for each in behaviours])[actors]
            moves = packed_moves(played.actions_by_game())
            return Games(*deals, np.where(is_recorded, actors, NOT_RECORDED), np.asarray(rewards, np.float32), moves)

        return self.collector.rollout(rewards, as_games if self._dealer.can_deal_again else None), played.steps

    def _replay(self, games: Games, model: Model) -> Rollout:
        with self._stopwatch("games"):
            batch = self._dealer.deal(Deals(*games[:4]), self.belongings.random, game_threads(self.config, self.ranks))
            return self._replayer.replay(batch, games, model)

    def _margin(self, model: Model, opponent: Model, decks: int) -> float:
        """The processes share out the decks, which no update deals."""
        starts = streams(Purpose.SAMPLING, self.config.seed, decks, branch=1)[self.ranks.rank :: self.ranks.count]
        total, single_deals = 0.0, self.options.model_copy(update={"match": False})
        if len(starts):
            with self._stopwatch("games"):
                found = duel(self.variant, single_deals, self.bot_of(model), self.bot_of(opponent), starts)
            total, self._steps_for_margins = found.margins.sum(), self._steps_for_margins + int(found.clock[:, 0].sum())
        return self.ranks.total(total)[0] / decks

    def _potentials(self, batch: Batch) -> Floats:
        """The lead in points is a good potential only for the game's own reward."""
        if self.config.reward or not self.config.reward_shaping:
            return np.zeros(len(batch), np.float32)
        return batch.deal_leads() if self._matches else batch.potentials()

    def calibrate(self) -> None:
        games = mixed_deals(self.mix, CALIBRATION_GAMES, history=bool(self.model.history))
        sample = sample_positions(Heuristic("heuristic", 0), games, CALIBRATION_STEPS, stride=4)
        decisions = self.model.decisions(sample, np.flatnonzero(sample.legal.counts > 1))
        self.network.calibrate(self.model.reader().read(decisions).to(self.device))

    def _streams(self) -> tuple[NDArray[np.uint64], int]:
        """Those of this rank's games in the next update, and a seed for all else."""
        games, ranks, seed, update = self.games, self.ranks, self.config.seed, self.counters.updates
        if ranks.are_workers:
            starts = streams(Purpose.TRAINING, seed, games + ranks.count, update)
            return starts[ranks.rank : games : ranks.count], int(starts[games + ranks.rank])
        starts = streams(Purpose.TRAINING, seed, games + 1, update * ranks.count + ranks.rank)
        return starts[:games], int(starts[games])

    def _new_model(self, weights: dict[str, Tensor] | None = None) -> Model:
        """Copies are made this way too, since not every module can be deep-copied."""
        settings = self.config.network
        model = new_model(self.variant, settings, settings.user_class, self.config.seed, self.home, self.device)
        if weights is not None:
            model.network.load_state_dict(weights)
        return model

    def checkpoint(self, curves: Sequence[Row] = ()) -> Checkpoint:
        groups = {"network": self.network.state_dict(), "adam": self.optimizer.tensors()}
        groups |= {f"pool{age}": past.network.state_dict() for age, past in enumerate(self.league.pool)}
        if self.ranks.are_workers and self.ranks.count > 1:
            self.ranks.total(GATHER)
            self.gather_own_states()
        groups |= self._states_of_others | self._own_state() | {"companions": self.belongings.companion_tensors()}
        more: dict[str, Any] = {
            "device": self.device.type,
            "config": self.config.model_dump(),
            "curves": as_columns(curves),
        }
        if self.device.type != "cpu":
            more["algorithm_on_cpu"] = [name for name, each in groups.get("algorithm", {}).items() if each.is_cpu]
        counters = self.counters.model_copy(update=more | {"home": str(self.home) if self._runs_user_code else None})
        return Checkpoint.of(groups, counters, self.loader.bots)

    def gather_own_states(self) -> None:
        """All the processes call this together. Each has learned from its own games, so each has a state of its own."""
        if self.ranks.count > 1:
            own = Checkpoint(self._own_state() if self.ranks.rank else {}, self.counters)
            states = [Checkpoint.unpacked(packed) for packed in self.ranks.gather(pack(own.tensors))]
            self._states_of_others = {
                f"{name}{rank}": tensors for rank, groups in enumerate(states) for name, tensors in groups.items()
            }

    def _own_state(self) -> Groups:
        algorithm = {"algorithm": self.algorithm.state_dict()} if isinstance(self.algorithm, Stateful) else {}
        return algorithm | {"buffers": self.belongings.buffer_tensors()}

    def restore(self, checkpoint: Checkpoint, worker: int = 0) -> None:
        """A process that the checkpoint has no state for takes that of the first."""
        groups, self.counters, self.league.pool = checkpoint.groups, checkpoint.counters, []
        self._states_of_others = {
            name: groups[name] for name in groups if re.fullmatch(r"(algorithm|buffers)\d+", name)
        }
        self.belongings.restore(groups.get("companions", {}), groups.get(f"buffers{worker}", groups.get("buffers", {})))
        try:
            self.network.load_state_dict(groups.get("network", {}))
            while (past := groups.get(f"pool{len(self.league.pool)}")) is not None:
                self.league.pool.append(self._new_model(past))
        except RuntimeError:
            raise BadInput(f"its weights do not fit the network in {CONFIG}") from None
        if isinstance(self.algorithm, Stateful) and "algorithm" in groups:
            state, on_cpu = groups.get(f"algorithm{worker}", groups["algorithm"]), self.counters.algorithm_on_cpu
            self.algorithm.load_state_dict(
                {name: each if name in on_cpu else each.to(self.device) for name, each in state.items()}
            )
        for model in (self.model, *self.league.pool):
            if damage := model.damage():
                raise BadInput(damage)
        self.optimizer.restore(groups.get("adam", {}))
