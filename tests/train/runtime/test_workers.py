import os
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from types import ModuleType

import pytest
import safetensors.torch
import user_networks

from meldzoo import train
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime import worker_processes, workers
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

TWO = {"workers": 2, "opponents.pool": 1, "pool.size": 2, "pool.every": 4000, "checkpoint_seconds": 0}
STEPS = 60_000

# No guard, and a class that no other process could import.
SCRIPT = """
from torch import nn
from meldzoo import agents, train

class Net(agents.Network):
    def __init__(self, variant):
        super().__init__()
        self.score, self.value = nn.LazyLinear(1), nn.LazyLinear(1)

    def forward(self, inputs):
        return agents.Output(self.score(inputs.action_features), self.value(inputs.positions))

print("begun")
train.run("pinochle-2p", out="run", steps=1, settings={{"network.class": Net, **{settings}}})
"""


def weights(run):
    return {key: tensor.tolist() for key, tensor in safetensors.torch.load_file(run / "bot.safetensors").items()}


def children(process):
    return list(map(int, Path(f"/proc/{process}/task/{process}/children").read_text().split()))


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize(
    ("settings", "ranks", "count"),
    [
        ({}, 1, 4),
        ({"deals": 300}, 1, 2),
        ({"deals": 100}, 1, 1),
        ({"threads": 2}, 1, 2),
        ({"algorithm": "user_hooks:Reinforce"}, 1, 4),
        ({}, 2, 1),
        ({"workers": 7, "deals": 7}, 1, 7),
    ],
)
def test_auto_suits_the_cores_and_the_run(settings, ranks, count, monkeypatch):
    monkeypatch.setattr(worker_processes, "cores", lambda: 4)
    trainer = Trainer(resolve("pinochle-2p", settings | {"device": "cpu"}), Ranks())
    trainer.ranks.count = ranks
    assert workers.worker_count(trainer) == count


@pytest.mark.parametrize(("given", "cause"), [(0, "from 1 to 256"), ("all", "not auto"), (33, "too few for 33")])
def test_other_numbers_of_workers_are_refused(here, quick, given, cause):
    with pytest.raises(ValueError, match=cause):
        train.run("pinochle-2p", settings=quick | {"workers": given})
    assert not list(here.iterdir())


@pytest.mark.lowest
def test_two_workers_play_the_deals_of_one_update_between_them(here, quick):
    # Every deal of this game has 48 steps.
    run = train.run("pinochle-4p", steps=3000, settings=quick | {"workers": 2, "evaluation.every": 1})
    assert [row["steps"] for row in read_metrics(run)] == [0, 48 * 32, 2 * 48 * 32]
    assert read_metrics(run)[-1]["seconds/waiting"] > 0


@pytest.mark.slow
def test_a_scripts_own_class_reaches_the_workers_and_the_script_runs_once(here, quick):
    (here / "script.py").write_text(SCRIPT.format(settings=quick | {"workers": 2}))
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "begun\n"


@pytest.mark.slow
def test_auto_does_without_workers_that_cannot_start(here, quick, monkeypatch):
    monkeypatch.setattr(worker_processes, "cores", lambda: 2)
    monkeypatch.setitem(sys.modules, "made_up", module := ModuleType("made_up"))
    module.Net = user_networks.OnFeatures
    settings = quick | {"network.class": "made_up:Net", "deals": 256}
    with pytest.warns(UserWarning, match="in one process.*made_up"):
        alone = train.run("pinochle-2p", steps=1, settings=settings)
    assert weights(alone) == weights(train.run("pinochle-2p", steps=1, settings=settings | {"workers": 1}))
    with pytest.raises(ValueError, match=r"could not start.*made_up"):
        train.run("pinochle-2p", steps=1, settings=settings | {"workers": 2})


@pytest.mark.skipif(sys.platform == "win32", reason="there the workers share memory without a file")
def test_auto_does_without_workers_that_have_no_scratch_space(here, quick, monkeypatch):
    def full(**_):
        raise OSError(27, "File too large")

    monkeypatch.setattr(worker_processes, "cores", lambda: 2)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    monkeypatch.setattr(tempfile, "tempdir", str(here))
    with pytest.warns(UserWarning, match=f"in one process.*scratch space in {here}: File too large"):
        assert read_metrics(train.run("pinochle-2p", steps=1, settings=quick | {"deals": 256}))[-1]["steps"] > 0


@pytest.mark.slow
def test_an_exception_in_a_worker_reaches_the_user_with_its_traceback(here, quick, monkeypatch):
    monkeypatch.setenv("FIRST_PROCESS", str(os.getpid()))
    with pytest.raises(ZeroDivisionError) as raised:
        train.run("pinochle-2p", steps=1, settings=quick | {"workers": 2, "reward": "user_hooks:fails_in_a_worker"})
    assert "in fails_in_a_worker" in "".join(traceback.format_exception(raised.value))


@pytest.mark.slow
def test_each_workers_algorithm_resumes_with_its_own_state(here, quick_without_ppo):
    settings = quick_without_ppo | {"workers": 2, "algorithm": "user_hooks:Reinforce", "user_algorithm.anneal": False}
    part, whole = (train.run("pinochle-2p", steps=steps, settings=settings) for steps in (1, 5000))
    states = safetensors.torch.load_file(part / "checkpoint.safetensors")
    assert states["algorithm/baseline"] != states["algorithm1/baseline"]
    assert weights(train.resume(part, steps=5000)) == weights(whole)


@pytest.mark.slow
def test_an_algorithm_whose_workers_fall_out_of_step_is_refused(here, quick_without_ppo, monkeypatch):
    monkeypatch.setenv("FIRST_PROCESS", str(os.getpid()))
    with pytest.raises(ValueError, match="set workers=1"):
        train.run("pinochle-2p", steps=1, settings=quick_without_ppo | {"workers": 2, "algorithm": "user_hooks:Uneven"})


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory, quick):
    return weights(train.run("pinochle-2p", out=tmp_path_factory.mktemp("run"), steps=STEPS, settings=quick | TWO))


@pytest.mark.slow
@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="no list of children")
@pytest.mark.parametrize(
    ("name", "whom", "status", "said"),
    [
        ("SIGINT", "first", 130, "Stopped and saved"),
        pytest.param("SIGTERM", "both", 143, "Stopped and saved", marks=pytest.mark.release),
        pytest.param("SIGKILL", "first", -9, "", marks=pytest.mark.release),
        ("SIGKILL", "worker", 1, "a worker has stopped (it ended with the status -9)"),
    ],
)
def test_however_a_run_is_stopped_no_worker_stays_and_it_resumes_exactly(
    here, quick, unbroken, name, whom, status, said
):
    flags = [f"--set={key}={value}" for key, value in (quick | TWO).items()]
    command = [sys.executable, "-m", "meldzoo.cli", "train", "pinochle-2p", "--out=run", f"--steps={STEPS}", *flags]
    (temporary := here / "temporary").mkdir()
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | {"TMPDIR": str(temporary)})
    while not ((here / "run/metrics.csv").exists() and len(read_metrics(here / "run")) > 1):
        assert process.poll() is None
        time.sleep(0.02)
    (worker,) = children(process.pid)
    for target in {"first": [process.pid], "worker": [worker], "both": [worker, process.pid]}[whom]:
        os.kill(target, getattr(signal, name))
    assert (said in process.communicate(timeout=120)[1], process.returncode) == (True, status)
    deadline = time.monotonic() + 30
    while is_running(worker):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not list(temporary.glob("meldzoo*"))
    assert weights(train.resume("run")) == unbroken
