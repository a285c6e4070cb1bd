import shutil

import numpy as np
import pytest
from strength import contracts

from meldzoo import agents, arena, envs
from meldzoo.agents.self_play import sample_positions


def test_level_5_and_a_temperature_of_0_are_the_bot_and_1_samples_its_policy():
    batch, champion = envs.make_batch("pinochle-2p", 64, seed=0), agents.load("champion")
    for name in ("champion,level=5", "champion,temperature=0"):
        assert np.array_equal(agents.load(name).act(batch), champion.act(batch))
    warm = [agents.load("champion,temperature=1", seed).evaluate(batch) for seed in (1, 1, 2)]
    assert warm[0].probabilities == pytest.approx(champion.evaluate(batch).probabilities)
    assert [np.array_equal(warm[0].actions, each.actions) for each in warm[1:]] == [True, False]


def test_a_lower_level_is_weaker_and_the_lowest_loses_to_the_heuristic():
    for stronger, weaker in [("heuristic", "champion,level=1"), ("champion,level=4", "champion,level=2")]:
        assert arena.benchmark("pinochle-2p", [stronger, weaker], 100, workers=1).pairs[0].interval[0] > 0


def test_the_lowest_level_of_0_3_errs_in_the_auction_only_on_a_close_call_and_never_by_a_jump():
    batch = sample_positions(agents.load("champion"), envs.make_batch("auction-pinochle-4p", 64, seed=0), 12, 1)
    legal, best, definition = batch.legal, agents.load("champion").evaluate(batch), batch.spec.definition
    is_mistake = agents.load("champion@0.3,level=1").evaluate(batch).probabilities > 0
    is_mistake &= legal.actions != best.actions[legal.rows]
    odds = best.probabilities / np.maximum.reduceat(best.probabilities, legal.starts)[legal.rows]
    assert odds[is_mistake & (legal.actions >= definition.first_of_contract)].min() > 0.3
    assert odds[is_mistake].min() < 0.01
    bids = np.flatnonzero(is_mistake & (legal.actions >= definition.first_bid))
    assert set(bids - legal.starts[legal.rows[bids]]) == {1}


def test_any_bot_takes_a_level_also_with_commas_in_its_path_and_as_a_partner(here, trained):
    shutil.copytree(trained, "a=1,seed=2")
    assert agents.load("a=1,seed=2,level=2").base.metadata.variant == "pinochle-2p"
    assert [each.name for each in agents.load("champion,level=2+heuristic").members] == [
        "champion,level=2",
        "heuristic",
    ]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("champion,level=6", "level should be less than or equal to 5"),
        ("champion,levle=1", "did you mean 'level'"),
        ("champion,temperature=-1", "temperature should be greater"),
        ("champion,level=1,temperature=1", "either a level or a temperature"),
        ("heuristic,level=1", "heuristic takes no settings"),
    ],
)
def test_a_bad_level_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(name)


@pytest.mark.parametrize("variant", ["auction-pinochle-4p", "double-deck-pinochle-4p"])
def test_the_lowest_level_makes_most_of_its_bids_where_cards_are_passed_and_that_of_0_3_stays_as_it_was(variant):
    now, then = (
        contracts(variant, f"{each},level=1", "champion", 300, pass_cards=3)[:, 1].mean()
        for each in ("champion", "champion@0.3")
    )
    assert now < 0.5 < then
