"""Whole games that a separate program played under the same rules: the alarm for a changed rule."""

import gzip
import json
from pathlib import Path

import pytest

from meldzoo import envs

SAMPLES = Path(__file__).parents[1] / "samples"
CASES = [json.loads(line) for line in gzip.decompress((SAMPLES / "playthroughs.jsonl.gz").read_bytes()).splitlines()]


@pytest.mark.parametrize("case", CASES, ids=[case["variant"] for case in CASES])
def test_every_step_agrees(case):
    game = envs.new_game(case["variant"], decks=case["decks"], dealer=case["dealer"], **case["options"])
    for step in case["steps"]:
        assert (game.to_move, sorted(game.legal_moves())) == (step["seat"], step["legal"])
        game.play(step["move"])
        assert list(game.scores) == step["scores"]
    assert (game.over, game.winner) == (True, case["winner"])
