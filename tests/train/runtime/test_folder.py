"""What people do to a run's folder never stops the run without cause, and costs them nothing."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import safetensors.torch
import torch
from safetensors import safe_open

from meldzoo import agents, train
from meldzoo.cli import main
from meldzoo.common import files
from meldzoo.train.reporting.metrics import read_metrics

SAVED_AGAIN = {
    "semicolons": lambda text: re.sub(r"(?<!@0)\.", ",", text.replace(",", ";")).encode(),
    "thousands": lambda text: re.sub(r"(?<=,)(\d\d?)(\d{3}\.\d+)", r'"\1,\2"', text).encode() + b"\n",
    "an empty row": lambda text: (text + ",,,,\n").encode("utf-8-sig"),
    "notes": lambda text: text.replace("\n", ",très bien\n").encode("cp1252"),
    "tabs and a title": lambda text: ("My run\n\n" + text.replace(",", "\t")).encode("utf-16"),
}


@pytest.fixture
def run(trained, here):
    return Path(shutil.copytree(trained, "run"))


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if not path.name.startswith(".")}


@pytest.mark.parametrize("lost", [["checkpoint"], ["checkpoint", "bot"]])
def test_a_run_without_its_checkpoint_is_refused_and_left_as_it_is(run, lost):
    for name in lost:
        (run / f"{name}.safetensors").unlink()
    before = contents(run)
    with pytest.raises(ValueError, match="train anew" if "bot" in lost else "start_from=run"):
        train.resume(run, steps=20_000)
    assert contents(run) == before


def test_the_advice_for_such_a_run_works(run, capsys):
    (run / "checkpoint.safetensors").unlink()
    assert main(["train", "--resume=run"]) == 2
    assert main([*shlex.split(capsys.readouterr().err.partition("run: meldzoo")[2]), "--out=more", "--steps=1"]) == 0
    assert read_metrics(Path("more"))[0]["points_per_deal/random"] == read_metrics(run)[-1]["points_per_deal/random"]


def test_a_run_that_was_killed_before_its_first_checkpoint_begins_again(run, trained):
    for path in run.iterdir():
        if path.name != "config.yaml":
            path.unlink()
    assert read_metrics(train.resume(run))[-1]["losses/entropy"] == read_metrics(trained)[-1]["losses/entropy"]


def test_going_back_to_an_older_checkpoint_keeps_the_later_bot(run, trained):
    later = (train.resume(run, steps=12_000) / "bot.safetensors").read_bytes()
    shutil.copy(trained / "checkpoint.safetensors", run)
    with pytest.warns(UserWarning, match="from later than the checkpoint"):
        train.resume(run, steps=1)
    assert [path.read_bytes() for path in run.glob("bot-*.safetensors")] == [later]


@pytest.mark.parametrize("end", ["", "variant: pinoch", "algorithm: ppo\n", "deals: 3", "learning_rate: 0.0"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_config_that_is_cut_short_costs_nothing(run, end, newline):
    whole = (run / "config.yaml").read_text()
    (run / "config.yaml").write_text(whole[: whole.index(end)] + end, newline=newline)
    assert (train.resume(run) / "config.yaml").read_text() == whole


def test_the_checkpoint_is_all_that_resuming_needs(run, trained):
    for path in run.iterdir():
        if path.name != "checkpoint.safetensors":
            path.unlink()
    train.resume(run)
    for name in ("config.yaml", "metrics.csv", "bot.safetensors"):
        assert (run / name).read_bytes() == (trained / name).read_bytes()


def test_an_edit_of_the_config_is_followed_or_refused(run, capsys):
    whole = (run / "config.yaml").read_text()
    (run / "config.yaml").write_text(whole.replace("epsilon: 0.1", "epsilon: 0.3"))
    with pytest.raises(ValueError, match="epsilon has no effect"):
        train.resume(run)
    (run / "config.yaml").write_text(whole.replace("deals: 32", "deals: 16"))
    assert agents.load(train.resume(run)).trained_with["deals"] == 16
    assert "has changed deals" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("moment", "weight", "wrong"),
    [
        ("exp_avg", "position.bias", torch.zeros(1)),
        ("exp_avg", "position.bias", torch.zeros(128).half()),
        ("exp_avg", "position.bias", None),
        ("momentum", "position.weight", torch.zeros(1)),
    ],
    ids=["shape", "type", "missing", "muon"],
)
def test_a_checkpoint_whose_moments_do_not_fit_is_refused(run, moment, weight, wrong):
    path = run / "checkpoint.safetensors"
    with safe_open(path, "pt") as file:
        metadata = {"meldzoo": file.metadata()["meldzoo"]}
    tensors = safetensors.torch.load(path.read_bytes()) | {f"adam/{moment}.{weight}": wrong}
    path.write_bytes(
        safetensors.torch.save({name: each for name, each in tensors.items() if each is not None}, metadata)
    )
    with pytest.raises(ValueError, match=f"moments for {weight} do not fit"):
        train.resume(run, steps=20_000)


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_metrics_that_a_spreadsheet_has_saved_are_read_and_that_copy_is_kept(run, way):
    before, theirs = read_metrics(run), SAVED_AGAIN[way]((run / "metrics.csv").read_text())
    (run / "metrics.csv").write_bytes(theirs)
    assert read_metrics(run) == before
    with pytest.warns(UserWarning, match="kept as metrics-edited.csv"):
        after = read_metrics(train.resume(run, steps=12_000))
    assert (after[: len(before)], len(after) > len(before)) == (before, True)
    assert [path.read_bytes() for path in run.glob("metrics-*")] == [theirs]


def test_metrics_that_are_beyond_reading_do_not_stop_the_run(run):
    (run / "metrics.csv").write_bytes(b"PK\3\4\x81")
    with pytest.warns(UserWarning, match="kept as"):
        assert read_metrics(train.resume(run, steps=12_000))[-1]["steps"] >= 12_000


@pytest.mark.filterwarnings("error")
def test_a_resume_makes_no_copy_of_its_own_files_and_keeps_comments(run):
    (run / "config.yaml").write_text(text := "# Mine.\n" + (run / "config.yaml").read_text())
    assert (train.resume(run) / "config.yaml").read_text() == text
    assert not list(train.resume(run, steps=12_000).glob("metrics-*"))


def test_metrics_that_are_held_open_lose_no_row(run, monkeypatch):
    before, replace = read_metrics(run), Path.replace

    def locked(source, target):
        if target.name == "metrics.csv":
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", locked)
        patch.setattr(files, "PAUSES", ())
        with pytest.warns(UserWarning, match="Access is denied"):
            assert read_metrics(train.resume(run, steps=12_000)) == before
    held = read_metrics(train.resume(run))
    assert (held[: len(before)], held[-1]["steps"] >= 12_000) == (before, True)
    assert not list(run.glob("metrics-*"))


@pytest.mark.parametrize("name", ["bot.safetensors", "checkpoint.safetensors"])
def test_a_file_that_is_held_open_does_not_stop_training_and_is_saved_later(run, monkeypatch, name):
    refusals, replace = iter(range(1)), Path.replace

    def locked(source, target):
        if target.name == name and next(refusals, None) is not None:
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(files, "PAUSES", ())
    with pytest.warns(UserWarning, match=f"cannot replace .*{name}"):
        train.resume(run, steps=12_000)
    assert agents.load(run).metadata.training["steps"] >= 12_000


@pytest.mark.lowest
@pytest.mark.slow
def test_a_run_and_a_report_outlive_the_reader_of_their_output(run):
    reader, writer = os.pipe()
    os.close(reader)
    for command in ("train --resume run --steps 12000", "benchmark pinochle-2p random random --deals 2 --report out"):
        done = subprocess.run([sys.executable, "-m", "meldzoo.cli", *command.split()], stdout=writer, stderr=writer)
        assert done.returncode in (1, 141)
    os.close(writer)
    assert (read_metrics(run)[-1]["steps"] >= 12_000, len(contents(Path("out")))) == (True, 3)
