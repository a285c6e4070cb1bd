import pickle
from collections import Counter

import numpy as np
import pytest

from meldzoo import agents, envs

AUCTION = "auction-pinochle-4p"
MIX = {"pass_cards": [4, 4, 0, 3], "min_bid": [200, 300], "meld_values.run": [150, 250]}
# For each game, another value of every option that bears on a deal.
OTHER_VALUES = {
    "pinochle-4p": {"must_beat": "trump", "meld_table": "american", "partners_pool": True},
    "pinella-2p": {
        **{"forced_opening": False, "free_top_card": True, "single_wild": True, "no_meld_penalty": "double"},
        **{"hand_size": 15, "sesta_length": 7, "closing_bonus": 50, "close_needs": "sesta", "swap_pinelle": False},
    },
    AUCTION: {
        **{"min_bid": 200, "pass_cards": 3, "trump_needs_marriage": True, "must_beat": "trump", "counters": "fives"},
        **{"last_trick": 20, "meld_needs": "trick", "min_meld": 20, "min_tricks": 20, "run_extras": True},
    },
}


@pytest.mark.parametrize("more", [{}, {"last_trick": list(range(101)), "min_meld": [0, 10, 20]}], ids=["few", "many"])
def test_each_game_draws_each_option_by_itself(more):
    batch = envs.make_batch(AUCTION, 4000, seed=0, rule_mix=MIX | more, must_beat="trump")
    drawn = [batch.rule_mix.sets[place] for place in batch.rule_sets]
    shares = Counter((each.pass_cards, each.min_bid) for each in drawn)
    assert [shares[cards, bid] / 4000 for cards in (4, 0, 3) for bid in (200, 300)] == pytest.approx(
        [0.25, 0.25, 0.125, 0.125, 0.125, 0.125], abs=0.03
    )
    assert ({each.must_beat for each in drawn}, {each.values["run"] for each in drawn}) == ({"trump"}, {150, 250})
    assert (batch.options["pass_cards"], batch.options["min_bid"]) == (4, 200)


def test_a_game_of_a_mix_and_its_copies_play_as_under_its_own_rules_alone():
    batch, heuristic = envs.make_batch(AUCTION, 12, seed=0, rule_mix=MIX), agents.load("heuristic")
    alone = [envs.batch_of([batch.game(row)]) for row in range(12)]
    fresh = [envs.make_batch(AUCTION, 12, seed=0, **each.options).take([row]) for row, each in enumerate(alone)]
    assert len({str(each.options) for each in alone}) > 4
    for _ in range(80):
        actions = heuristic.act(batch)
        assert actions.tolist() == [heuristic.act(each)[0] for each in fresh]
        assert np.array_equal(
            batch.step(actions)[0], [each.step([a])[0][0] for each, a in zip(fresh, actions, strict=True)]
        )
    for twin in (batch.take(np.arange(12)), batch.copy(), batch.resample(0), pickle.loads(pickle.dumps(batch))):
        assert [twin.game(row).options for row in range(12)] == [each.options for each in alone]


def test_a_value_that_the_variant_forbids_is_refused_in_a_new_mix_and_never_drawn_in_a_stored_one():
    with pytest.raises(ValueError, match="in rule_mix, with three seats"):
        envs.make_batch("auction-pinochle-3p", 1, rule_mix=MIX)
    mix = envs.RuleMix("auction-pinochle-3p", MIX)
    assert ({each.pass_cards for each in mix.sets}, len(mix.sets)) == ({0}, 4)


@pytest.mark.parametrize(
    ("mix", "cause"),
    [
        ({"pass_card": [0]}, "did you mean 'pass_cards'"),
        ({"pass_cards": [0, 9]}, "in rule_mix, the option pass_cards should be less than or equal to 4"),
        ({"must_beat": ["never", "trmp"]}, "did you mean 'trump'"),
        ({"meld_values": {"rnu": [1]}}, "did you mean 'run'"),
        ({"pass_cards": 3}, "needs a list of 1 to 1,000 values for pass_cards, not 3"),
        ({"pass_cards": []}, "needs a list"),
        ({"match": [True, False]}, "cannot vary match"),
        ({"min_bid": [200]}, "min_bid is fixed under rules, and also varied"),
        ([4, 0], "is a mapping of lists"),
    ],
)
def test_a_bad_mix_is_refused_by_name(mix, cause):
    with pytest.raises(ValueError, match=cause):
        envs.make_batch(AUCTION, 1, rule_mix=mix, min_bid=300)


def test_rules_are_unmet_only_outside_the_mix():
    mix = envs.RuleMix(AUCTION, MIX | {"counters": ["tens", "fives"]})

    def unmet(**options):
        return mix.unmet(mix.variant.options(options))

    assert unmet(pass_cards=2, counters="fives", meld_values={"run": 160}) == []
    assert unmet(min_bid=350, counters="classic", meld_values={"dix": 20}) == [
        "min_bid=200 to 300, not 350",
        "counters='tens' or 'fives', not 'classic'",
        "meld_values.dix=10, not 20",
    ]


@pytest.mark.parametrize("variant", OTHER_VALUES)
def test_the_newest_features_show_every_option_and_begin_with_the_version_before(variant):
    spec = envs.spec(variant)
    usual = spec.options({})
    (table,) = (name for name, value in usual if isinstance(value, dict))
    changes = [{name: value} for name, value in OTHER_VALUES[variant].items()]
    changes += [{table: {key: points + 5}} for key, points in usual.values.items()]
    # The observation's unseen cards show the pack.
    assert {*OTHER_VALUES[variant], table, "match", "target", "max_deals"} == usual.model_dump().keys() - {"pack"}
    shown = set()
    for options in [{}, *changes]:
        batch = envs.make_batch(variant, 1, seed=0, **options)
        old, new = batch.features(spec.fixed_rules_features), batch.features()
        assert np.array_equal(new.positions[:, : len(old.position_names)], old.positions)
        assert np.array_equal(new.actions, old.actions)
        shown.add(new.positions[0, len(old.position_names) :].tobytes())
    assert len(shown) == 1 + len(changes)
