"""Callbacks, snapshots, and a user's algorithm, reward and positions."""

import json
import re
import sys
import warnings

import pytest
import safetensors.torch
import user_hooks
from user_networks import Counting, CountingCritic, Remembering, Unchanged

from meldzoo import agents, envs, train
from meldzoo.agents.networks.model import Model
from meldzoo.agents.networks.storage import digest_of
from meldzoo.train.reporting.metrics import read_metrics

VARIANT = "pinochle-2p"


def weights(path):
    return {key: tensor.tolist() for key, tensor in safetensors.torch.load_file(path).items()}


def test_a_callback_gets_each_row_and_can_stop_a_run_that_then_resumes(here, quick):
    calls, bot = [], "a/bot.safetensors"

    def report(steps, figures):
        calls.append({"steps": steps, **figures})
        assert agents.load(bot).metadata.training["steps"] == steps
        return figures["minutes"] > 0

    run = train.run(VARIANT, out="a", steps=7000, settings=quick, callbacks=[lambda *_: "no truth", report])
    assert [pytest.approx(row, rel=1e-4) for row in calls] == read_metrics(run)
    assert 3000 <= calls[-1]["steps"] < 6000
    with pytest.raises(ZeroDivisionError):
        train.resume(run, callbacks=[lambda *_: 1 / 0])
    train.resume(run)
    assert weights(bot) == weights(train.run(VARIANT, steps=7000, settings=quick) / "bot.safetensors")
    with pytest.raises(ValueError, match="a list of functions"):
        train.run(VARIANT, callbacks=report)


def test_a_snapshot_is_the_bot_of_a_run_of_that_length(here, quick):
    settings = quick | {"ppo.anneal": False}
    run = train.resume(train.run(VARIANT, steps=3000, settings=settings | {"snapshot.every": 1000}), steps=5000)
    assert sorted(path.name for path in (run / "snapshots").iterdir()) == [f"{n}000.safetensors" for n in range(1, 6)]
    short = train.run(VARIANT, steps=2000, settings=settings)
    assert weights(run / "snapshots/2000.safetensors") == weights(short / "bot.safetensors")


def test_the_pool_is_filled_over_the_run_however_short_it_is(here, quick):
    run = train.run(VARIANT, steps=4000, settings=quick | {"deals": 4, "opponents.pool": 1, "evaluation.against": []})
    pool = [
        each for name, each in weights(run / "checkpoint.safetensors").items() if re.match(r"pool./position.bias", name)
    ]
    assert len({tuple(each) for each in pool}) == len(pool) == 8


@pytest.mark.lowest
def test_an_algorithm_resumes_with_its_own_state_and_its_bot_imports_nothing(here, quick_without_ppo, monkeypatch):
    quick = quick_without_ppo
    settings = quick | {"algorithm": user_hooks.Reinforce, "user_algorithm": {"anneal": False, "minibatches": 2}}
    run = train.resume(train.run(VARIANT, steps=1, settings=settings), steps=4000)
    assert weights(run / "checkpoint.safetensors") == weights(
        train.run(VARIANT, steps=4000, settings=settings) / "checkpoint.safetensors"
    )
    assert {"losses/loss", "losses/decisions"} <= read_metrics(run)[-1].keys()
    monkeypatch.delitem(sys.modules, "user_hooks")
    assert agents.load(run).evaluate(envs.make_batch(VARIANT, 1)).values is None
    train.exploit(VARIANT, run, steps=1, deals=2, settings=quick)
    assert "user_hooks" not in sys.modules


def test_a_reward_function_is_all_that_is_paid(here, quick_without_ppo):
    settings = quick_without_ppo | {"reward": user_hooks.seven}
    run = train.run(VARIANT, steps=1, settings=settings | {"algorithm": user_hooks.Reinforce})
    assert read_metrics(run)[-1]["losses/mean_return"] == pytest.approx(7)
    assert (
        agents.load(train.run(VARIANT, steps=1, settings=settings)).evaluate(envs.make_batch(VARIANT, 1)).values is None
    )


@pytest.mark.parametrize("source", ["user_hooks:last_tricks", "records", "records/*.json", "records/a.json"])
def test_training_begins_from_the_given_positions(here, quick, source):
    (here / "records").mkdir()
    (here / "records/a.json").write_text(json.dumps(user_hooks.last_tricks(VARIANT)[0].record()))
    settings = quick | {"positions.source": source, "network.class": Remembering}
    assert read_metrics(train.run(VARIANT, steps=1, settings=settings))[-1]["steps"] == 6 * quick["deals"]


def test_a_share_of_the_games_can_still_be_dealt(here, quick):
    run = train.run(VARIANT, steps=1, settings=quick | {"positions": {"source": user_hooks.last_tricks, "share": 0.5}})
    assert 15 < read_metrics(run)[-1]["steps"] / quick["deals"] < 45


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algorithm": "pop"}, "unknown algorithm 'pop'"),
        ({"algorithm": "user_hooks:seven"}, "subclass of train.Algorithm"),
        ({"algorithm": "user_hooks:Reinforce", "user_algorithm.arguments.x": 1}, "user_algorithm.arguments"),
        ({"algorithm": "user_hooks:Wandering"}, "among its own choices"),
        ({"reward": "user_hooks:by_game"}, r"of shape \(32, 2\), not \(32,\)"),
        ({"reward": "user_hooks:sevn"}, "did you mean 'seven'"),
        ({"positions.source": "user_hooks:other_rules"}, "must_beat='always', and the run has 'never'"),
        ({"positions.source": "nowhere/*"}, "no record there"),
    ],
)
def test_a_hook_that_does_not_fit_is_named(here, quick_without_ppo, settings, cause):
    with pytest.raises(ValueError, match=cause):
        train.run(VARIANT, steps=1, settings=quick_without_ppo | settings)


def test_a_subclass_of_ppo_takes_its_settings_and_adds_its_loss(here, quick):
    def trained(out, **settings):
        with warnings.catch_warnings(action="error"):
            run = train.run(VARIANT, out=out, steps=6000, settings=quick | {"ppo.entropy": 0.3} | settings)
        return digest_of(agents.load(run).model.packed()), read_metrics(run)[-1]

    plain, (idle, _), (pulled, metrics) = (
        trained("plain")[0],
        *(trained(f"w{w}", algorithm=user_hooks.Magnetic, **{"user_algorithm.arguments.weight": w}) for w in (0, 5)),
    )
    assert plain == idle != pulled
    assert (metrics["losses/extra_loss"] > 0, metrics["losses/entropy_weight"]) == (True, 0.3)
    assert 0.5 < metrics["losses/progress"] < 1


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.slow
def test_a_network_or_an_algorithm_that_only_wraps_ours_trains_to_the_same_weights(here, precision, monkeypatch):
    monkeypatch.setattr(Model, "for_play", lambda model: model)  # Ours would act compiled, which rounds otherwise.

    def trained(**own):
        settings = {"deals": 16, "evaluation.against": [], "precision": precision} | own
        return weights(train.run("auction-pinochle-4p", steps=1, settings=settings) / "bot.safetensors")

    wrappers = [{"network.class": Unchanged}, {"algorithm": user_hooks.Unchanged}, {"algorithm": user_hooks.Delegating}]
    ours = trained()
    assert [trained(**own) == ours for own in wrappers] == [True] * 3


def test_a_rollout_that_is_kept_stays_true(here, quick_without_ppo):
    settings = quick_without_ppo | {"algorithm": user_hooks.Replaying, "deals": 4, "evaluation.every": 1}
    rows = read_metrics(train.run(VARIANT, steps=1200, settings=settings | {"evaluation.against": []}))
    assert [row["losses/unchanged"] for row in rows[1:]] == list(range(1, len(rows)))
    assert len(rows) > 3


@pytest.mark.parametrize("network", [Counting, CountingCritic])
def test_in_bfloat16_no_spare_row_reaches_a_users_code(network, here, quick_without_ppo):
    settings = quick_without_ppo | {"precision": "bfloat16", "deals": 3, "evaluation.against": []}
    settings |= {"network.class": network, "algorithm": user_hooks.Replaying}
    network.empty_rows.clear()
    train.run(VARIANT, steps=1, settings=settings)
    assert len(network.empty_rows) > 10
    assert set(network.empty_rows) == {0}


def test_a_network_that_says_it_is_row_wise_gets_spare_rows(here, quick, monkeypatch):
    monkeypatch.setattr(Counting, "is_row_wise", lambda self: True)
    Counting.empty_rows.clear()
    train.run(VARIANT, steps=1, settings=quick | {"precision": "bfloat16", "deals": 3, "network.class": Counting})
    assert max(Counting.empty_rows) > 0
