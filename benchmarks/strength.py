"""The champions against the heuristic, over deals and over matches, as the table in the manual."""

from typing import Annotated

import typer

from meldzoo import agents, arena, envs
from meldzoo.agents.champion import champion_file


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None, deals: int = 10_000, matches: int = 1000
) -> None:
    print("| Champion | Trained for | Points a deal against `heuristic` | Matches won |\n| --- | --- | --- | --- |")
    for variant in variants or envs.VARIANTS:
        training = agents.load(champion_file(variant)).metadata.training
        single = arena.benchmark(variant, ["champion", "heuristic"], deals).pairs[0]
        whole = arena.benchmark(variant, ["champion", "heuristic"], matches, match=True).pairs[0]
        cells = [
            f"`{variant}`",
            f"{training['seconds'] / 60:.1f} min, {training['steps'] / 1e6:.0f}M steps",
            "{:+.1f} ({:+.1f} to {:+.1f})".format(single.points_per_deal, *single.interval),
            "{:.1%} ({:.1%} to {:.1%})".format(whole.win_rate, *whole.win_interval),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
