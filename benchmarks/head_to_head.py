"""Strength per minute: the presets against the trainer of version 0.1, which is given three times as long.

That trainer is this one with the settings of its time, which make the same updates bit for bit. It uses one core.
Nothing else should run meanwhile. Finished runs in `--out` are kept, so the command can be stopped and given again.
"""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer
from learning import FRESH_SEED

from meldzoo import agents, arena, train
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.train.config import CONFIG
from meldzoo.train.config.releases import LEGACY_DEFAULTS

HANDICAP = 3
FIRST_PPO = {"learning_rate": 5e-3, "minibatches": 32, "gae_lambda": 0.8}


def first_settings(variant: str) -> dict[str, Any]:
    entropy = 0.05 if variant.startswith("pinochle") else 0.02
    ppo = LEGACY_DEFAULTS["ppo"] | FIRST_PPO | {"entropy": entropy}
    return LEGACY_DEFAULTS | {"deals": 1024, "ppo": ppo}


def trained(variant: str, folder: Path, minutes: float, seed: int, settings: dict[str, Any]) -> agents.Agent:
    if (folder / CONFIG).exists():
        return agents.load(train.resume(folder))
    quiet = {"evaluation": {"against": []}}
    return agents.load(train.run(variant, out=folder, minutes=minutes, seed=seed, settings=settings | quiet))


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    minutes: Annotated[float, typer.Option(help="For each run of a preset.")] = 3,
    seeds: int = 3,
    deals: int = 10_000,
    out: Path = Path("runs/head-to-head"),
) -> None:
    print("| Variant | Steps of the preset | Steps of 0.1 | Points a deal, by seed | Mean, over the seeds |")
    print("| --- | --- | --- | --- | --- |")
    for variant in variants or ["pinochle-2p", "pinella-2p"]:
        steps, margins = [], []
        for seed in range(1, seeds + 1):
            folder = out / f"{variant}-{minutes:g}-{seed}"
            bots = [
                trained(variant, folder / "preset", minutes, seed, {}),
                trained(variant, folder / "0.1", HANDICAP * minutes, seed, first_settings(variant)),
            ]
            steps.append([bot.metadata.training["steps"] for bot in bots])
            margins.append(arena.benchmark(variant, bots, deals, FRESH_SEED + seed).pairs[0].points_per_deal)
        mean, (low, high) = mean_and_interval(np.array(margins))
        cells = [
            f"`{variant}`",
            *(f"{each / 1e6:.1f}M" for each in np.mean(steps, axis=0)),
            ", ".join(f"{margin:+.1f}" for margin in margins),
            f"{mean:+.1f} ({low:+.1f} to {high:+.1f})",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
