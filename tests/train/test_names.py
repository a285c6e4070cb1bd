"""A name stays a name, and means the same agent from any folder."""

import io
import json
import shutil
import sys
from pathlib import Path

import pytest
import safetensors.torch

from meldzoo import agents, train
from meldzoo.agents.bots.champion import champion_file
from meldzoo.cli import main
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics

ODD_NAMES = ["2024", "no", "1e5", "lr:3", "lr:x", "a,b", "lr=3,moves=2", "null", "a+b"]


@pytest.mark.parametrize("name", ODD_NAMES)
@pytest.mark.slow
def test_a_run_may_be_called_anything(name, trained, quick, here, monkeypatch):
    shutil.copytree(trained, name)
    quoted = f"'{name}'"
    search = agents.load(f'search,budget=8,base="{quoted}",depth=2')
    assert (search.base.name, search.settings.budget, search.settings.depth) == (name, 8, 2)
    assert train.exploit("pinochle-2p", Path(name), out="out", steps=1, settings=quick, deals=2).pairs[0].b == name
    assert f"points_per_deal/{name}" in read_metrics(Path("out"))[-1]
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    assert (main(["play", "pinochle-2p", f"--against={quoted}"]), main(["play", "--resume"])) == (0, 0)


def test_a_setting_that_names_an_agent_is_text(here):
    (here / "a.yaml").write_text("variant: pinochle-2p\nstart_from: 1e5\nevaluation: {against: [2024, no]}\n")
    config = resolve("a.yaml", {})
    assert (config.start_from, config.evaluation.against) == ("1e5", ["2024", "no"])


@pytest.mark.parametrize("name", ["old", "search,base=old,budget=8,moves=2,beliefs=false"])
@pytest.mark.slow
def test_a_run_meets_the_same_opponent_from_another_folder(name, trained, quick, here, monkeypatch):
    shutil.copytree(trained, "old")
    settings = quick | {"opponents": {name: 1}, "evaluation.against": ["old"], "ppo.anneal": False, "deals": 4}
    runs = [train.run("pinochle-2p", out=here / str(steps), steps=steps, settings=settings) for steps in (1, 500)]
    shutil.rmtree("old")
    (here / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    shutil.copy(champion_file("pinochle-2p"), "old")
    train.resume(runs[0], steps=500)
    one, other = (safetensors.torch.load_file(run / "bot.safetensors") for run in runs)
    assert all(one[key].equal(other[key]) for key in one)


def test_a_run_finds_its_users_module_from_another_folder(quick, here, monkeypatch):
    (here / "home_bots.py").write_text("class Bot:\n    def act(self, batch):\n        return batch.masks.argmax(1)\n")
    run = train.run("pinochle-2p", out=here / "run", steps=1, settings=quick | {"opponents.home_bots:Bot": 1})
    del sys.modules["home_bots"]
    monkeypatch.chdir(run)
    (run / "home_bots.py").write_text("raise RuntimeError('another module of that name')")
    train.resume(".", steps=3000)
    assert sys.modules.pop("home_bots").__file__ == str(here / "home_bots.py")


@pytest.mark.parametrize("moved", ["nothing", "the game", "both", "an older record"])
def test_a_saved_game_meets_the_same_opponent_from_another_folder(moved, trained, here, monkeypatch):
    def play(folder, command, moves):
        monkeypatch.chdir(here / folder)
        monkeypatch.setattr(sys, "stdin", io.StringIO("1\n" * moves))
        assert main(command.split()) == 0

    shutil.copytree(trained, "a/mybot")
    (here / "b").mkdir()
    shutil.copy(champion_file("pinochle-2p"), "b/mybot")
    play("a", "play pinochle-2p --against mybot --seed 1 --save whole.json", 99)
    play("a", "play pinochle-2p --against mybot --seed 1 --save part.json", 2)
    whole, part = json.loads((here / "a/whole.json").read_text()), here / "a/part.json"
    if moved == "the game":
        part = part.rename(here / "b/part.json")
    elif moved == "both":
        monkeypatch.chdir(here)  # Windows will not rename the current folder.
        part = (here / "a").rename(here / "c") / "part.json"
    elif moved == "an older record":
        part.write_text(
            json.dumps({key: value for key, value in json.loads(part.read_text()).items() if key != "bot_files"})
        )
    play("b", f"play --resume {part}", 99)
    assert json.loads(part.read_text())["moves"] == whole["moves"]
