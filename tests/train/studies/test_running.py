import json
import shutil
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
evaluation: {{deals: 4, every: 500000}}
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


@pytest.mark.parametrize("name", [pytest.param("SIGINT", marks=pytest.mark.release), "SIGKILL"])
def test_a_study_that_is_stopped_leaves_no_trainer_and_ends_as_an_unbroken_one(here, name):
    number = getattr(signal, name)
    write(here, "[1]", "[0.01]", steps=100_000)
    process = subprocess.Popen([sys.executable, "-m", "meldzoo.cli", "study", "study.yaml"])
    run = here / "study/ppo.learning_rate=0.01,seed=1"
    while not (run / "bot.safetensors").exists() and process.poll() is None:
        time.sleep(0.05)
    time.sleep(1)
    process.send_signal(number)
    assert process.wait(120) == (130 if number == signal.SIGINT else -9)
    with FileLock(run / ".lock", timeout=120):
        assert read_metrics(run)[-1]["steps"] < 100_000  # It did not train on to its end.
    train.study("study.yaml")
    ours, unbroken = (
        safetensors.torch.load_file(each / "bot.safetensors") for each in (run, train.run(run / "config.yaml"))
    )
    assert all(ours[key].equal(unbroken[key]) for key in ours)


SMALL = {"variant": "pinochle-2p", "steps": 1, "deals": 8, "seeds": [1], "evaluation": {"deals": 2}}


@pytest.mark.parametrize("role", [{"evaluation": {"deals": 2, "against": ["other"]}}, {"start_from": "other"}], ids=str)
def test_a_study_does_not_go_on_with_another_bot_under_the_same_name(here, trained, role):
    shutil.copytree(trained, "other")
    train.study(SMALL | role, out="study")
    train.resume("other", steps=10_000)
    with pytest.raises(ValueError, match=r"other has changed since .*seed=1 began, so .*seed=2 would meet another"):
        train.study(SMALL | role | {"seeds": [1, 2]}, out="study")
    assert len(train.study(SMALL | role, out="study").settings[0].seeds) == 1


def test_a_study_that_has_trained_nothing_takes_its_corrected_file(here, capsys):
    with pytest.raises(ValueError, match=r"no run finished.*did you mean 'heuristic'"):
        train.study(SMALL | {"evaluation": {"deals": 2, "against": ["heurstic"]}}, out="study")
    assert "Traceback" not in capsys.readouterr().err
    with pytest.raises(ValueError, match=r"no run finished.*ZeroDivisionError"):
        train.study(SMALL | {"reward": "user_hooks:divided_by_zero"}, out="study")
    assert "in divided_by_zero" in capsys.readouterr().err
    assert train.study(SMALL, out="study").settings[0].seeds == [1]


def test_a_study_never_gives_changed_code_the_old_figures(here):
    code = "def reward(outcomes):\n    return outcomes.rewards\n"
    (here / "study_code.py").write_text(code)
    study = SMALL | {"reward": "study_code:reward"}
    first = train.study(study, out="study").settings
    (here / "study_code.py").write_text(f"{code}\ndef other(outcomes):\n    return 0\n")
    assert train.study(study, out="study").settings == first
    (here / "study_code.py").write_text(code.replace("return", "return -"))
    with pytest.raises(ValueError, match="study_code:reward has changed"):
        train.study(study, out="study")
    del sys.modules["study_code"]
