"""Training on a mix of rules."""

import warnings

import numpy as np
import pytest
import safetensors.torch
import torch
from torch import nn

from meldzoo import agents, envs, train
from meldzoo.agents.networks.building import new_model
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer

AUCTION, MIX = "auction-pinochle-4p", {"pass_cards": [4, 0, 3], "min_bid": [200, 250, 300]}


class SizedByTheNewest(agents.Network):
    def __init__(self, variant):
        super().__init__()
        features = envs.make_batch(variant, 1, seed=0).features()
        self.value, self.score = (nn.Linear(each.shape[1], 1) for each in features[:2])

    def forward(self, inputs):
        return agents.Output(self.score(inputs.action_features), self.value(inputs.positions))


class Spy:
    seen = set()  # noqa: RUF012

    def choose(self, game):
        self.seen.add(game.options["pass_cards"])
        return game.legal_moves()[0]


@pytest.mark.slow
def test_a_run_of_matches_resumes_exactly_has_a_curve_for_each_named_set_and_its_bot_warns_only_outside(here, quick):
    settings = quick | {"rule_mix": MIX, "rules.match": True, "ppo.anneal": False, "opponents.pool": 1, "pool.size": 1}
    settings |= {"evaluation.against": ["heuristic"], "evaluation.deals": 2}
    with warnings.catch_warnings():
        warnings.filterwarnings("error", ".*other rules")
        part, whole = (train.run(AUCTION, steps=steps, settings=settings) for steps in (1, 2000))
        agents.load(whole).choose(envs.new_game(AUCTION, pass_cards=1, min_bid=220))
    ours, theirs = (
        safetensors.torch.load_file(run / "bot.safetensors") for run in (train.resume(part, steps=2000), whole)
    )
    assert all(ours[name].equal(theirs[name]) for name in ours)
    assert {tag for tag in read_metrics(whole)[-1] if tag.startswith("rules/")} == {
        "rules/no-passing",
        "rules/pass-three",
    }
    with pytest.warns(UserWarning, match="other rules: min_bid=200 to 300, not 350$"):
        agents.load(whole).choose(envs.new_game(AUCTION, min_bid=350))


def test_match_equity_follows_each_games_own_rules():
    mix = envs.RuleMix("pinochle-4p", {"meld_values.marriage": [20, 400], "target": [1000, 4000]}, match=True)
    equity = agents.MatchEquity.under(mix, np.arange(4))
    alone = [
        agents.MatchEquity("pinochle-4p", **options.model_dump()).chances([[500, 300]])[0, 0] for options in mix.sets
    ]
    assert equity.chances([[500, 300]] * 4)[:, 0] == pytest.approx(alone, abs=0.03)
    assert np.ptp(alone) > 0.15


def test_a_users_network_reads_the_options_and_a_users_opponent_is_told_each_games_own(quick, monkeypatch):
    monkeypatch.setattr("__main__.Spy", Spy, raising=False)
    monkeypatch.setattr("__main__.Sized", SizedByTheNewest, raising=False)
    more = {
        "rule_mix": MIX,
        "network.class": "__main__:Sized",
        "opponents": {"self": 0, "__main__:Spy": 1},
        "deals": 16,
    }
    trainer = Trainer(resolve(AUCTION, quick | more), Ranks())
    trainer.update()
    assert (Spy.seen, trainer.config.network.features_version) == ({4, 0, 3}, 1)


@pytest.mark.parametrize(("variant", "version"), [("pinochle-2p", 1), (AUCTION, 0)])
def test_a_class_that_is_sized_by_the_newest_features_still_fits_what_it_stored_at_0_2(variant, version):
    stored = NetworkConfig.model_validate({"architecture": "user-v0", "class": "my:Net", "features_version": version})
    network = new_model(envs.spec(variant), stored, SizedByTheNewest).network
    batch = envs.make_batch(variant, 1, seed=0)
    assert (
        network.value.in_features == len(batch.features(version).position_names) < len(batch.features().position_names)
    )


@pytest.mark.parametrize(
    ("variant", "mix"),
    [(AUCTION, MIX), ("pinella-2p", {"hand_size": [13, 15]}), ("pinochle-3p", {"must_beat": ["never", "trump"]})],
)
def test_a_mix_that_starts_from_a_champion_of_0_2_begins_by_playing_as_it_does(variant, mix, here, quick):
    settings = quick | {"rule_mix": mix, "start_from": "champion@0.2", "evaluation.against": []}
    bot = agents.load(train.run(variant, steps=1, settings=settings, callbacks=[lambda *_: True]))
    batch = envs.make_batch(variant, 16, seed=0)
    assert bot.metadata.network.features_version == batch.spec.features_version
    torch.testing.assert_close(bot.scores(batch), agents.load("champion@0.2").scores(batch), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(
    ("variant", "settings", "cause"),
    [
        ("auction-pinochle-3p", {}, "in rule_mix, with three seats"),
        (AUCTION, {"rule_mix.min_tricks": [0, 260]}, "hold only 250 points"),
        (AUCTION, {"network.features_version": 0}, "not shown the options"),
        (AUCTION, {"network.features": False}, "not shown the options"),
        (AUCTION, {"network.class": "user_networks:Tied"}, "not shown the options"),
        (AUCTION, {"network.class": "user_networks:Privileged"}, "not shown the options"),
    ],
)
def test_a_mix_that_cannot_take_effect_is_refused(variant, settings, cause, here, quick):
    with pytest.raises(ValueError, match=cause):
        train.run(variant, steps=1, settings=quick | {"rule_mix": MIX} | settings)
    assert not list(here.iterdir())


def test_an_opponent_that_has_not_met_the_mix_is_warned_of(here, quick):
    settings = {"rule_mix": MIX, "evaluation.against": [], "opponents": {"champion@0.2": 1}}
    with pytest.warns(UserWarning, match="champion@0.2 was trained under other rules"):
        train.run(AUCTION, steps=1, settings=quick | settings)


@pytest.mark.slow
def test_a_study_varies_the_mix_with_two_workers(here):
    study = {"variant": AUCTION, "steps": 1, "deals": 8, "workers": 2, "seeds": [1], "evaluation": {"deals": 2}}
    found = train.study(study | {"vary": {"rule_mix.pass_cards": [[0, 3], [4]]}}, out="study")
    assert [agents.load(each.runs[0]).metadata.rule_mix["pass_cards"] for each in found.settings] == [[0, 3], [4]]
