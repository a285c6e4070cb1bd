"""Speed, and strength for the time: the presets of this checkout against those of another commit, on all the cores.

The two runs take turns of a second or two, so a machine whose speed drifts treats them alike. Then their bots meet.
Nothing else should run meanwhile.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from learning import FRESH_SEED

from meldzoo import agents, arena

ROOT = Path(__file__).resolve().parent.parent

# Each evaluation ends a turn. The time that a callback takes is no training time.
TRAINING = """
import sys
from meldzoo import train

def wait_for_turn(steps, figures):
    print(figures["minutes"], flush=True)
    input()

variant, folder, minutes, seed = sys.argv[1:]
settings = {"device": "cpu", "evaluation": {"against": [], "every": 100_000}}
train.run(variant, out=folder, minutes=float(minutes), seed=int(seed), settings=settings, callbacks=[wait_for_turn])
"""


def unpacked(commit: str) -> Path:
    """As the package `meldzoo`, in a folder that is kept, since an old release compiles its games for each place."""
    git = ["git", "-C", ROOT]
    folder = ROOT / "build" / "peers" / subprocess.check_output([*git, "rev-parse", commit], text=True).strip()
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run([*git, "archive", "--prefix=meldzoo/", "--output", folder / "peer.zip", commit], check=True)
    shutil.unpack_archive(folder / "peer.zip", folder)
    (folder / "meldzoo" / "__init__.py").touch()
    return folder


def train_in_turns(runs: dict[Path, dict[str, str]], variant: str, minutes: float, seed: int) -> None:
    """`runs` has each one's folder, and what its environment adds. The one that has had the least time goes next."""
    with ExitStack() as stack:
        spent = {}
        for folder, more in runs.items():
            command = [sys.executable, "-c", TRAINING, variant, str(folder), str(minutes), str(seed)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
            process = stack.enter_context(subprocess.Popen(command, env=os.environ | more, **pipes))
            spent[process] = float(process.stdout.readline())
        while spent:
            process = min(spent, key=spent.get)
            print(file=process.stdin)
            if line := process.stdout.readline():
                spent[process] = float(line)
            elif process.wait():
                sys.exit("a run has failed")
            else:
                del spent[process]


def main(
    commit: str,
    variants: Annotated[list[str] | None, typer.Argument()] = None,
    minutes: float = 1,
    seed: Annotated[list[int] | None, typer.Option(help="May be repeated. By default 1.")] = None,
    deals: int = 10_000,
) -> None:
    print(f"| Variant | Seed | Steps a second | Those of `{commit}` | Ratio | Points a deal against its bot |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        home, for_peer = Path(scratch), {"PYTHONPATH": str(unpacked(commit))}
        for variant in variants or ["pinochle-2p", "pinella-2p", "auction-pinochle-4p"]:
            for each in seed or [1]:
                runs = {home / f"{variant}-{each}": {}, home / f"{variant}-{each}-peer": for_peer}
                train_in_turns(runs, variant, minutes, each)
                bots = [agents.load(folder) for folder in runs]
                own, peers = (bot.metadata.training["steps"] / bot.metadata.training["seconds"] for bot in bots)
                pair = arena.benchmark(variant, bots, deals, FRESH_SEED + each).pairs[0]
                margin = f"{pair.points_per_deal:+.1f} ({pair.interval[0]:+.1f} to {pair.interval[1]:+.1f})"
                print(
                    f"| `{variant}` | {each} | {own:,.0f} | {peers:,.0f} | {own / peers:.2f} | {margin} |", flush=True
                )


if __name__ == "__main__":
    typer.run(main)
