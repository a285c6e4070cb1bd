"""What each departure from plain PPO is worth: the preset beside the preset with that one thing changed.

Time is the processor's, so that other work on the machine disturbs it less. For equal time, a change gets the steps
that it makes while the preset makes its own. Each bot meets the heuristic on its seed's decks, and not the suite's.
"""

import io
import tempfile
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import redirect_stderr
from multiprocessing import get_context
from typing import Annotated, Any

import numpy as np
import typer
from numpy.typing import NDArray
from strength import print_head, print_row

from meldzoo import arena, train
from meldzoo.arena.statistics import mean_and_interval

FIRST_SEED, DECKS, SAME_SPEED = 11, 2000, 0.07
# Adam gets the minibatches that it was tuned with.
IN_EVERY_GAME: list[dict[str, Any]] = [
    {"ppo.optimizer": "adam", "ppo.minibatches": 32},
    {"ppo.prune": 0},
    {"ppo.thinning": 0},
    {"reward_shaping": False},
    {"ppo.epochs": 2},
]
CHANGES: dict[str, list[dict[str, Any]]] = {
    "pinochle-2p": [*IN_EVERY_GAME, {"ppo.normalize_by_turn": False}],
    "pinella-2p": [*IN_EVERY_GAME, {"ppo.normalize_by_turn": True}],
    "auction-pinochle-4p": [{"ppo.log_barrier": 0}, {"network.lowest_bids": None}],
}
Job = tuple[str, dict[str, Any], int, int]


def trial(job: Job) -> tuple[float, float]:
    """The points a deal, and the seconds of training."""
    variant, changes, steps, seed = job
    alone = {"workers": 1, "game_threads": 1, "checkpoint_seconds": 3600, "evaluation.against": []}
    clock: list[float] = []
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        settings, timer = changes | alone | {"evaluation.every": 10**9}, lambda *_: clock.append(time.process_time())
        train.run(variant, out=folder, steps=steps, seed=seed, settings=settings, callbacks=[timer])
        pair = arena.benchmark(variant, [folder, "heuristic@0.3"], DECKS, seed, workers=1).pairs[0]
    return pair.points_per_deal, clock[-1] - clock[0]


def trials(pool: Executor, variant: str, runs: list[tuple[dict[str, Any], int]], seeds: int) -> NDArray[np.float64]:
    """[runs, seeds, 2]. They go seed by seed, so that a drift in the machine's speed falls on all alike."""
    jobs = [(variant, changes, steps, FIRST_SEED + seed) for seed in range(seeds) for changes, steps in runs]
    return np.reshape(list(pool.map(trial, jobs)), (seeds, len(runs), 2)).swapaxes(0, 1)


def shown(figures: NDArray[np.float64]) -> str:
    mean, (_, high) = mean_and_interval(figures)
    return f"{mean:+.1f} ± {high - mean:.1f}"


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    steps: int = 1_500_000,
    seeds: int = 5,
    jobs: int = 2,
) -> None:
    print_head("Variant", "Change", "Speed", "At equal steps", "At equal time")
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        for variant in variants or CHANGES:
            tried = CHANGES[variant]
            base, *found = trials(pool, variant, [(changes, steps) for changes in [{}, *tried]], seeds)
            speeds = [float(np.median(base[:, 1] / each[:, 1])) for each in found]
            differing = [place for place, speed in enumerate(speeds) if abs(speed - 1) > SAME_SPEED]
            again = [(tried[place], round(steps * speeds[place])) for place in differing]
            in_time = dict(zip(differing, trials(pool, variant, again, seeds), strict=True))
            print_row(f"`{variant}`", f"the preset scores {shown(base[:, 0])}", "", "", "")
            for place, (changes, speed, each) in enumerate(zip(tried, speeds, found, strict=True)):
                name = ", ".join(f"`{name}: {value}`" for name, value in changes.items())
                gains = [shown(runs[:, 0] - base[:, 0]) for runs in (each, in_time.get(place, each))]
                print_row("", name, f"{speed:.2f}", *gains)


if __name__ == "__main__":
    typer.run(main)
