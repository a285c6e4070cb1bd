import csv
import functools
import itertools
import json
import os
import tempfile
import time

import numpy as np
import pytest

from meldzoo import agents, arena, envs
from meldzoo.arena.tournament import Tournament
from meldzoo.common.processes import pool


class First:
    def __init__(self, name="first"):
        self.name = name

    def act(self, batch):
        return batch.masks.argmax(axis=1)


def test_an_agent_is_exactly_level_with_itself_on_duplicate_deals(variant):
    pair = arena.benchmark(variant, ["heuristic", "heuristic"], 20).pairs[0]
    assert (pair.b, pair.within_noise) == ("heuristic (2)", True)
    assert (pair.points_per_deal, *pair.interval, pair.win_rate) == pytest.approx((0, 0, 0, 0.5))


@pytest.mark.parametrize("variant", ["pinochle-3p", "pinella-4p"])
def test_the_order_of_the_names_changes_nothing(variant):
    results = [
        arena.benchmark(variant, order, 20) for order in itertools.permutations(["random", "heuristic", First()])
    ]
    margins = [
        {
            key: sign * pair.points_per_deal
            for pair in result.pairs
            for key, sign in [((pair.a, pair.b), 1), ((pair.b, pair.a), -1)]
        }
        for result in results
    ]
    assert all(each == margins[0] for each in margins)
    for result in results:
        assert [each.agent for each in result.ratings] == [each.agent for each in results[0].ratings]
        assert [each.rating for each in result.ratings] == pytest.approx([each.rating for each in results[0].ratings])


def test_against_a_baseline_over_matches():
    result = arena.benchmark("pinella-2p", ["heuristic", First()], 10, against="random", match=True, target=500)
    assert [(pair.a, pair.b) for pair in result.pairs] == [("heuristic", "random"), ("first", "random")]
    assert (result.pairs[0].win_rate > 0.9, result.ratings[0].agent) == (True, "heuristic")


def test_a_difference_within_the_noise_says_how_many_deals_would_settle_it():
    pair = arena.benchmark("pinochle-2p", ["random", "random"], 50).pairs[0]
    assert pair.deals_to_settle > 50
    assert f"within the noise: about {pair.deals_to_settle:,} deals" in pair.verdict


class RaisesLate:
    def choose(self, game):
        if game.table(game.to_move)["deal"] == 2 and "AS" in game.hand(game.to_move):
            raise KeyError("oops")
        return game.legal_moves()[0]


class ErrsInABatch:
    def act(self, batch):
        return np.where(batch.masks[:, 0], batch.masks.argmin(axis=1), batch.masks.argmax(axis=1))


@pytest.mark.parametrize(("agent", "what"), [(RaisesLate, "raised KeyError"), (ErrsInABatch, "moved illegally")])
def test_a_failing_agent_is_named_with_its_game_and_the_other_pairs_are_kept(agent, what):
    with pytest.raises(agents.AgentFault, match=f"{agent.__name__} {what}") as fault:
        arena.benchmark("pinochle-2p", [agent(), "random", "heuristic"], 8, match=True)
    game = envs.replay(json.loads(json.dumps(fault.value.record)))
    assert "AS" in game.hand(game.to_move)
    assert game.table(0)["deal"] == (2 if agent is RaisesLate else 1)
    assert [(pair.a, pair.b) for pair in fault.value.result.pairs] == [("random", "heuristic")]


@pytest.mark.lowest
def test_a_report_keeps_names_as_text_and_lists_every_deal(tmp_path):
    result = arena.benchmark("pinella-2p", [First("<script>x</script>"), First('=1+1,"a"'), "random"], 5)
    page = arena.write_report(result, tmp_path / "new").read_text()
    assert ("<script" in page, "&lt;script&gt;x" in page, "http" in page) == (False, True, False)
    assert json.loads((tmp_path / "new/result.json").read_text())["pairs"][2]["a"] == '=1+1,"a"'
    rows = list(csv.DictReader((tmp_path / "new/deals.csv").read_text().splitlines()))
    assert (len(rows), rows[-1]["a"]) == (15, '\'=1+1,"a"')
    assert np.mean([float(row["points_per_deal"]) for row in rows[-5:]]) == pytest.approx(
        result.pairs[2].points_per_deal
    )


@pytest.mark.parametrize("failing", ["fsync", "replace"])
@pytest.mark.parametrize("calls", range(3))
def test_a_report_that_cannot_be_written_leaves_the_old_one_whole(tmp_path, monkeypatch, failing, calls):
    old, new = (arena.benchmark("pinochle-2p", ["random", "heuristic"], deals) for deals in (3, 4))
    arena.write_report(old, tmp_path)
    before, count, original = (
        {path: path.read_bytes() for path in tmp_path.iterdir()},
        itertools.count(),
        getattr(os, failing),
    )

    def once_full(*arguments):
        if next(count) == calls * (1 + (failing == "replace")):
            raise OSError(28, "No space left on device")
        return original(*arguments)

    monkeypatch.setattr(os, failing, once_full)
    with pytest.raises(OSError, match="No space left"):
        arena.write_report(new, tmp_path)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_report_of_matches_shows_matches_won(tmp_path):
    result = arena.benchmark("pinochle-2p", ["heuristic", "random"], 10, match=True)
    page = arena.write_report(result, tmp_path).read_text()
    assert ("Matches won by the row" in page, f"{result.pairs[0].win_rate:.1%}<small>" in page) == (True, True)


def test_a_benchmark_leaves_a_loaded_agents_stream_alone():
    used, fresh, batch = agents.load("random", 1), agents.load("random", 1), envs.make_batch("pinochle-2p", 64, seed=0)
    assert arena.benchmark("pinochle-2p", [used, used], 4) == arena.benchmark("pinochle-2p", ["random", "random"], 4)
    assert np.array_equal(used.act(batch), fresh.act(batch))


def test_matches_that_are_cut_off_go_to_the_side_ahead_and_are_counted(tmp_path):
    result = arena.benchmark("auction-pinochle-4p", ["heuristic", "random"], 20, match=True, max_deals=1, target=10**6)
    (pair,) = result.pairs
    assert (pair.unfinished, pair.win_rate > 0.75, pair.within_noise) == (40, True, False)
    assert "40 of their matches were cut off" in pair.verdict
    assert result.notes[0].startswith("40 of the 40 matches were cut off at max_deals=1")
    assert result.notes[0] in arena.write_report(result, tmp_path).read_text(encoding="utf-8")
    assert json.loads((tmp_path / "result.json").read_text())["pairs"][0]["unfinished"] == 40
    assert "Note: 40 of the 40 matches were cut off at max\\_deals=1" in result.as_markdown()
    assert "Note: 40 of the 40 matches were cut off at max\\_deals=1" in result.as_latex()
    whole = arena.benchmark("pinochle-2p", ["heuristic", "random"], 4, match=True)
    assert (whole.pairs[0].unfinished, whole.notes) == (0, [])


@pytest.mark.parametrize(
    "name", ["champion@0.2", "search,base=champion@0.2,budget=8,beliefs=false", "random+champion@0.2"]
)
def test_the_result_says_that_a_bot_was_trained_under_other_rules(name):
    with pytest.warns(UserWarning, match="trained under other rules"):
        result = arena.benchmark("pinochle-4p", [name, "random"], 2, must_beat="trump")
    assert result.as_json()["notes"] == ["champion@0.2 was trained under other rules: must_beat='never', not 'trump'."]


@pytest.mark.slow
def test_the_result_is_the_same_on_any_number_of_cores_and_no_file_is_needed(tmp_path, monkeypatch):
    calls, call, play = [], pool.Child.call, Tournament._play_here

    def counted(child, *arguments):
        calls.append(call(child, *arguments))
        return calls[-1]

    @functools.wraps(play)
    def play_once_helped(*arguments):
        while sum(each.done() and each.result() is not None for each in calls) < 1:
            time.sleep(0.05)
        assert not list(tmp_path.iterdir())  # So none is left behind, however the benchmark ends.
        return play(*arguments)

    names = ["search,base=heuristic,budget=8", "champion@0.1+random", "random"]
    alone = arena.benchmark("pinochle-4p", names, 40, workers=1)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(pool.Child, "call", counted)
    monkeypatch.setattr(Tournament, "_play_here", play_once_helped)
    assert arena.benchmark("pinochle-4p", names, 40, workers=3) == alone
