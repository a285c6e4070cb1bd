"""What an earlier meldzoo stored still opens. Add a sample for each new format, and never remake an old one."""

import hashlib
import json
import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from fingerprints import champion_moves

from meldzoo import agents, arena, cli, envs, train
from meldzoo.agents.bots.champion import FOLDER, champion_file
from meldzoo.common.yaml_files import flattened, read_mapping
from meldzoo.play.saved_game import open_saved_game
from meldzoo.play.seating import seated
from meldzoo.train.config import Request
from meldzoo.train.effects import check_effects
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.folder import stored_config

SAMPLES = Path(__file__).parent / "samples" / "format-1"
WITH_CHECKSUMS = SAMPLES.with_name("format-1-checksums")
RELEASE_0_2 = SAMPLES.with_name("release-0.2")
CHAMPIONS = json.loads(SAMPLES.with_name("champions.json").read_text())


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
        stored["rules"] | {"pack": None, "hand_size": 12},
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
    config = stored_config(SAMPLES / "run")
    assert (config.workers, config.ppo.optimizer, config.ppo.prune) == (1, "adam", 0)
    assert (config.ppo.normalize_by_turn, config.matches.by_deal) == (False, False)
    assert (config.network.architecture, config.network.features_version) == ("card-v0", 0)


@pytest.mark.parametrize(
    ("release", "digest"),
    [
        ("0.1", "c0622ca437da65c6"),
        ("0.2", "fe0a58e2d89c8e82"),
        ("0.3", "785f5ed20005ffbc"),
        ("0.4", "64b228ed4dfcbd9d"),
    ],
)
def test_the_released_champions_never_change(release, digest):
    files = (FOLDER / release).iterdir()
    assert hashlib.sha256(b"".join(map(Path.read_bytes, sorted(files)))).hexdigest()[:16] == digest


@pytest.mark.parametrize(("variant", "name"), [(variant, name) for variant in CHAMPIONS for name in CHAMPIONS[variant]])
def test_a_released_champion_plays_as_it_did(variant, name):
    released, now = CHAMPIONS[variant][name], champion_moves(variant, name)
    assert [pair for pair in zip(released["moves"], now["moves"], strict=True) if len({*pair} - {None}) > 1] == []
    assert now["confidence"] == pytest.approx(released["confidence"], abs=1e-4)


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
    assert {name: now[name] for name in stored} == stored | {"runs": [str(Path(run)) for run in stored["runs"]]}
    assert read_metrics(train.resume("study/seed=1", steps=1000))[-1]["steps"] >= 1000


def test_a_record_of_a_match_that_was_taken_up_replays():
    game = envs.replay(json.loads(SAMPLES.with_name("match-from-a-score.json").read_text()))
    assert (game.over, game.scores) == (True, (960, 1007))


@pytest.fixture
def release_0_2(here):
    shutil.copytree(RELEASE_0_2, here, dirs_exist_ok=True)


@pytest.mark.filterwarnings("ignore:.*trained under other rules")
@pytest.mark.parametrize(("name", "scores"), [("bidding", (70, 450)), ("pinellone", (230, 840))])
def test_a_record_of_0_2_under_house_rules_replays_and_its_bot_still_makes_seat_0s_moves(release_0_2, name, scores):
    record, bot = json.loads(Path(f"{name}.json").read_text()), agents.load(name)
    game = envs.replay(record | {"moves": []})
    for move in record["moves"]:
        if game.to_move == 0:
            assert (chances := bot.weigh(game))[move] == pytest.approx(max(chances.values()), rel=1e-6)
        game.play(move)
    assert game.scores == scores


@pytest.mark.parametrize("name", ["bidding", "pinellone"])
def test_a_run_of_0_2_resumes_with_the_settings_that_it_had(release_0_2, name):
    before, settings = read_metrics(Path(name)), read_mapping(Path(name, "config.yaml"))
    after = read_metrics(train.resume(name, steps=(steps := int(before[-1]["steps"]) + 1)))
    assert (after[:-1], after[-1]["steps"] >= steps) == (before, True)
    pinned = yaml.safe_load(re.sub("heuristic|champion(?!@)", r"\g<0>@0.2", yaml.dump(settings)))
    kept = dict(flattened(pinned | {"steps": steps, "format": 2}))
    assert kept.items() <= dict(flattened(agents.load(name).trained_with)).items()
    assert after[-1].keys() >= before[0].keys()


def test_a_saved_game_of_0_2_finds_its_bot(release_0_2):
    saved = open_saved_game(Path("saved-game.json"))
    assert (seated(saved, [], None, None, [])[1].name, len(saved.game.record()["moves"])) == ("pinellone", 7)


@pytest.mark.filterwarnings("ignore:.*trained under other rules")
@pytest.mark.slow
def test_a_study_of_0_2_whose_file_names_its_format_is_finished_as_it_was_begun(release_0_2):
    (stored,) = json.loads(Path("study/summary.json").read_text())["settings"]
    (now,) = train.study("study/study.yaml").settings
    # The second seed is benchmarked anew, against a bot so small that a processor's rounding can decide its moves.
    assert (now.seeds, now.by_seed[0], now.steps) == (stored["seeds"], stored["by_seed"][0], stored["steps"])
    assert json.loads(Path("study/seed=2/result.json").read_text())["pairs"][0]["points_per_deal"] == now.by_seed[1]


def test_a_result_and_a_review_of_0_2_keep_their_fields(release_0_2, capsys):
    stored = json.loads(Path("result.json").read_text())
    rules = {"pass_cards": 3, "match": True}
    (heuristic := agents.load("heuristic@0.2")).name = "heuristic"
    now = arena.benchmark(stored["variant"], ["bidding", heuristic], 4, cross_play=True, against="random", **rules)
    now = json.loads(json.dumps(now.as_json()))
    assert (stored.keys() <= now.keys(), stored["partnerships"]) == (True, now["partnerships"])
    assert [
        (pair.keys() <= ours.keys(), pair["points_per_deal"])
        for pair, ours in zip(stored["pairs"], now["pairs"], strict=True)
    ] == [(True, pair["points_per_deal"]) for pair in now["pairs"]]
    assert cli.main(["review", "bidding.json", "--seat=1", "--by=search,base=heuristic,budget=8", "--json"]) == 0
    stored, now = json.loads(Path("review.json").read_text()), json.loads(capsys.readouterr().out)
    assert (stored.keys() <= now.keys(), stored["decisions"][0].keys() <= now["decisions"][0].keys()) == (True, True)


@pytest.mark.parametrize("path", sorted(SAMPLES.parent.glob("**/config.yaml")), ids=lambda path: path.parent.name)
def test_every_stored_config_can_be_given_to_a_new_run(path):
    config = (request := Request.read(path, {})).config()
    if path.parts[-3:-1] in [("release-0.3", "run"), ("study", "ppo.entropy=0.01,seed=1")]:
        assert config.opponents["heuristic@0.3"] == 1
    check_effects([(request, config)])
    assert config.ppo.entropy == read_mapping(path)["ppo"]["entropy"]


@pytest.fixture
def release_0_3(here):
    shutil.copytree(SAMPLES.with_name("release-0.3"), here, dirs_exist_ok=True)
    yield
    for module in ("clumsy", "remembering"):
        sys.modules.pop(module, None)


@pytest.mark.parametrize("name", ["run", "own-algorithm", "own-network"])
def test_a_run_of_0_3_resumes_with_its_curves_and_its_code_needs_trust(release_0_3, name):
    before = read_metrics(Path(name))
    steps = int(before[-1]["steps"]) + 1
    shutil.rmtree("a+b,c=1")
    if name != "run":
        with pytest.raises(ValueError, match="--trust"):
            train.resume(name, steps=steps)
    after = read_metrics(train.resume(name, steps=steps, trust=name != "run"))
    assert after[:-1] == before
    assert {tag.partition("/")[0] for tag in after[-1].keys() ^ before[-1].keys()} == {"greedy", "sampled"}
    assert not list(Path(name).glob("metrics-*"))


def test_a_run_of_0_3_keeps_its_opponents_and_its_pools_step(release_0_3):
    config = stored_config(Path("run"))
    assert config.opponents == {"self": 1, "heuristic@0.3": 1, "pool": 1}
    assert config.pool.every == 10**6


def test_a_bot_of_0_3_keeps_its_64_rows_of_history(release_0_3):
    assert agents.load("own-network", network="remembering:Net").model.history == 64


def test_a_study_of_0_3_is_finished_as_it_was_begun_and_says_so(release_0_3):
    (stored,) = json.loads(Path("study/summary.json").read_text())["settings"]
    for _ in range(2):  # The second time, it has a record.
        study = train.study("study/study.yaml")
        (now,) = study.settings
        assert (now.seeds, now.against, now.by_seed[0]) == (stored["seeds"], stored["against"], stored["by_seed"][0])
        assert "opponents={'self': 1.0, 'heuristic@0.3': 1.0}" in study.notes[0]
    first, second = (stored_config(Path(run)) for run in now.runs)
    assert second == first.model_copy(update={"seed": 2})


def test_a_study_of_0_3_is_refused_if_its_file_has_changed(release_0_3):
    Path("study/study.yaml").write_text(Path("study/study.yaml").read_text().replace("deals: 4", "deals: 8"))
    with pytest.raises(ValueError, match="has deals=4, and the study now has 8"):
        train.study("study/study.yaml")


def test_a_journal_of_0_3_is_carried_on_with_its_games_but_not_by_another_agent(release_0_3):
    games, stored = Path("games.jsonl").read_bytes(), arena.load("journal")
    asked = {"against": "heuristic", "on_fault": "random", "out": "journal", "games": "games.jsonl"}
    shutil.move("run", "aside")
    shutil.copy(champion_file("pinochle-2p"), "run")
    with pytest.raises(ValueError, match="the agent run has changed"):
        arena.benchmark("pinochle-2p", ["run", "clumsy:Bot"], 3, **asked)
    Path("run").unlink()
    shutil.move("aside", "run")
    for deals in (3, 4):
        result = arena.benchmark("pinochle-2p", ["run", "clumsy:Bot"], deals, **asked)
    assert [duel.margins[:2].mean() for duel in result.duels] == [pair.points_per_deal for pair in stored.pairs]
    assert Path("games.jsonl").read_bytes().startswith(games)
    assert len(set(arena.decisions("games.jsonl")["games"])) == 16


def test_a_saved_game_of_0_3_finds_a_bot_whose_path_now_needs_quotes(release_0_3):
    for _ in range(2):
        saved = open_saved_game(Path("saved-game.json"))
        assert seated(saved, [], None, None, [])[1].name == "a+b,c=1"
        saved.save(saved.game.record())


def test_a_record_of_0_3_replays_under_rules_that_a_new_game_refuses(release_0_3):
    assert envs.replay(json.loads(Path("unreachable-tricks.json").read_text())).scores == (20, -250)


@pytest.fixture
def release_0_4(here):
    shutil.copytree(SAMPLES.with_name("release-0.4"), here, dirs_exist_ok=True)


@pytest.mark.parametrize(("name", "is_mixture"), [("nfsp", False), ("psro", True)])
def test_a_bot_of_0_4_plays_as_it_did_and_its_run_resumes_with_its_buffers_and_companions(
    release_0_4, name, is_mixture
):
    before, tiny = read_metrics(Path(name)), envs.spec("pinochle-2p").named_rules["tiny"]
    stored = before[-1]["exploitability/greedy" if is_mixture else "exploitability/sampled"]
    assert (len(agents.load(name).mixture()) > 1) == is_mixture
    assert arena.exploitability("pinochle-2p", name, **tiny) == pytest.approx(stored, rel=0.02)
    assert read_metrics(train.resume(name, steps=int(before[-1]["steps"]) + 1))[:-1] == before


def test_a_study_and_a_journal_of_0_4_are_carried_on(release_0_4):
    (stored,) = json.loads(Path("study/summary.json").read_text())["settings"]
    (now,) = train.study("study/study.yaml").settings
    assert (now.seeds, now.by_seed[0]) == (stored["seeds"], stored["by_seed"][0])
    (pair,) = arena.load("journal").pairs
    (duel,) = arena.benchmark("double-deck-pinochle-4p", [pair.a, pair.b], 3, out="journal", workers=1).duels
    assert (len(duel.margins), duel.margins[:2].mean()) == (3, pair.points_per_deal)


def test_a_saved_game_of_0_4_seats_the_club_champion_and_a_suite_keeps_its_fields(release_0_4):
    saved = open_saved_game(Path("saved-game.json"))
    assert seated(saved, [], None, None, [])[1].bidding == "club"
    stored, now = json.loads(Path("suite.json").read_text()), train.suite().as_json()
    assert stored.keys() <= now.keys()
    for name in ("rows", "improvements"):
        assert stored[name][0].keys() <= now[name][0].keys()


def test_a_journal_of_0_3_carries_on_with_the_level_that_bid_in_it(here):
    """The sample has the first 4 decks. Release 0.3 itself carried it on to the margins below."""
    shutil.copytree(SAMPLES.with_name("release-0.3") / "journal-of-a-level", "journal")
    for deals in (8, 12):
        result = arena.benchmark("auction-pinochle-4p", ["champion,level=1", "heuristic"], deals, out="journal")
    assert result.duels[0].margins.tolist() == [-500, -115, -435, 275, 25, -40, -490, -10, -390, -300, 55, 15]
    assert "champion,level=1 plays as in release 0.3, under which its decks were begun." in result.notes
