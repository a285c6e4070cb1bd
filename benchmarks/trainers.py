"""meldzoo's trainer beside sb3-contrib's MaskablePPO, on the same game, on one thread, with networks of like size.

MaskablePPO keeps its default settings, and plays eight Gymnasium environments against the heuristic. Steps are those
of every seat, for both. Only training is timed. The strength that both must reach is the best that MaskablePPO shows
against `random` in its time.
"""

import tempfile
import time
from typing import Any

import gymnasium
import numpy as np
import torch
import typer
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv

from meldzoo import agents, arena, envs, train
from meldzoo.train.reporting.metrics import read_metrics

ENVIRONMENTS = 8
STEPS_PER_UPDATE = 2048  # MaskablePPO's default, shared among the environments.

Curve = list[tuple[float, float, float]]  # Seconds, steps, and points a deal against random.


class Counting(gymnasium.Wrapper[Any, Any, Any, Any]):
    steps = 0

    def step(self, action: Any) -> Any:
        game = self.unwrapped.game
        before, outcome = len(game.actions), super().step(action)
        Counting.steps += len(game.actions) - before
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


def theirs(variant: str, seconds: float, weights: int) -> tuple[Curve, int]:
    games = DummyVecEnv([lambda: Counting(gymnasium.make(f"meldzoo/{variant}-v0"))] * ENVIRONMENTS)

    def model_of(width: int) -> MaskablePPO:
        shape = {"net_arch": [width, width]}
        return MaskablePPO("MlpPolicy", games, n_steps=STEPS_PER_UPDATE // ENVIRONMENTS, policy_kwargs=shape, seed=0)

    model = min(map(model_of, range(16, 129, 8)), key=lambda each: abs(size(each.policy) - weights))
    curve: Curve = [(0, 0, -np.inf)]
    while curve[-1][0] < seconds:
        began = time.perf_counter()
        model.learn(4 * STEPS_PER_UPDATE, reset_num_timesteps=False)
        spent = curve[-1][0] + time.perf_counter() - began
        curve.append(
            (spent, Counting.steps, arena.benchmark(variant, [Policy(model), "random"], 500).pairs[0].points_per_deal)
        )
    return curve, size(model.policy)


def main(variant: str = "pinochle-2p", seconds: float = 120) -> None:
    torch.set_num_threads(1)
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


if __name__ == "__main__":
    typer.run(main)
