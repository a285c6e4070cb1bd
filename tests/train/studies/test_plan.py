import shutil

import pytest
import torch

from meldzoo import train
from meldzoo.train.config import resolving
from meldzoo.train.studies import running
from meldzoo.train.studies.consistency import carried_on, write_record
from meldzoo.train.studies.plan import read_plan

BASE = {"variant": "pinochle-2p", "steps": 1}


def test_every_combination_has_a_folder_of_its_own_for_each_seed(here):
    (here / "a.yaml").write_text(
        "variant: pinochle-2p\nseeds: [4, 5]\n"
        "vary:\n  ppo: {entropy: [0, 1e-2]}\n  start_from: [2024, ../A, ../a, null]\n",
        encoding="utf-16",
    )
    plan = read_plan(here / "a.yaml", here)
    assert [setting.label for setting in plan[::4]] == [
        "ppo.entropy=0, start_from=2024",
        "ppo.entropy=0.01, start_from=2024",
    ]
    runs = [run for setting in plan for run in setting.runs]
    assert (len({run.folder.name.lower() for run in runs}), {run.folder.parent for run in runs}) == (16, {here})
    assert (runs[-1].config.seed, runs[-1].config.ppo.entropy, runs[0].config.start_from) == (5, 0.01, "2024")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"seeds": [1, 1]}, "1 is given twice for seeds"),
        ({"seeds": 3}, "seeds should be a valid list"),
        ({"seed": 1, "seeds": [2]}, "both seed and seeds"),
        ({"vary": {"seed": [1]}}, "not under vary"),
        ({"vary": {"deals": 8}}, "list of one or more values for deals"),
        ({"vary": {"ppo.entropi": [1]}}, "did you mean 'ppo.entropy'"),
        ({"vary": {"ppo.entropy": [1, -1]}}, "ppo.entropy should be greater"),
        ({"vary": {name: list(range(1, 100)) for name in ("deals", "steps", "threads")}}, "may have 1,000"),
        ({"evaluation": {"against": []}}, "needs an agent"),
        ({"algorithm": "dmc", "vary": {"ppo.learning_rate": [0.1, 0.2]}}, "ppo.learning_rate has no effect"),
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(here, given, cause):
    with pytest.raises(ValueError, match=cause):
        train.study(BASE | given, out="out")
    assert not list(here.iterdir())


def test_a_setting_that_some_of_the_runs_read_is_not_idle(here):
    study = BASE | {"ppo": {"clip": 0.1}, "vary": {"algorithm": ["ppo", "dmc"], "dmc.epsilon": [0.1, 0.2]}}
    assert len(carried_on(read_plan(study, here), here)[0]) == 4


@pytest.mark.parametrize(
    ("device", "gpus", "planned", "jobs"), [("auto", 1, "cpu", 8), ("cuda", 1, "cuda", 1), ("cuda", 3, "cuda", 3)]
)
def test_a_study_does_not_crowd_a_gpu(here, device, gpus, planned, jobs, monkeypatch):
    monkeypatch.setattr(running, "cores", lambda: 8)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    (setting,) = read_plan(BASE | {"device": device}, here)
    assert ({run.config.device for run in setting.runs}, running._room_for(setting.runs)) == ({planned}, jobs)


def test_a_study_that_began_under_other_defaults_keeps_them_for_the_runs_still_to_come(here, monkeypatch):
    study = BASE | {"deals": 4, "seeds": [1], "evaluation": {"deals": 2}, "vary": {"ppo.clip": [0.1]}}
    (setting,), record = carried_on(read_plan(study, here), here)
    (run,) = setting.runs
    train.run("pinochle-2p", out=run.folder, seed=1, settings=setting.request.given | {"workers": 1, "device": "cpu"})
    write_record(record, here)
    presets = shutil.copytree(resolving.PRESETS, here / "presets")
    (presets / "pinochle-2p.yaml").write_text("ppo: {entropy: 0.5}")
    monkeypatch.setattr(resolving, "PRESETS", presets)

    plan, _ = carried_on(read_plan(study | {"seeds": [1, 2], "vary": {"ppo.clip": [0.1, 0.3]}}, here), here)
    assert [(each.config.ppo.clip, each.config.ppo.entropy) for each in plan] == [(0.1, 0.085), (0.3, 0.085)]
    with pytest.raises(ValueError, match=r"has ppo\.entropy=0\.085, and the study now has 0\.5"):
        carried_on(read_plan(study | {"ppo": {"entropy": 0.5}}, here), here)
