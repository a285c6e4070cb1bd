"""How long a user waits: for a first move, for a benchmark, and for a move of `search`."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from typing import Annotated

import typer
from strength import print_head, print_row

from meldzoo import agents, envs

FIRST_MOVE = (
    "from meldzoo import envs; e = envs.make({!r}); e.reset(seed=0); e.step(e.last()[0]['action_mask'].argmax())"
)
Variants = Annotated[list[str] | None, typer.Argument()]
app = typer.Typer()


def seconds_of(*arguments: str, **environment: str) -> str:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=os.environ | environment, check=True, capture_output=True)
    return f"{time.perf_counter() - began:.1f}"


@app.command()
def start(variants: Variants = None) -> None:
    """Each figure is the seconds of a new process."""
    print_head("Variant", "The first move ever", "A first move after that", "A benchmark of 10,000 decks")
    for variant in variants or ["pinochle-2p", "pinella-2p"]:
        with tempfile.TemporaryDirectory() as cache:
            moves = [seconds_of("-c", FIRST_MOVE.format(variant), NUMBA_CACHE_DIR=cache) for _ in range(2)]
        benchmark = ("-m", "meldzoo.cli", "benchmark", variant, "champion", "champion@0.2", "--deals")
        seconds_of(*benchmark, "2")  # It compiles the features.
        print_row(f"`{variant}`", *moves, seconds_of(*benchmark, "10000"))


@app.command()
def search(variants: Variants = None, deals: int = 1, rules: str = "") -> None:
    """One game at a time, as at a table, with `search` in every seat. Forced moves do not count."""
    print_head("Variant", "Learning the beliefs, once", "A move: median", "Slowest")
    for variant in variants or envs.VARIANTS:
        options, agent = envs.spec(variant).named_rules[rules] if rules else {}, agents.load("search", seed=0)
        began, seconds = time.perf_counter(), []
        agent.act(envs.make_batch(variant, 1, seed=deals, **options))
        learning = time.perf_counter() - began
        for game in (envs.new_game(variant, seed=seed, **options) for seed in range(deals)):
            while not game.over:
                began, is_forced = time.perf_counter(), len(game.legal_actions()) == 1
                game.play(agent.choose(game))
                seconds += [] if is_forced else [time.perf_counter() - began]
        figures = learning, statistics.median(seconds), max(seconds)
        print_row(f"`{variant}` {rules}".strip(), *(f"{each:.2f}" for each in figures))


if __name__ == "__main__":
    app()
