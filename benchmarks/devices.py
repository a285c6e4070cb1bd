"""Training steps a second on the CPU, on a GPU if there is one, and on several ranks, as the table in the manual.

Each row is one short run of the preset. Its figure is the median over the updates, less the first, which warms up.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import torch
import typer

from meldzoo.train.reporting.metrics import read_metrics


def speed(variant: str, device: str, ranks: int, deals: int, seconds: float) -> float:
    launch = ["-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", f"--nproc-per-node={ranks}"]
    settings = {"device": device, "deals": deals, "evaluation.every": 1, "evaluation.against": []}
    with tempfile.TemporaryDirectory() as folder:
        train = ["-m", "meldzoo.cli", "train", variant, f"--out={folder}", f"--minutes={seconds / 60}"]
        flags = [f"--set={name}={value}" for name, value in settings.items()]
        subprocess.run([sys.executable, *launch * (ranks > 1), *train, *flags], check=True, capture_output=True)
        _, first, *later = read_metrics(Path(folder))
        return statistics.median(row["charts/steps_per_second"] for row in later or [first])


def main(variant: str = "pinochle-2p", seconds: float = 10) -> None:
    cores = os.cpu_count() or 1
    rows = [("cpu", ranks, 1024) for ranks in (1, 2, 4, 16) if ranks <= cores]
    rows += [("cuda", 1, 1024), ("cuda", 1, 8192), ("cuda", min(4, cores), 8192)] * torch.cuda.is_available()
    print("| `device` | Ranks | `deals` | Steps a second | Ratio |\n| --- | --- | --- | --- | --- |")
    first = 0.0
    for device, ranks, deals in rows:
        steps = speed(variant, device, ranks, deals, seconds)
        first = first or steps
        print(f"| `{device}` | {ranks} | {deals:,} | {steps:,.0f} | {steps / first:.1f} |", flush=True)


if __name__ == "__main__":
    typer.run(main)
