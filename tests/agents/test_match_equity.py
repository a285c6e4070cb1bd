import numpy as np
import pytest

from meldzoo import agents, envs
from meldzoo.agents.match_equity import SAMPLE_DEALS
from meldzoo.agents.self_play import final_scores, single_deals
from meldzoo.arena.playing import play_games


@pytest.mark.parametrize(
    ("variant", "scores"),
    [
        ("pinochle-2p", [300, 150]),
        ("pinochle-2p", [600, 750]),
        ("pinochle-3p", [500, 700, 600]),
        ("pinella-2p", [1200, 1000]),
    ],
)
def test_the_chances_are_near_those_of_real_matches(variant, scores):
    batch = envs.make_batch(variant, 600, seed=0, match=True, scores=scores)
    won = play_games(batch, [agents.load("heuristic")]).outcomes.won
    assert agents.MatchEquity(variant).chances([scores])[0] == pytest.approx(won.mean(axis=0), abs=0.07)


def test_a_lead_counts_for_more_near_the_target_and_level_scores_for_nothing():
    early, late, level = agents.MatchEquity("pinochle-2p").equities([[100, 0], [900, 800], [500, 500]])
    assert 0 < early[0] < late[0] < 1
    assert (late[1], *level) == pytest.approx((-late[0], 0, 0))


def test_the_slope_is_that_of_the_equity_and_never_vanishes():
    equity = agents.MatchEquity("pinochle-3p")
    before, after = equity.equities([[400, 500, 450], [401, 500, 450]])[:, 0]
    assert equity.slopes([[400, 500, 450]])[0, 0] == pytest.approx(100 * (after - before), rel=0.01)
    assert equity.slopes([[999, -5000, 0]]).min() > 0.01


@pytest.mark.parametrize("target", [1, 1000, 10**9])
def test_sampled_scores_reach_from_the_start_of_a_match_to_just_short_of_its_end(target):
    scores = agents.MatchEquity("pinochle-2p", target=target).sample_scores(2000, np.random.default_rng(0))
    assert scores.min() <= 0.01 * target
    assert 0.95 * (target - 1) <= scores.max() < target


def test_a_champion_expects_the_equity_of_a_match_and_the_margin_of_a_deal():
    champion, batch = (
        agents.load("champion"),
        envs.make_batch("pinella-2p", 400, seed=0, match=True, scores=[1200, 900]),
    )
    values, chances = champion.evaluate(batch).values, agents.MatchEquity("pinella-2p").equities([[1200, 900]])[0]
    assert [values[batch.seats == seat].mean() for seat in (0, 1)] == pytest.approx(chances, abs=0.12)
    assert champion.evaluate(batch.copy(match=False)).values[batch.seats == 0].mean() == pytest.approx(3, abs=0.6)


def test_it_is_fitted_to_todays_heuristic():
    spec, rules = envs.spec("pinella-2p"), envs.spec("pinella-2p").named_rules["pinellone"]
    scores = final_scores(agents.load("heuristic"), single_deals(spec, spec.options(rules), SAMPLE_DEALS))
    assert agents.MatchEquity("pinella-2p", **rules)._mean == pytest.approx(scores.mean())
