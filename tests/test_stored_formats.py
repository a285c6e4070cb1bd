"""What an earlier meldzoo stored still opens. Add a sample for each new format, and never remake an old one."""

import json
import shutil
from pathlib import Path

import pytest

from meldzoo import agents, arena, envs, train
from meldzoo.train.reporting.metrics import read_metrics

SAMPLES = Path(__file__).parent / "samples" / "format-1"


@pytest.mark.parametrize(("variant", "scores"), [("pinochle-2p", (272, 298)), ("pinella-2p", (170, 265))])
@pytest.mark.lowest
def test_a_record_replays_and_its_bot_still_makes_those_moves(variant, scores):
    """The bot played both seats, so this also fails if the shuffle, the observation or the appraisal drifts."""
    record, bot = json.loads((SAMPLES / f"{variant}.json").read_text()), agents.load(SAMPLES / f"{variant}.safetensors")
    assert envs.replay(record).scores == scores
    game = envs.replay(record | {"moves": []})
    for move in record["moves"]:
        assert bot.choose(game) == move
        game.play(move)


@pytest.mark.lowest
def test_a_run_resumes_from_its_config_and_checkpoint(tmp_path):
    run = shutil.copytree(SAMPLES / "run", tmp_path / "run")
    before = read_metrics(run)
    after = read_metrics(train.resume(run, steps=int(before[-1]["steps"]) + 1))
    assert after[:-1] == before
    assert after[-1]["points_per_deal/random"] > 100


def test_a_result_keeps_its_fields_and_its_decks():
    stored = json.loads((SAMPLES / "result.json").read_text())
    now = arena.benchmark("pinochle-2p", [SAMPLES / "pinochle-2p.safetensors", "heuristic"], 10).as_json()
    for name in ("pairs", "ratings"):
        assert stored[name][0].keys() <= now[name][0].keys()
    assert (now["rules"], now["pairs"][0]["points_per_deal"]) == (
        stored["rules"],
        stored["pairs"][0]["points_per_deal"],
    )
