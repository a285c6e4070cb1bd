"""Resuming runs no code that this user has not chosen to run."""

import sys
from pathlib import Path

import pytest
import yaml

from meldzoo import train
from meldzoo.cli import main

MODULE = "import pathlib\npathlib.Path('ran').touch()\ndef reward(outcomes):\n    return outcomes.rewards\n"


def test_a_run_that_someone_else_began_needs_trust_once(here, quick, monkeypatch, capsys):
    Path("their_code.py").write_text(MODULE)
    train.resume(train.run("pinochle-2p", out="run", steps=1, settings=quick | {"reward": "their_code:reward"}))
    del sys.modules["their_code"]
    Path("ran").unlink()
    monkeypatch.setattr("meldzoo.train.runtime.trust.user_data_path", lambda *_, **__: here / "another user")
    assert main(["train", "--resume=run"]) == 2
    assert "would run their_code:reward" in capsys.readouterr().err
    assert not Path("ran").exists()
    assert main(["train", "--resume=run", "--trust"]) == 0
    assert main(["train", "--resume=run"]) == 0
    del sys.modules["their_code"]


@pytest.mark.parametrize("has_checkpoint", [True, False])
@pytest.mark.parametrize(
    "edit",
    [
        {"algorithm": "their_code:Algorithm"},
        {"networks": ["their_code:Net"]},
        {"positions": {"source": "their_code:games"}},
        {"opponents": {"random+search,base=their_code:Bot": 1}},
        {"evaluation": {"against": ["program,command=python their_code.py"], "deals": 2}},
    ],
    ids=lambda edit: next(iter(edit)),
)
def test_so_does_one_whose_config_has_come_to_name_code(edit, has_checkpoint, trained, here):
    Path("their_code.py").write_text(MODULE)
    Path("run").mkdir()
    Path("run/config.yaml").write_text(yaml.dump(yaml.safe_load((trained / "config.yaml").read_text()) | edit))
    if has_checkpoint:
        Path("run/checkpoint.safetensors").write_bytes((trained / "checkpoint.safetensors").read_bytes())
    with pytest.raises(ValueError, match="give --trust"):
        train.resume("run")
    assert not Path("ran").exists()
