"""What this machine's cores and GPU are worth to training: its speed and phases, the feed rate, and the batch's speed.

The feed rate is the steps a second that the games, the features and the inputs could supply to a network that took no
time. Its figure and the batch's are the best of some `rounds`. That of training is the median over a run's updates.
Nothing else should run meanwhile.
"""

import io
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack, redirect_stderr
from functools import partial
from multiprocessing import get_context
from typing import Annotated, Any
from unittest.mock import patch

import numpy as np
import psutil
import torch
import typer

from meldzoo import agents, envs, train
from meldzoo.agents.self_play import sample_positions
from meldzoo.arena.playing import play_games
from meldzoo.common import threads as threading
from meldzoo.common.processes.cores import cores
from meldzoo.train.config import resolve
from meldzoo.train.config.pace import MOST_DEALS
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.runtime.stopwatch import PHASES
from meldzoo.train.trainer import GPU_LANES, Trainer

BATCH_GAMES, BATCH_STEPS = 4096, 64
CEILING_PASSES = 20
COUNTS = sorted({count for count in (1, 2, 4, 8, 16, 32, 64) if count < cores()} | {cores()})


def print_table(head: list[str], rows: Iterable[list[Any]]) -> None:
    print("".join(f"| {' | '.join(map(str, row))} |\n" for row in [head, ["---"] * len(head), *rows]), flush=True)


def updates(preset: str, settings: dict[str, Any], seconds: float) -> list[dict[str, float]]:
    """The figures of a short run's updates, less its first. `memory` is the process's, and `on_gpu` the peak there."""
    settings, memory = settings | {"evaluation": {"every": 1, "against": []}}, []

    def note_memory(*_: Any) -> None:
        on_gpu = torch.cuda.max_memory_allocated() if settings["device"] == "cuda" else 0
        memory.append({"memory": psutil.Process().memory_info().rss, "on_gpu": on_gpu})

    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        run = train.run(preset, out=folder, minutes=seconds / 60, settings=settings, callbacks=[note_memory])
        _, first, *later = (row | more for row, more in zip(read_metrics(run), memory, strict=True))
    return later or [first]


def training(variant: str, seconds: float) -> None:
    """Each run has a process of its own, so that its memory is its own."""
    rows = [(variant, "cpu", count, 1) for count in COUNTS if count <= 8] + [(variant, "cpu", 1, cores())]
    if torch.cuda.is_available():
        rows += [(variant, "cuda", 1, cores()), *((f"{variant}-gpu", "cuda", 1, count) for count in COUNTS[::-2])]
    found = {}
    for row in dict.fromkeys(rows):
        settings = dict(zip(("device", "workers", "game_threads"), row[1:], strict=True))
        if row[0] == variant:
            settings["deals"] = MOST_DEALS  # As in a long run. One this short would choose smaller, slower updates.
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            found[row] = process.submit(updates, row[0], settings, seconds).result()

    def cells(figures: list[dict[str, float]]) -> list[str]:
        spent = np.array([[each[f"seconds/{phase}"] for phase in PHASES] for each in figures]).sum(axis=0)
        speed = statistics.median(each["charts/steps_per_second"] for each in figures)
        peaks = (max(each[name] for each in figures) for name in ("memory", "on_gpu"))
        return [f"{speed:,.0f}", *(f"{share:.0%}" for share in spent / spent.sum()), *(f"{x / 1e9:.1f}" for x in peaks)]

    head = ["Preset", "`device`", "`workers`", "`game_threads`", "Steps a second", *PHASES, "GB", "GB on the GPU"]
    print_table(head, ([f"`{row[0]}`", f"`{row[1]}`", *row[2:], *cells(each)] for row, each in found.items()))


def feeder(variant: str, deals: int | None) -> Callable[[int], int]:
    """Plays a rollout of the GPU preset on so many threads, as the champion would, and returns its steps.

    The network runs only the first time. From then on the games are the same, and its answers are played back.
    """
    champion = agents.load("champion", variant=variant)
    shape = champion.metadata.network.model_dump(exclude={"lowest_bids"})
    trainer = Trainer(resolve(f"{variant}-gpu", {"device": "cpu", "precision": "bfloat16", "network": shape}), Ranks())
    trainer.network.load_state_dict(champion.network.state_dict())
    trainer.model.for_play = lambda: trainer.model  # As beside a GPU, the network is not compiled.
    run_network, answers = trainer.model.run, []

    def record(inputs: agents.Inputs, legal: Any) -> agents.Output:
        exact = agents.Inputs(*(each.float() if each.is_floating_point() else each for each in inputs[:5]))
        answers.append(run_network(exact, legal)._replace(extras=None))
        return answers[-1]

    def feed(threads: int) -> int:
        recorded = iter(answers)
        trainer.model.run = (lambda *_: next(recorded)) if answers else record
        trainer.collector.reset(0)
        batch = envs.make_batch(variant, deals or trainer.deals, seed=0, threads=threads)
        return play_games(batch, [trainer.collector], lanes=GPU_LANES, in_order=False).steps

    return feed


def stepper(variant: str) -> Callable[[int], int]:
    """Steps, observes and features a batch on so many threads, with moves that the heuristic chose beforehand."""
    batch, heuristic, moves = envs.make_batch(variant, BATCH_GAMES, seed=0), agents.load("heuristic"), []
    for _ in range(BATCH_STEPS):
        moves.append(heuristic.act(batch))
        batch.step(moves[-1])

    def step(threads: int) -> int:
        batch = envs.make_batch(variant, BATCH_GAMES, seed=0, threads=threads)
        for actions in moves:
            _ = batch.observations, batch.masks, batch.features()
            batch.step(actions)
        return BATCH_GAMES * BATCH_STEPS

    return step


def ceiling(threads: int, batch: envs.Batch) -> float:
    """The games a second whose features so many threads work out if they share nothing and never wait."""

    def work_out(own: envs.Batch) -> None:
        for _ in range(CEILING_PASSES):
            own.features()

    copies = [batch.copy() for _ in range(threads)]
    for each in copies:
        each.features()
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work_out, copies))
    return threads * CEILING_PASSES * len(batch) / (time.perf_counter() - began)


def unshared_share(work: Callable[[int], int]) -> float:
    """Of the time, when the parts that two threads would have are done one after another.

    A part's own Python holds the GIL, so the time of an empty part is counted as unshared for each.
    """
    in_parts, shared, measuring = threading.in_parts, [], []

    def timed(part: Callable[[slice], Any], rows: int, _: int, most_rows: int = sys.maxsize) -> Any:
        if threading.threads_for(rows, 2, most_rows) == 1:
            return in_parts(part, rows, 1, most_rows=most_rows)
        began = time.perf_counter()
        results = in_parts(part, rows, 1, most_rows=min(most_rows, (rows + 1) // 2))
        ended = time.perf_counter()
        part(slice(0, 0))
        measuring.append(time.perf_counter() - ended)
        shared.append(ended - began - len(results) * measuring[-1])
        return results

    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if name.startswith("meldzoo") and vars(module).get("in_parts") is in_parts:
                stack.enter_context(patch.object(module, "in_parts", timed))
        began = time.perf_counter()
        work(2)
        return 1 - sum(shared) / (time.perf_counter() - began - sum(measuring))


def speeds(variant: str, work: Callable[[int], int], rounds: int) -> list[str]:
    """For each count of threads, the steps a second, their ratio to one thread's, and that of the machine's ceiling.

    The last cell is the share of the time that threads cannot share.
    """
    work(cores())
    sample = sample_positions(agents.load("heuristic"), envs.make_batch(variant, 256, seed=0), 64, 8)
    found, ceilings = np.empty((2, rounds, len(COUNTS)))
    for place in np.ndindex(found.shape):
        began = time.perf_counter()
        found[place] = work(COUNTS[place[1]]) / (time.perf_counter() - began)
        ceilings[place] = ceiling(COUNTS[place[1]], sample)
    best, highest = found.max(axis=0), ceilings.max(axis=0)
    columns = np.c_[best, best / best[0], highest / highest[0]]
    cells = [f"{steps:,.0f}: {ratio:.2f} of {most:.2f}" for steps, ratio, most in columns[1:]]
    return [f"{columns[0, 0]:,.0f}", *cells, f"{unshared_share(work):.1%}"]


def main(
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    seconds: Annotated[float, typer.Option(help="For each run of training. With 0 there are none.")] = 8,
    rounds: int = 5,
    deals: Annotated[int | None, typer.Option(help="In the feed. By default the GPU preset's.")] = None,
    busy: Annotated[int, typer.Option(help="So many other processes each keep a core occupied.")] = 0,
) -> None:
    variants = variants or ["pinochle-2p", "pinella-2p", "auction-pinochle-4p"]
    torch.set_num_threads(1)
    with ExitStack() as stack:
        for _ in range(busy):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True).kill)
        for title, measured in (("The feed", partial(feeder, deals=deals)), (f"A batch of {BATCH_GAMES:,}", stepper)):
            rows = ([f"`{variant}`", *speeds(variant, measured(variant), rounds)] for variant in variants)
            print_table([title, *(f"Threads: {count}" for count in COUNTS), "Unshared"], rows)
        for variant in variants if seconds else ():
            training(variant, seconds)


if __name__ == "__main__":
    typer.run(main)
