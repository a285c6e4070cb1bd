import signal

import pytest
from costly import every_variant

from meldzoo import agents, arena, train
from meldzoo.agents.search.determinized import Search
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics


@pytest.mark.parametrize(
    ("variant", "algorithm"),
    [
        ("pinochle-2p", "ppo"),
        *(pytest.param(*each, marks=pytest.mark.slow) for each in [("pinella-4p", "ppo"), ("pinochle-2p", "dmc")]),
    ],
)
@pytest.mark.lowest
def test_it_learns(variant, algorithm, tmp_path):
    settings = {"algorithm": algorithm, "deals": 128, "evaluation.deals": 100}
    rows = read_metrics(train.run(variant, out=tmp_path, steps=200_000, settings=settings))
    assert rows[-1]["interval/random/low"] > max(80, rows[0]["interval/random/high"])


@pytest.mark.slow
@pytest.mark.parametrize("variant", every_variant())
def test_every_preset_trains_against_a_mix_in_matches_from_its_champion(variant, quick, tmp_path):
    mix = {
        "opponents": {"self": 1, "pool": 1, "heuristic": 1},
        "pool.every": 1000,
        "rules": {"match": True, "target": 300},
    }
    run = train.run(variant, out=tmp_path, steps=2500, settings=quick | mix | {"start_from": "champion"})
    assert read_metrics(run)[0]["win_rate/random"] > 0.5
    assert arena.benchmark(variant, [run, "random"], 4, match=True, target=300).pairs[0].deals == 4


def test_an_exploiter_starts_from_the_bot_and_plays_only_it(trained, quick, tmp_path):
    result = train.exploit("pinochle-2p", trained, out=tmp_path, steps=1000, settings=quick, deals=10)
    assert (result.pairs[0].a, result.pairs[0].b) == (str(tmp_path), str(trained))
    assert read_metrics(tmp_path)[0][f"points_per_deal/{trained}"] == 0
    assert {name for name, weight in resolve(tmp_path / "config.yaml", {}).opponents.items() if weight} == {
        str(trained)
    }


def test_an_exploiter_also_searches_and_the_better_bound_is_reported(quick, here):
    result = train.exploit("pinochle-4p", "random", steps=1, settings=quick, deals=4, search_deals=4)
    assert (result.by_search.a, result.by_search.b, result.by_search.deals) == ("search", "random", 4)
    assert result.best_bound.interval[0] == max(result.pairs[0].interval[0], result.by_search.interval[0])
    assert result.as_json()["best_bound"]["a"] == result.best_bound.a
    with pytest.raises(ValueError, match="search_deals"):
        train.exploit("pinochle-4p", "random", search_deals=-1)


@pytest.mark.slow
def test_an_exploiter_saves_its_result_and_carries_on_after_an_interruption(quick, here, monkeypatch):
    def exploited(out):
        return train.exploit("pinochle-2p", "heuristic", out=out, steps=1, settings=quick, deals=4, search_deals=2)

    with monkeypatch.context() as patch:
        patch.setattr(Search, "act", lambda *_: signal.raise_signal(signal.SIGINT))
        with pytest.raises(KeyboardInterrupt, match="--out a"):
            exploited("a")
    result = exploited("a")
    assert (result.by_search.adjusted is not None, arena.load("a")) == (True, result)
    monkeypatch.delattr(Search, "_race")
    again = exploited("a")
    assert (again.pairs, again.by_search) == (result.pairs, result.by_search)
    with pytest.raises(ValueError, match="already holds a run"):
        train.exploit("pinochle-2p", "random", out="a", steps=1, settings=quick)


def test_a_run_takes_its_widths_from_its_first_bot_and_resumes_without_it(quick, here):
    first = train.run("pinochle-2p", out="first", steps=1, settings=quick | {"network.width": 24})
    second = train.run("pinochle-2p", out="second", steps=1, settings=quick | {"start_from": "first"})
    with pytest.raises(ValueError, match="network"):
        train.run("pinochle-2p", out="third", steps=1, settings=quick | {"start_from": "first", "network.width": 32})
    (first / "bot.safetensors").write_text("damaged")
    assert agents.load(train.resume(second, steps=4000)).metadata.network.width == 24
