"""The speed of this checkout as a ratio to an earlier release's, which another Python has installed.

The two take turns, each in processes of its own, and every figure is the median over the rounds. The work uses only
names that both have. Nothing else should run meanwhile.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

GAMES, MOVES = 1024, 60
TRAINING_SECONDS, SHORT_SECONDS = 8, 2
ENVIRONMENT = os.environ | {"OMP_NUM_THREADS": "1"}
app = typer.Typer()


def moves(variant: str) -> Iterator[float]:
    """The champion's moves a second, in games that are at every stage of a deal."""
    from meldzoo import agents, envs

    champion, batch, positions = agents.load("champion@0.3"), envs.make_batch(variant, GAMES, seed=0), []
    for step in range(5 * MOVES):
        if step % 5 == 0:
            positions.append(batch.copy())
        batch.step(champion.act(batch))
    while True:
        fresh, began = [each.copy() for each in positions], time.perf_counter()
        for each in fresh:
            champion.act(each)
        yield GAMES * MOVES / (time.perf_counter() - began)


def batch_steps(variant: str) -> Iterator[float]:
    """The steps a second of the games alone, with an observation and a mask at each, on moves chosen beforehand."""
    from meldzoo import agents, envs

    batch, random, actions = envs.make_batch(variant, GAMES, seed=0), agents.load("random", 0), []
    for _ in range(5 * MOVES):
        actions.append(random.act(batch))
        batch.step(actions[-1])
    while True:
        batch, began = envs.make_batch(variant, GAMES, seed=0), time.perf_counter()
        for each in actions:
            _ = batch.observations, batch.masks
            batch.step(each)
        yield GAMES * len(actions) / (time.perf_counter() - began)


def gymnasium_steps(variant: str) -> Iterator[float]:
    """The learner's steps a second, with random legal actions."""
    import gymnasium

    from meldzoo import agents  # noqa: F401  It registers the environments.

    environment = gymnasium.make(f"meldzoo/{variant}-v0", opponent="champion@0.3")
    while True:
        random, info, began = np.random.default_rng(0), environment.reset(seed=0)[1], time.perf_counter()
        for _ in range(1500):
            legal = np.flatnonzero(info["action_mask"])
            *_, is_over, is_cut_off, info = environment.step(legal[int(random.random() * len(legal))])
            if is_over or is_cut_off:
                info = environment.reset()[1]
        yield 1500 / (time.perf_counter() - began)


def rollouts(variant: str) -> Iterator[float]:
    """The steps a second that `search` plays out for one game at a time. Drawing its worlds counts in the time."""
    from meldzoo import agents, envs

    search, game, positions = agents.load("search,base=champion@0.3"), envs.new_game(variant, seed=0), []
    while len(positions) < 16:
        positions.append(game.copy())
        game.play(search.base.choose(game))
    step, steps = envs.Batch.step, []
    envs.Batch.step = lambda batch, actions: steps.append(len(batch)) or step(batch, actions)
    while True:
        search.reseed(0)
        steps.clear()
        began = time.perf_counter()
        for position in positions:
            search.choose(position)
        yield sum(steps) / (time.perf_counter() - began)


WARM = {"batch": batch_steps, "moves": moves, "gymnasium": gymnasium_steps, "search": rollouts}


@app.command(hidden=True)
def serve(work: str, variant: str) -> None:
    """One round for each line that is read."""
    for _, figure in zip(sys.stdin, WARM[work](variant), strict=False):
        print(figure, flush=True)


def warm_process(python: str, work: str, variant: str, stack: ExitStack) -> Callable[[], list[float]]:
    command = [python, "-P", __file__, "serve", work, variant]
    pipe = subprocess.PIPE
    process = stack.enter_context(subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=ENVIRONMENT))

    def one_round() -> list[float]:
        print(file=process.stdin, flush=True)
        return [float(process.stdout.readline())]

    return one_round


def first_answer(python: str, variant: str) -> list[float]:
    """The seconds from starting the engine to its answer, and the most megabytes that it has used by then."""
    from meldzoo import envs

    game = envs.new_game(variant, seed=0)
    request = json.dumps({"variant": variant, "seat": game.to_move, "events": game.events(game.to_move)})
    command, began = [python, "-P", "-m", "meldzoo.cli", "engine", "champion@0.3"], time.perf_counter()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:
        print(request, file=engine.stdin, flush=True)
        assert "move" in json.loads(engine.stdout.readline())
        seconds, status = time.perf_counter() - began, Path(f"/proc/{engine.pid}/status").read_text()
    return [seconds, int(status.partition("VmHWM:")[2].split()[0]) / 1000]


def trained(python: str, variant: str, seconds: float) -> tuple[float, float]:
    """The steps a second of a run of the preset, and the seconds that the command spends outside training."""
    from meldzoo.train.reporting.metrics import read_metrics

    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-P", "-m", "meldzoo.cli", "train", variant, "--out", folder, "--minutes", str(seconds / 60)]
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        spent, last = time.perf_counter() - began, read_metrics(Path(folder))[-1]
    return last["steps"] / (60 * last["minutes"]), spent - 60 * last["minutes"]


COLD = {
    "engine": first_answer,
    "training": lambda python, variant: [trained(python, variant, TRAINING_SECONDS)[0]],
    "start": lambda python, variant: [trained(python, variant, SHORT_SECONDS)[1]],
}
UNITS = {"engine": ["seconds", "MB"], "start": ["seconds"], "moves": ["moves a second"]}
EVERY_WORK = [
    *(f"batch:{variant}" for variant in ("pinochle-2p", "pinella-2p")),
    *(f"moves:{variant}" for variant in ("pinochle-2p", "auction-pinochle-4p", "pinella-2p")),
    *(f"{work}:pinochle-2p" for work in ("gymnasium", "search", "engine", "training", "start")),
]


@app.command()
def race(
    python: Annotated[str, typer.Argument(help="The Python that has the earlier release.")],
    works: Annotated[list[str] | None, typer.Argument(help="Like moves:pinochle-2p. By default, all.")] = None,
    rounds: int = 7,
) -> None:
    """A first round, in which each may compile, does not count."""
    print("| Work | Variant | Unit | The release | This checkout | Ratio |\n" + "| --- " * 6 + "|")
    for work, _, variant in (each.partition(":") for each in works or EVERY_WORK):
        with ExitStack() as stack:
            rivals = [
                warm_process(each, work, variant, stack) if work in WARM else partial(COLD[work], each, variant)
                for each in (python, sys.executable)
            ]
            _, *found = [[one_round() for one_round in rivals] for _ in range(1 + rounds)]
        for unit, (theirs, ours) in zip(UNITS.get(work, ["steps a second"]), np.transpose(found), strict=True):
            figures = (f"{statistics.median(each):,.{2 * (unit == 'seconds')}f}" for each in (theirs, ours))
            print(f"| {work} | `{variant}` | {unit} | {' | '.join(figures)} | {statistics.median(ours / theirs):.2f} |")


@app.command()
def learn(python: str, variant: str = "pinochle-2p", steps: int = 1_500_000, seeds: int = 6) -> None:
    """What a step of training is worth: a study of the preset in each, whose interval is over the seeds."""
    for name, each in (("The release", python), ("This checkout", sys.executable)):
        with tempfile.TemporaryDirectory() as folder:
            evaluation = {"against": ["heuristic@0.3"], "every": steps}
            study = {
                "variant": variant,
                "steps": steps,
                "deals": 1024,
                "seeds": list(range(seeds)),
                "evaluation": evaluation,
            }
            Path(folder, "study.yaml").write_text(json.dumps(study))
            command = [each, "-P", "-m", "meldzoo.cli", "study", "study.yaml", "--json"]
            (found,) = json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)[
                "settings"
            ]
        print("{}: {:+.1f} ({:+.1f} to {:+.1f})".format(name, found["points_per_deal"], *found["interval"]))


if __name__ == "__main__":
    app()
