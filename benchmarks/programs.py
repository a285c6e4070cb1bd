"""What a `Program` costs meldzoo for each request, beside an agent in Python that makes the same moves."""

import sys
import time
from typing import Annotated

import typer

from meldzoo import agents, arena, envs

# It does as little as it can, so that the time is meldzoo's and the pipes'.
FIRST_MOVE = """
import sys
for line in sys.stdin:
    print('{"move": "%s"}' % line.partition('"legal": ["')[2].partition('"')[0], flush=True)
"""


class FirstMove:
    def __init__(self) -> None:
        self.choices = 0

    def choose(self, game: envs.Game) -> str:
        self.choices += len(moves := game.legal_moves()) > 1
        return moves[0]


def seconds_of(variant: str, agent: object, deals: int) -> tuple[float, float]:
    """The whole benchmark's, and its margin."""
    began = time.perf_counter()
    result = arena.benchmark(variant, [agent, "heuristic"], deals, workers=1)
    return time.perf_counter() - began, result.pairs[0].points_per_deal


def main(variants: Annotated[list[str] | None, typer.Argument()] = None, deals: int = 64) -> None:
    print("| Variant | `Program`: ms a request | An object with `choose` | Ratio |\n| --- | --- | --- | --- |")
    for variant in variants or envs.VARIANTS:
        seconds_of(variant, FirstMove(), 2)
        theirs, their_margin = seconds_of(variant, peer := FirstMove(), deals)
        with agents.Program([sys.executable, "-S", "-c", FIRST_MOVE]) as program:
            ours, margin = seconds_of(variant, program, deals)
        assert margin == their_margin
        times = " | ".join(f"{1000 * seconds / peer.choices:.2f}" for seconds in (ours, theirs))
        print(f"| `{variant}` | {times} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    typer.run(main)
