"""meldzoo's trainer beside sb3-contrib's MaskablePPO, on the same game and cores, with networks of like size.

MaskablePPO keeps its default settings, and plays eight Gymnasium environments against the heuristic, in whichever way
of using the cores proves fastest. Steps are those of every seat, for both. Only training is timed. The strength that
both must reach is the best that MaskablePPO shows against `random` in its time.
"""

import statistics
import tempfile
import time
import timeit
from typing import Any

import gymnasium
import numpy as np
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, SubprocVecEnv, VecEnv
from torch.utils.flop_counter import FlopCounterMode

from meldzoo import agents, arena, envs, train
from meldzoo.common.processes.cores import cores
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

ENVIRONMENTS = 8
STEPS_PER_UPDATE = 2048  # MaskablePPO's default, shared among the environments.

Curve = list[tuple[float, float, float]]  # Seconds, steps, and points a deal against random.


class Counting(gymnasium.Wrapper[Any, Any, Any, Any]):
    steps = 0

    def step(self, action: Any) -> Any:
        game = self.unwrapped.game
        before, outcome = len(game.actions), super().step(action)
        self.steps += len(game.actions) - before
        return outcome


class Policy:
    def __init__(self, model: MaskablePPO) -> None:
        self.model = model

    def act(self, batch: envs.Batch) -> Any:
        return self.model.predict(batch.observations, action_masks=batch.masks, deterministic=True)[0]


def size(network: torch.nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def ours(variant: str, seconds: float) -> tuple[Curve, int]:
    settings = {"evaluation": {"every": 50_000, "against": ["random"]}}
    with tempfile.TemporaryDirectory() as folder:
        run = train.run(variant, out=folder, minutes=seconds / 60, settings=settings)
        curve = [(60 * row["minutes"], row["steps"], row["points_per_deal/random"]) for row in read_metrics(run)]
        return curve, size(agents.load(run).network)


def timed_learning(model: MaskablePPO) -> tuple[float, int]:
    """The seconds and the steps of a few updates."""
    before, began = sum(model.env.get_attr("steps")), time.perf_counter()
    model.learn(4 * STEPS_PER_UPDATE, reset_num_timesteps=False)
    return time.perf_counter() - began, sum(model.env.get_attr("steps")) - before


def theirs(variant: str, seconds: float, weights: int) -> tuple[Curve, int]:
    def environment() -> Counting:
        return Counting(gymnasium.make(f"meldzoo.agents:meldzoo/{variant}-v0"))

    def model_of(width: int, games: VecEnv) -> MaskablePPO:
        shape = {"net_arch": [width, width]}
        return MaskablePPO("MlpPolicy", games, n_steps=STEPS_PER_UPDATE // ENVIRONMENTS, policy_kwargs=shape, seed=0)

    def speed(games: VecEnv, threads: int) -> float:
        torch.set_num_threads(threads)
        spent, steps = timed_learning(model_of(width, games))
        return steps / spent

    together, apart = (kind([environment] * ENVIRONMENTS) for kind in (DummyVecEnv, SubprocVecEnv))
    width = min(range(16, 129, 8), key=lambda width: abs(size(model_of(width, together).policy) - weights))
    games, threads = max([(together, 1), (together, cores()), (apart, 1)], key=lambda way: speed(*way))
    print(f"MaskablePPO is fastest with {type(games).__name__} and {threads} of PyTorch's threads.")
    torch.set_num_threads(threads)

    model, curve = model_of(width, games), [(0.0, 0.0, -np.inf)]
    while curve[-1][0] < seconds:
        (spent, steps), pair = timed_learning(model), arena.benchmark(variant, [Policy(model), "random"], 500).pairs[0]
        curve.append((curve[-1][0] + spent, curve[-1][1] + steps, pair.points_per_deal))
    apart.close()
    return curve, size(model.policy)


def arithmetic(variant: str) -> tuple[float, float]:
    """On one core, in float32: the floating-point operations a second of training, and of a plain matrix product."""
    torch.set_num_threads(1)
    trainer, matrix = (
        Trainer(resolve(variant, {"precision": "float32", "device": "cpu"}), Ranks()),
        torch.randn(512, 512),
    )
    rates, products = [], []
    for _ in range(8):
        rates.append(trainer.update()["charts/steps_per_second"])
        products.append(100 * 2 * len(matrix) ** 3 / timeit.timeit(lambda: matrix @ matrix, number=100))
    before, in_place = trainer.counters.steps, {torch.ops.aten.addmm_: lambda _, a, b, **__: 2 * a[0] * a[1] * b[1]}
    with FlopCounterMode(display=False, custom_mapping=in_place) as counter:
        trainer.update()
    a_step = counter.get_total_flops() / (trainer.counters.steps - before)
    return a_step * statistics.median(rates[-3:]), statistics.median(products[-3:])


def main(variant: str = "pinochle-2p", seconds: float = 120) -> None:
    results = {"meldzoo": ours(variant, seconds / 6)}
    results["MaskablePPO"] = theirs(variant, seconds, results["meldzoo"][1])
    goal = min(max(points for _, _, points in curve) for curve, _ in results.values())
    print(f"{variant:<14}{'weights':>9}{'steps/s':>10}   seconds to {goal:+.0f} points a deal against random")
    speeds = []
    for name, (curve, weights) in results.items():
        speeds.append(curve[-1][1] / curve[-1][0])
        print(
            f"{name:<14}{weights:>9,}{speeds[-1]:>10,.0f}   {next(at for at, _, points in curve if points >= goal):.1f}"
        )
    print(f"ratio of steps{speeds[0] / speeds[1]:>19.1f}")
    used, possible = arithmetic(variant)
    print(f"On one core, training makes {used / 1e9:.0f} GFLOPS: {used / possible:.0%} of a matrix product's speed.")


if __name__ == "__main__":
    typer.run(main)
