"""Faults that are counted, luck-adjusted margins, stopping early, comparisons, and games as data."""

import hashlib
import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from meldzoo import agents, arena, envs
from meldzoo.agents.bots.champion import champion_file
from meldzoo.arena import luck
from meldzoo.arena.statistics import mean_and_interval
from meldzoo.cli import main


class FailsWithAnAce:
    """Otherwise it is the heuristic."""

    def __init__(self):
        self.failures, self.heuristic = 0, agents.load("heuristic")

    def choose(self, game):
        if "play AS" in game.legal_moves():
            self.failures += 1
            return "dix" if self.failures % 2 else 1 / 0
        return self.heuristic.choose(game)


class ErrsWithAnAce:
    def __init__(self):
        self.failures, self.heuristic = 0, agents.load("heuristic")

    def act(self, batch):
        self.failures += batch.masks[:, 0].sum()
        return np.where(batch.masks[:, 0], 10**6, self.heuristic.act(batch))


@pytest.mark.parametrize("kind", [FailsWithAnAce, ErrsWithAnAce])
def test_faults_are_counted_and_the_stand_in_makes_just_those_moves(kind, tmp_path):
    agent, name = kind(), kind.__name__
    result = arena.benchmark("pinochle-2p", [agent, "heuristic"], 10, on_fault="heuristic")
    assert (result.pairs[0].interval, result.faults) == ((0, 0), {name: agent.failures})
    assert result.pairs[0].faults == agent.failures > 0
    assert f"heuristic made {agent.failures} of the" in result.notes[0]
    assert f"The first fault: the agent {name} moved illegally" in result.notes[0]
    assert f">{name}</th><td>{agent.failures}</td>" in arena.write_report(result, tmp_path).read_text(encoding="utf-8")


class Careless:
    """The heuristic, but for one decision in about fifteen."""

    def act(self, batch):
        errs = batch.observations.sum(axis=1, dtype=np.float64) * 7 % 1 < 0.07
        return np.where(errs, batch.legal.actions[batch.legal.starts], agents.load("heuristic").act(batch))


@pytest.mark.parametrize(
    "variant",
    [pytest.param("pinochle-2p", marks=pytest.mark.slow), pytest.param("pinella-3p", marks=pytest.mark.release)],
)
def test_the_adjusted_margin_is_unbiased_and_its_interval_covers(variant, monkeypatch):
    monkeypatch.setattr(luck, "SHUFFLES", 6)
    known = arena.benchmark(variant, [Careless(), "heuristic"], 12_000, seed=1).pairs[0]
    result = arena.benchmark(variant, [Careless(), "heuristic"], 2000, luck_adjusted=True)
    pair, error = result.pairs[0], lambda interval: (interval[1] - interval[0]) / 3.92
    assert known.interval[1] < -3 * error(pair.adjusted_interval)
    assert abs(pair.adjusted - known.points_per_deal) < 3 * np.hypot(
        error(known.interval), error(pair.adjusted_interval)
    )
    assert error(pair.adjusted_interval) < 0.8 * error(pair.interval)
    intervals = [mean_and_interval(part)[1] for part in result.duels[0].adjusted.reshape(40, -1)]
    assert sum(low <= known.points_per_deal <= high for low, high in intervals) >= 34


def test_the_adjustment_changes_no_plain_figure_and_says_where_it_has_none():
    names = ["random", "heuristic", "champion,level=1"]
    plain, adjusted = (arena.benchmark("pinochle-2p", names, 2, luck_adjusted=flag) for flag in (False, True))
    assert [pair.interval for pair in plain.pairs] == [pair.interval for pair in adjusted.pairs]
    assert [pair.adjusted and pair.adjusted < 0 for pair in adjusted.pairs] == [True, None, False]
    assert "random and champion,level=1 have no luck-adjusted margin" in adjusted.notes[0]
    for variant, options, why in [("pinochle-4p", {}, "no stock"), ("pinella-2p", {"match": True}, "single deals")]:
        result = arena.benchmark(variant, ["heuristic", "heuristic"], 2, luck_adjusted=True, **options)
        assert (result.pairs[0].adjusted, why in result.notes[0]) == (None, True)


def test_shuffling_the_stocks_changes_nothing_else(variant):
    batch = envs.make_batch(variant, 8, seed=0)
    shuffled, has_stock = batch.shuffle_stocks(1), batch.game(0).table(0)["stock"] > 0
    assert np.array_equal(shuffled.observations, batch.observations)
    assert [shuffled.game(0).hand(seat) for seat in range(2)] == [batch.game(0).hand(seat) for seat in range(2)]
    assert np.array_equal(shuffled.states(), batch.states()) != has_stock


def test_a_benchmark_stops_at_the_first_look_at_which_it_knows(here):
    names = ["heuristic", "random"]
    precise = arena.benchmark("pinochle-4p", names, 10**5, precision=5, out="out")
    (pair,) = precise.pairs
    assert (4 < pair.interval[1] - pair.points_per_deal <= 5, arena.load("out")) == (True, precise)
    assert arena.benchmark("pinochle-2p", names, 10**5, until_clear=True).pairs[0].deals == 32
    level = arena.benchmark("pinochle-4p", ["random", "random"], 300, until_clear=True)
    assert (level.pairs[0].deals, level.pairs[0].within_noise, "At the limit" in level.notes[0]) == (300, True, True)
    with pytest.raises(ValueError, match="precision should be greater than 0"):
        arena.benchmark("pinochle-4p", names, precision=0)


def test_differences_are_paired_by_deck_and_an_anchor_holds_the_ratings_still():
    result = arena.benchmark("pinochle-4p", ["champion", "champion"], 100, against="heuristic", anchor="heuristic")
    assert result.differences == [arena.Difference("champion", "champion (2)", 0, (0, 0))]
    wider = arena.benchmark("pinochle-4p", ["champion", "random"], 100, against="heuristic", anchor="heuristic")
    assert wider.ratings[0].rating == pytest.approx(result.ratings[0].rating)
    assert wider.differences[0].points_per_deal == pytest.approx(wider.pairs[0].lead - wider.pairs[1].lead)
    assert wider.as_json()["hashes"] == {
        "champion": hashlib.sha256(champion_file("pinochle-4p").read_bytes()).hexdigest()
    }
    with pytest.raises(ValueError, match="did you mean 'random'"):
        arena.benchmark("pinochle-4p", ["champion", "random"], anchor="randon")


def test_names_stay_text_in_markdown_and_latex():
    (agent := agents.load("random")).name = "[a|b]_\\x\n<i>&%$"
    result = arena.benchmark("pinochle-4p", [agent, "heuristic"], 4)
    assert r"| \[a\|b\]\_\\x \<i\>\&%\$ | heuristic | " in result.as_markdown()
    assert r"{[}a\textbar{}b]\_\textbackslash{}x \textless{}i\textgreater{}\&\%\$ & heuristic & " in result.as_latex()


@pytest.mark.parametrize(
    ("variant", "match"), [("pinochle-3p", False), ("pinella-2p", True), ("auction-pinochle-4p", False)]
)
def test_the_games_replay_to_the_margin_and_give_their_decisions(variant, match, here):
    result = arena.benchmark(variant, ["random", "heuristic"], 3, games="games.jsonl", match=match, max_deals=2)
    records, data, margins = (
        list(map(json.loads, Path("games.jsonl").read_text().splitlines())),
        arena.decisions("games.jsonl"),
        [],
    )
    for number, record in enumerate(records):
        game, own = envs.replay(record), data["games"] == number
        is_random = np.array(record["players"][: game.spec.sides]) == "random"
        margins.append(
            (np.mean(game.scores, where=is_random) - np.mean(game.scores, where=~is_random)) / game.table(0)["deal"]
        )
        assert data["actions"][own].tolist() == game.actions
    assert np.mean(margins) == pytest.approx(result.pairs[0].points_per_deal)
    batch = envs.batch_of([envs.replay(record | {"moves": record["moves"][:-1]})])
    assert np.array_equal(data["observations"][-1], batch.observations[0])
    assert data["returns"][-1] == batch.step(data["actions"][-1:])[0][0, data["seats"][-1]]
    assert data["masks"][np.arange(len(data["actions"])), data["actions"]].all()

    some = arena.decisions("games.jsonl", player="heuristic", forced=False, games=range(2, 4))
    assert (set(some["games"]), some["masks"].sum(axis=1).min() > 1) == ({2, 3}, True)
    assert {records[game]["players"][seat] for game, seat in zip(some["games"], some["seats"], strict=True)} == {
        "heuristic"
    }


def test_replay_and_review_open_a_file_of_games(here, capsys):
    assert main(["benchmark", "pinochle-4p", "random", "heuristic", "--deals=2", "--games=games.jsonl", "--latex"]) == 0
    assert capsys.readouterr().out.startswith(r"\begin{tabular}")
    Path("games.jsonl").write_text(Path("games.jsonl").read_text(), encoding="utf-16", newline="\r\n")
    assert main(["replay", "games.jsonl", "--game=4"]) == 0
    assert main(["review", "games.jsonl", "--by=search,base=heuristic,budget=8"]) == 0
    assert (main(["replay", "games.jsonl", "--game=5"]), "it has 4" in capsys.readouterr().err) == (2, True)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_games_that_are_written(here):
    def peak(deals):
        tracemalloc.start()
        arena.benchmark("auction-pinochle-3p", ["random", "random"], deals, games=f"{deals}.jsonl", workers=1)
        return tracemalloc.get_traced_memory()[1], tracemalloc.stop()

    peak(2)
    assert peak(3072)[0] - peak(1024)[0] < Path("1024.jsonl").stat().st_size * 1.5
