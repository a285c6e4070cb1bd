"""How the algorithms' defaults were chosen: the same local search, with the same budget, for each.

A search begins at `START`. Each trial moves two settings of the best so far to a neighbouring value, and trains once on
each task. It is kept if the geometric mean of its scores is lower. A score is 1 for uniform play, and 0 for perfect
play or on the full game for the champion's. The bots are measured on the evaluation's decks, which no result uses.
"""

import io
import json
import tempfile
import warnings
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr
from multiprocessing import get_context
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from meldzoo import agents, train
from meldzoo.train.runtime.folder import trained_for


class Task(NamedTuple):
    variant: str
    rules: Any
    steps: int
    uniform: float
    """The exploitability of uniform play, or the points a deal that it loses to the champion."""


TASKS = (
    Task("pinochle-2p", "mini", 500_000, 30.3),
    Task("pinella-2p", "mini", 300_000, 77.1),
    Task("pinochle-2p", {}, 1_000_000, 270.0),
    Task("pinella-2p", {}, 1_000_000, 218.0),
)
RATES, LAMBDAS = [1e-3, 2e-3, 3e-3, 5e-3, 8e-3, 1.2e-2], [0.0, 0.3, 0.6, 0.8, 0.95]
SHARED = {"learning_rate": RATES, "minibatches": [4, 8, 16, 32], "optimizer": ["adam", "muon"]}
ENTROPIES, EPSILONS = [0.02, 0.04, 0.085, 0.15, 0.25], [0.01, 0.02, 0.05, 0.1, 0.2]
# For each algorithm, the values of each setting in order.
SPACES: dict[str, dict[str, list[Any]]] = {
    "ppo": {"entropy": ENTROPIES, "gae_lambda": LAMBDAS, "clip": [0.1, 0.2, 0.4]},
    "dmc": {"epsilon": EPSILONS},
    "mmd": {
        "temperature": [0.05, 0.1, 0.2, 0.4],
        "final_temperature": [0.01, 0.02, 0.05],
        "proximal": [0.03, 0.1, 0.3, 1.0],
        "gae_lambda": LAMBDAS,
    },
    "rnad": {
        "eta": [0.005, 0.01, 0.02, 0.05, 0.2],
        "updates": [2, 5, 10, 20],
        "threshold": [2.0, 3.0, 5.0],
        "clip": [1.0, 3.0, 10.0, 100.0],
        "td_lambda": LAMBDAS,
    },
    "dqn": {
        "epsilon": EPSILONS,
        "q_lambda": LAMBDAS,
        "buffer_games": [2000, 5000, 20_000, 100_000],
        "target_updates": [1, 2, 4],
    },
    "nfsp": {
        "q_learning_rate": RATES,
        "epsilon": EPSILONS,
        "q_lambda": LAMBDAS,
        "anticipatory": [0.1, 0.3, 0.6],
        "buffer_games": [2000, 5000, 20_000, 100_000],
    },
    "psro": {"entropy": ENTROPIES, "updates": [2, 5, 10, 20], "decks": [128, 256, 512, 1024], "gae_lambda": LAMBDAS},
}
COMMON = {"learning_rate": 5e-3, "minibatches": 16, "optimizer": "muon"}
START: dict[str, dict[str, Any]] = {
    "ppo": {"entropy": 0.085, "gae_lambda": 0.8, "clip": 0.2},
    "dmc": {"epsilon": 0.05},
    "mmd": {"temperature": 0.2, "final_temperature": 0.02, "proximal": 0.1, "gae_lambda": 0.8},
    "rnad": {"eta": 0.02, "updates": 5, "threshold": 3.0, "clip": 10.0, "td_lambda": 0.8},
    "dqn": {"epsilon": 0.1, "q_lambda": 0.6, "buffer_games": 5000, "target_updates": 1},
    "nfsp": {"q_learning_rate": 5e-3, "epsilon": 0.02, "q_lambda": 0.6, "anticipatory": 0.3, "buffer_games": 5000},
    "psro": {"entropy": 0.085, "updates": 10, "decks": 256, "gae_lambda": 0.8},
}


def score(algorithm: str, values: dict[str, Any], task: Task) -> float:
    """Of the bot as it really plays."""
    evaluation = {"every": 10**9, "against": [] if task.rules else ["champion@0.3"], "deals": 1000}
    settings = {"algorithm": algorithm, algorithm: values, "rules": task.rules, "evaluation": evaluation}
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        alone = {"deals": 1024, "workers": 1, "game_threads": 1, "checkpoint_seconds": 3600}
        run = train.run(task.variant, out=folder, steps=task.steps, seed=100, settings=settings | alone)
        last, by_chance = trained_for(run), agents.load(run).mixture()[0][1].metadata.by_chance
    tag = f"exploitability/{'sampled' if by_chance else 'greedy'}"
    return (last[tag] if task.rules else -last["points_per_deal/champion@0.3"]) / task.uniform


def search(algorithm: str, trials: int) -> None:
    warnings.simplefilter("ignore")
    space, random = SHARED | SPACES[algorithm], np.random.default_rng(0)
    values, best, lowest, tried = COMMON | START[algorithm], {}, np.inf, []
    for trial in range(trials):
        tried.append(values)
        scores = [score(algorithm, values, task) for task in TASKS]
        if (mean := float(np.exp(np.log(scores).mean()))) < lowest:
            best, lowest = values, mean
        print(
            algorithm,
            trial,
            f"{mean:.4f}",
            np.round(scores, 3).tolist(),
            json.dumps(values),
            "kept" * (best is values),
            flush=True,
        )
        while values in tried:
            values = dict(best)
            for name in random.choice(list(space), 2, replace=False).tolist():
                place = space[name].index(best[name]) + int(random.choice([-1, 1]))
                values[name] = space[name][min(max(place, 0), len(space[name]) - 1)]
    print(algorithm, "ends with", json.dumps(best), flush=True)


def main(algorithms: Annotated[list[str] | None, typer.Argument()] = None, trials: int = 10, jobs: int = 2) -> None:
    names = algorithms or list(SPACES)
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        list(pool.map(search, names, [trials] * len(names)))


if __name__ == "__main__":
    typer.run(main)
