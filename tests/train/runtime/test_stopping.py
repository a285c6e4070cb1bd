import errno
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest
import safetensors.torch
import torch
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader

from meldzoo import train
from meldzoo.agents.networks.storage import read_metadata
from meldzoo.train import trainer
from meldzoo.train.algorithms.ppo import PPO
from meldzoo.train.evaluation import Evaluator
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.checkpoint import Counters
from meldzoo.train.runtime.folder import claimed
from meldzoo.train.trainer import Trainer

STEPS = 24_000
LOOPBACK = "lo0" if sys.platform == "darwin" else "lo"
MIX = {
    "opponents.pool": 1,
    "opponents.random": 1,
    "pool.every": 4000,
    "checkpoint_seconds": 0,
    "evaluation.every": 10_000,
}

# Each rank saves the weights that it ends with.
RANK = """
import os, sys, safetensors.torch
from meldzoo.cli import main
from meldzoo.train.trainer import Trainer
update = Trainer.update
def update_and_save(trainer):
    figures = update(trainer)
    safetensors.torch.save_file(trainer.network.state_dict(), f"rank{os.environ['RANK']}.safetensors")
    return figures
Trainer.update = update_and_save
sys.exit(main(sys.argv[1:]))
"""


def same_weights(*paths):
    one, other = (safetensors.torch.load_file(path / "bot.safetensors" if path.is_dir() else path) for path in paths)
    return all(torch.equal(one[name], other[name]) for name in one)


def saved_steps(run):
    path = run / "checkpoint.safetensors"
    return read_metadata(path, Counters).steps if path.exists() else 0


def flags(run, settings, steps=STEPS):
    return [
        "train",
        "pinochle-2p",
        f"--out={run}",
        f"--steps={steps}",
        *(f"--set={k}={v}" for k, v in settings.items()),
    ]


def wait_for_progress(run, process):
    while saved_steps(run) < 4000:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.01)


def never_doubles_back(run):
    events = [event for path in sorted(run.glob("events.*")) for event in LegacyEventFileLoader(str(path)).Load()]
    curve = [event.step for event in events for value in event.summary.value if value.tag == "losses/entropy"]
    return all(steps == sorted(set(steps)) and steps for steps in (curve, [row["steps"] for row in read_metrics(run)]))


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, quick):
    return train.run("pinochle-2p", out=tmp_path_factory.mktemp("unbroken"), steps=STEPS, settings=quick | MIX)


def test_the_same_seed_gives_the_same_weights_and_another_does_not(trained, quick, here):
    again, other = (train.run("pinochle-2p", steps=8000, seed=seed, settings=quick) for seed in (1, 2))
    assert (same_weights(trained, again), same_weights(trained, other)) == (True, False)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
@pytest.mark.slow
def test_a_stopped_run_resumes_to_the_same_weights(name, unbroken, quick, tmp_path):
    number = getattr(signal, name)
    command = [sys.executable, "-m", "meldzoo.cli", *flags(tmp_path, quick | MIX)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        wait_for_progress(tmp_path, process)
        process.send_signal(number)
        said = process.stderr.read()
    if number != signal.SIGKILL:
        assert (process.returncode, f"meldzoo train --resume {tmp_path}" in said) == (128 + number, True)
    assert saved_steps(tmp_path) < STEPS
    assert same_weights(train.resume(tmp_path), unbroken)
    assert never_doubles_back(tmp_path)


@pytest.mark.parametrize("writes", [8, 9])
@pytest.mark.slow
def test_a_full_disk_leaves_the_last_checkpoint_whole(writes, unbroken, quick, tmp_path, monkeypatch):
    left = iter(range(writes))

    def fill_up(descriptor):
        if next(left, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fill_up)
        with pytest.raises(OSError, match=r"No space left.*Resume with"):
            train.run("pinochle-2p", out=tmp_path, steps=STEPS, settings=quick | MIX)
    assert not list(tmp_path.glob("*.partial"))
    assert same_weights(train.resume(tmp_path), unbroken)
    assert never_doubles_back(tmp_path)


def test_a_loss_that_is_not_finite_stops_the_run_and_keeps_the_checkpoint(trained, tmp_path, monkeypatch):
    run, update = shutil.copytree(trained, tmp_path / "run"), Trainer.update

    def poisoned(self):
        self.network.value[-1].bias.data.fill_(torch.nan)
        return update(self)

    monkeypatch.setattr(Trainer, "update", poisoned)
    with pytest.raises(FloatingPointError, match="keeps its last good checkpoint"):
        train.resume(run, steps=20_000)
    assert same_weights(run, trained)


@pytest.mark.lowest
def test_a_run_is_never_overwritten_or_shared(trained, quick):
    before = {path: path.read_bytes() for path in trained.iterdir()}
    with pytest.raises(ValueError, match="already holds a run"):
        train.run("pinochle-2p", out=trained, steps=1, settings=quick)
    with claimed(trained, new=False), pytest.raises(ValueError, match=r"another trainer.* delete .*\.lock"):
        train.resume(trained, steps=20_000)
    assert before == {path: path.read_bytes() for path in before}


def two_ranks(arguments, script=RANK):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = os.environ | {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": str(port),
        "WORLD_SIZE": "2",
        "PYTHONPATH": os.pathsep.join(sys.path),
        "GLOO_SOCKET_IFNAME": LOOPBACK,
    }
    command = [sys.executable, "-c", script, *arguments]
    return [subprocess.Popen(command, env=group | {"RANK": rank}, stderr=subprocess.PIPE, text=True) for rank in "01"]


@pytest.mark.slow
def test_two_ranks_stay_equal_stop_together_and_resume(here, quick):
    run = here / "run"
    first, second = two_ranks(flags(run, quick | MIX))
    wait_for_progress(run, first)
    second.kill()
    second.communicate()
    assert "as when one has stopped" in first.communicate(timeout=60)[1]
    assert 0 < saved_steps(run) < STEPS

    for rank in two_ranks(["train", f"--resume={run}"]):
        said = rank.communicate(timeout=300)[1]
        assert rank.returncode == 0, said
    assert same_weights(here / "rank0.safetensors", here / "rank1.safetensors")
    assert same_weights(here / "rank1.safetensors", run)
    assert saved_steps(run) >= STEPS
    assert never_doubles_back(run)


@pytest.mark.lowest
@pytest.mark.slow
def test_torchrun_starts_it(here, quick):
    launch = [
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--standalone",
        "--local-addr=127.0.0.1",
        "-m",
        "meldzoo.cli",
    ]
    command = [sys.executable, *launch, *flags("run", quick, steps=1)]
    said = subprocess.check_output(command, env=os.environ | {"GLOO_SOCKET_IFNAME": LOOPBACK}, text=True, timeout=300)
    assert said.count("The bot is in run") == 1
    assert saved_steps(here / "run") >= 2 * quick["deals"] * 48


@pytest.mark.slow
def test_two_ranks_train_tied_weights(here, quick):
    settings = quick | {"network.class": "user_networks:Tied"}
    for rank in two_ranks(
        flags("run", settings, steps=1), script="import sys, meldzoo.cli as cli; sys.exit(cli.main())"
    ):
        said = rank.communicate(timeout=300)[1]
        assert rank.returncode == 0, said
    assert saved_steps(here / "run") > 0


def interrupting(monkeypatch, owner, method, times):
    """Ctrl-C is pressed so many `times` in the third call of a method. Returns a list of the calls that ended."""
    original, ended = getattr(owner, method), []

    def interrupted(*arguments, **keywords):
        for _ in range(times * (len(ended) == 2)):
            signal.raise_signal(signal.SIGINT)
            signal.raise_signal(signal.SIGINT)  # As `timeout` would repeat it.
            time.sleep(0.1)
        ended.append(original(*arguments, **keywords))
        return ended[-1]

    monkeypatch.setattr(owner, method, interrupted)
    return ended


@pytest.mark.parametrize(
    ("owner", "method", "times", "calls", "said"),
    [
        (Evaluator, "figures", 1, 2, "Stopped and saved"),
        (PPO, "update", 1, 3, "Stopped and saved"),
        (PPO, "update", 2, 2, "Stopped at once"),
        (trainer, "play_games", 1, 2, "Stopped and saved"),
    ],
    ids=["evaluating", "learning", "twice", "playing"],
)
@pytest.mark.slow
def test_ctrl_c_waits_only_for_learning_and_a_second_for_nothing(
    owner, method, times, calls, said, unbroken, quick, tmp_path, monkeypatch
):
    with monkeypatch.context() as patch:
        ended = interrupting(patch, owner, method, times)
        with pytest.raises(KeyboardInterrupt, match=said):
            train.run("pinochle-2p", out=tmp_path, steps=STEPS, settings=quick | MIX)
    assert len(ended) == calls
    assert same_weights(train.resume(tmp_path), unbroken)
    assert [row["steps"] for row in read_metrics(tmp_path)] == [row["steps"] for row in read_metrics(unbroken)]
