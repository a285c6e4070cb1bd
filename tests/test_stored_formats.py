"""What an earlier meldzoo stored still opens. Add a sample for each new format, and never remake an old one."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest

from meldzoo import agents, arena, cli, envs, train
from meldzoo.agents.champion import champion_file
from meldzoo.play.saved_game import open_saved_game
from meldzoo.play.seating import seated
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics

SAMPLES = Path(__file__).parent / "samples" / "format-1"
WITH_CHECKSUMS = SAMPLES.with_name("format-1-checksums")


@pytest.mark.parametrize(("variant", "scores"), [("pinochle-2p", (272, 298)), ("pinella-2p", (170, 265))])
@pytest.mark.lowest
def test_a_record_replays_and_its_bot_still_makes_those_moves(variant, scores):
    """The bot played both seats, so this also fails if the shuffle, the observation or the features drift."""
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


def test_a_run_with_checksums_and_a_kept_opponent_resumes(tmp_path):
    run = shutil.copytree(WITH_CHECKSUMS / "run", tmp_path / "run")
    assert agents.load(run).metadata.network.architecture == "card-v0"
    before = read_metrics(run)
    after = read_metrics(train.resume(run, steps=int(before[-1]["steps"]) + 1))
    assert (after[:-1], "points_per_deal/old" in after[-1]) == (before, True)


def test_a_saved_game_finds_its_bot_by_the_checksum():
    saved = open_saved_game(WITH_CHECKSUMS / "game.json")
    opponent = seated(saved, [], None, None, [])[1]
    assert (opponent.name, len(saved.game.record()["moves"]) > 3) == ("run", True)


def test_a_config_from_before_a_setting_keeps_the_way_that_it_was_trained():
    config = resolve(SAMPLES / "run/config.yaml", {})
    assert (config.workers, config.ppo.optimizer, config.ppo.prune) == (1, "adam", 0)
    assert (config.ppo.normalize_by_turn, config.matches.by_deal) == (False, False)
    assert (config.network.architecture, config.network.features_version) == ("card-v0", 0)


@pytest.mark.parametrize(
    ("name", "digest"), [("champion@0.1", "c0622ca437da65c6"), ("champion@0.2", "fe0a58e2d89c8e82")]
)
def test_the_released_champions_never_change(name, digest):
    files = champion_file("pinochle-2p", name).parent.iterdir()
    assert hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()[:16] == digest


def test_a_review_keeps_its_fields(capsys):
    stored = json.loads(SAMPLES.with_name("review.json").read_text())
    assert cli.main(["review", str(SAMPLES / "pinochle-2p.json"), "--by=search,base=heuristic,budget=8", "--json"]) == 0
    now = json.loads(capsys.readouterr().out)
    assert stored.keys() <= now.keys()
    for name in ("decisions", "kinds"):
        assert stored[name][0].keys() <= now[name][0].keys()


def test_a_study_is_carried_on_and_its_run_resumes_with_muons_moments(here):
    shutil.copytree(SAMPLES.with_name("study"), "study")
    (stored,), (now,) = (
        summary["settings"]
        for summary in [json.loads(Path("study/summary.json").read_text()), train.study("study/study.yaml").as_json()]
    )
    assert {name: now[name] for name in stored} == stored
    assert read_metrics(train.resume("study/seed=1", steps=1000))[-1]["steps"] >= 1000


def test_a_record_of_a_match_that_was_taken_up_replays():
    game = envs.replay(json.loads(SAMPLES.with_name("match-from-a-score.json").read_text()))
    assert (game.over, game.scores) == (True, (960, 1007))
