import shutil
from pathlib import Path

import pytest
import torch

from meldzoo import train
from meldzoo.train.config import resolve
from meldzoo.train.studies import running
from meldzoo.train.studies.plan import doubts_about, read_plan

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
    ],
)
def test_a_bad_study_is_refused_before_anything_is_written(here, given, cause):
    with pytest.raises(ValueError, match=cause):
        train.study(BASE | given, out="out")
    assert not list(here.iterdir())


def test_a_study_warns_of_a_varied_setting_without_effect_but_not_of_one_that_some_runs_use(here):
    swept = read_plan(BASE | {"algorithm": "dmc", "vary": {"ppo.learning_rate": [0.1, 0.2]}}, here)
    assert [doubt.split(",")[0] for doubt in doubts_about(swept)] == ["ppo.learning_rate has no effect"]
    assert doubts_about(read_plan(BASE | {"ppo": {"clip": 0.1}, "vary": {"algorithm": ["ppo", "dmc"]}}, here)) == []


@pytest.mark.parametrize(
    ("device", "gpus", "planned", "jobs"), [("auto", 1, "cpu", 8), ("cuda", 1, "cuda", 1), ("cuda", 3, "cuda", 3)]
)
def test_a_study_does_not_crowd_a_gpu(here, device, gpus, planned, jobs, monkeypatch):
    monkeypatch.setattr(running, "cores", lambda: 8)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    (setting,) = read_plan(BASE | {"device": device}, here)
    assert ({run.config.device for run in setting.runs}, running._room_for(setting.runs)) == ({planned}, jobs)


def test_a_study_that_began_with_the_defaults_of_0_2_keeps_them_for_the_runs_still_to_come(here):
    shutil.copytree(Path(__file__).parents[2] / "samples" / "release-0.2" / "bidding", here / "old" / "seed=1")
    study = {"variant": resolve(here / "old" / "seed=1" / "config.yaml", {}).variant, "steps": 1}
    (old,), (new,) = (read_plan(study, here / name) for name in ("old", "new"))
    found = [(each.runs[-1].config.ppo.thinning, each.runs[-1].config.network.lowest_bids) for each in (old, new)]
    assert found == [(0, None), (1, 8)]
    assert ("ppo.thinning=0.0, so all its runs keep that" in doubts_about([old])[0], doubts_about([new])) == (True, [])
