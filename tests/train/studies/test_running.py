import json
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import safetensors.torch
from filelock import FileLock

from meldzoo import arena, train
from meldzoo.cli import main
from meldzoo.train.reporting.metrics import read_metrics

STUDY = """
variant: pinochle-2p
steps: {steps}
deals: 32
seeds: {seeds}
vary: {{ppo.learning_rate: {rates}}}
ppo: {{minibatches: 2}}
evaluation: {{deals: 4}}
checkpoint_seconds: 0
"""

pytestmark = pytest.mark.slow


def write(here, seeds="[1, 2]", rates="[0.001, 0.01]", steps=2000):
    (here / "study.yaml").write_text(STUDY.format(seeds=seeds, rates=rates, steps=steps))


def test_a_study_sums_up_over_seeds_and_carries_on(here, capsys):
    write(here)
    first, second = train.study("study.yaml").settings
    direct = arena.benchmark("pinochle-2p", [second.runs[1], "heuristic"], 16, seed=2).pairs[0]
    assert second.by_seed[1] == direct.points_per_deal
    reach = 12.706 * abs(np.subtract(*second.by_seed)) / 2
    assert second.interval == pytest.approx(np.mean(second.by_seed) + np.array([-reach, reach]), rel=1e-3)
    assert (first.gain, second.gain) == (None, pytest.approx(second.points_per_deal - first.points_per_deal))
    assert (here / "study/curves.png").exists()

    kept = {path: path.stat().st_mtime_ns for path in here.glob("study/*/*")}
    write(here, rates="[0.001, 0.01, 1e30]")
    assert main(["study", "study.yaml", "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out) == json.loads((here / "study/summary.json").read_text())
    assert (len(json.loads(printed.out)["failures"]), "not finite" in printed.err) == (2, True)
    assert kept == {path: path.stat().st_mtime_ns for path in kept}

    write(here, steps=3000)
    with pytest.raises(ValueError, match="has steps=2000, and the study now has 3000"):
        train.study("study.yaml")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_study_that_is_stopped_leaves_no_trainer_and_ends_as_an_unbroken_one(here, number):
    write(here, "[1]", "[0.01]", steps=100_000)
    process = subprocess.Popen([sys.executable, "-m", "meldzoo.cli", "study", "study.yaml"])
    run = here / "study/ppo.learning_rate=0.01,seed=1"
    while not (run / "bot.safetensors").exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(number)
    assert process.wait(120) == (130 if number == signal.SIGINT else -9)
    with FileLock(run / ".lock", timeout=120):
        assert len(read_metrics(run)) == 1  # It did not train on to its end.
    train.study("study.yaml")
    ours, unbroken = (
        safetensors.torch.load_file(each / "bot.safetensors") for each in (run, train.run(run / "config.yaml"))
    )
    assert all(ours[key].equal(unbroken[key]) for key in ours)
