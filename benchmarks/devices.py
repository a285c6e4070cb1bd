"""Training steps a second on the CPU with more and more workers, and on a GPU if there is one.

Each row is a short run of the preset in each round. Its figure is the median over the updates, less each run's first.
"""

import io
import statistics
import subprocess
import sys
import tempfile
from contextlib import ExitStack, redirect_stderr

import torch
import typer

from meldzoo import train
from meldzoo.common.processes.cores import cores
from meldzoo.train.reporting.metrics import read_metrics


def speeds(variant: str, device: str, workers: int, deals: int, seconds: float) -> list[float]:
    settings = {"device": device, "workers": workers, "deals": deals, "evaluation": {"every": 1, "against": []}}
    with tempfile.TemporaryDirectory() as folder, redirect_stderr(io.StringIO()):
        _, first, *later = read_metrics(train.run(variant, out=folder, minutes=seconds / 60, settings=settings))
        return [row["charts/steps_per_second"] for row in later or [first]]


def main(variant: str = "pinochle-2p", seconds: float = 10, rounds: int = 3, busy: int = 0) -> None:
    """With `busy`, so many other processes each keep a core occupied."""
    rows = [("cpu", workers, 1024) for workers in (1, 2, 4, 8, 16) if workers <= cores()]
    rows += [("cuda", 1, 1024), ("cuda", 1, 8192), ("cuda", min(4, cores()), 8192)] * torch.cuda.is_available()
    found: dict[tuple[str, int, int], list[float]] = {row: [] for row in rows}
    with ExitStack() as stack:
        for _ in range(busy):
            stack.callback(subprocess.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True).kill)
        for row in rows * rounds:
            found[row] += speeds(variant, *row, seconds)
    print("| `device` | `workers` | `deals` | Steps a second | Ratio |\n| --- | --- | --- | --- | --- |")
    for (device, workers, deals), each in found.items():
        steps, first = statistics.median(each), statistics.median(found[rows[0]])
        print(f"| `{device}` | {workers} | {deals:,} | {steps:,.0f} | {steps / first:.2f} |")


if __name__ == "__main__":
    typer.run(main)
