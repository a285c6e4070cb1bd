"""A game needs nothing outside its own file but one row, which `conftest.py` adds. The conformance suite has it too."""

import io
import sys
from pathlib import Path

from meldzoo import arena, train
from meldzoo.cli import main


def test_it_is_small():
    assert len(Path(__file__).with_name("toy_game.py").read_text().splitlines()) <= 150


def test_it_trains_and_enters_the_arena(here):
    run = train.run(
        "toy-5p", steps=60_000, settings={"workers": 1} | {"deals": 256, "ppo.minibatches": 8, "evaluation.deals": 8}
    )
    result = arena.benchmark("toy-5p", [run, "heuristic", "search,base=random,budget=32"], 100, against="random")
    assert [pair.interval[0] > 0 for pair in result.pairs] == [True] * 3


def test_it_is_played_and_replayed_at_the_terminal(here, monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.StringIO("rules\n" + "1\n" * 4))
    assert main(["play", "toy-5p", "--against=heuristic"]) == 0
    assert "The deal is over" in capsys.readouterr().out
    assert main(["replay", "meldzoo-game.json"]) == 0
    assert capsys.readouterr().out.count(" play") == 20
