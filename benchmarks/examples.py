"""The speed of the manual's examples beside the built-in code that they copy, in two-hand Pinochle on one core.

The contestants take turns, and each one's median round is shown.
"""

import json
import re
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest.mock import patch

import torch
import typer

from meldzoo import agents, envs
from meldzoo.train.config import resolve
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

ROOT = Path(__file__).parents[1]
VARIANT = "pinochle-2p"


def module_of(name: str, code: str) -> Any:
    sys.modules[name] = module = ModuleType(name)
    exec(code, vars(module))
    return module


def training(network: str | None) -> Callable[[], float]:
    """The preset, whose own network has the example's layers. Both learn from the same moves."""
    settings = {"steps": 10**9, "network": {"class": network}}
    trainer = Trainer(resolve(VARIANT, settings), Ranks())
    return lambda: (trainer.update() or {})["charts/steps_per_second"]


def rollouts(agent: Any) -> Callable[[], float]:
    """The steps a second of all the rollouts of a move, in 64 positions."""
    batch, heuristic, step = envs.make_batch(VARIANT, 64, seed=0), agents.load("heuristic"), envs.Batch.step
    for _ in range(10):
        batch.step(heuristic.act(batch))

    def timed() -> float:
        sizes: list[int] = []
        with patch.object(envs.Batch, "step", lambda self, actions: sizes.append(len(self)) or step(self, actions)):
            began = time.perf_counter()
            agent.act(batch)
        return sum(sizes) / (time.perf_counter() - began)

    return timed


def race(title: str, ours: Callable[[], float], theirs: Callable[[], float], rounds: int) -> None:
    _, *timings = [(ours(), theirs()) for _ in range(rounds + 1)]  # The first round compiles.
    built_in, example = map(statistics.median, zip(*timings, strict=True))
    print(f"{title:<44}{built_in:>10,.0f}{example:>10,.0f}{example / built_in:>8.2f}", flush=True)


def main(rounds: int = 7) -> None:
    torch.set_num_threads(1)
    manual = (ROOT / "docs/networks.md").read_text(encoding="utf-8")
    module_of("my_cards", re.findall(r"# my_cards.py\n(.*?)```", manual, re.DOTALL)[0])
    cells = json.loads((ROOT / "notebooks/4-search.ipynb").read_text(encoding="utf-8"))["cells"]
    search = module_of("my_search", "".join(cells[1]["source"])).Rollouts

    print(f"{'steps/s':<44}{'built-in':>10}{'example':>10}{'ratio':>8}")
    race("training", training(None), training("my_cards:Cards"), rounds)
    for base in ("heuristic", "champion"):
        built_in, example = agents.load(f"search,base={base},budget=32", 0), search(base)
        race(f"rollouts of {base}", rollouts(built_in), rollouts(example), rounds)


if __name__ == "__main__":
    typer.run(main)
