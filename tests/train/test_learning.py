import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.context import RequestContext
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.backend_context import Context

from meldzoo import agents, arena, envs, train
from meldzoo.arena.playing import play_games
from meldzoo.envs.legal_actions import LegalActions
from meldzoo.train.advantages import LAST
from meldzoo.train.algorithms.ppo import log_softmax
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.rollout import Rollout
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer


def test_advantages_run_along_each_seats_own_decisions():
    values, rewards = np.float32([1, 5, 2, 4]), np.float32([0.5, 0, 3, 1])
    rollout = Rollout(None, None, None, values, np.array([2, 3, LAST, LAST]), rewards)
    # The first seat: 3 - 2 = 1, then 0.5 + 0.9 * 2 - 1 + 0.9 * 0.5 * 1. The second likewise.
    assert rollout.advantages(gamma=0.9, gae_lambda=0.5) == pytest.approx([1.75, -2.75, 1, -3])


def test_shaped_rewards_add_up_to_the_real_one_less_a_constant(variant, quick):
    trainer = Trainer(resolve(variant, quick), Ranks())
    played = play_games(envs.make_batch(variant, 16, seed=0), [trainer.collector])
    rollout = trainer.collector.rollout(played.rewards)
    players, leads = (
        np.concatenate([getattr(step, name) for step in trainer.collector._steps]) for name in ("players", "potentials")
    )
    to_come = rollout.advantages(gamma=1, gae_lambda=1) + rollout.values
    assert to_come + leads == pytest.approx(
        played.rewards[players // trainer.variant.seats, players % trainer.variant.seats], abs=1e-4
    )
    assert (rollout.inputs.legal.counts > 1).all()


def test_the_softmax_over_legal_actions_survives_extreme_scores():
    chances = log_softmax(
        LegalActions.with_counts(np.arange(5), np.array([2, 3])), torch.tensor([1e4, -1e4, 0, 0, 0])
    ).exp()
    assert chances.tolist() == pytest.approx([1, 0, 1 / 3, 1 / 3, 1 / 3])


@pytest.mark.parametrize(
    ("variant", "algorithm"), [("pinochle-2p", "ppo"), ("pinella-4p", "ppo"), ("pinochle-2p", "dmc")]
)
@pytest.mark.lowest
def test_it_learns(variant, algorithm, tmp_path):
    settings = {"algorithm": algorithm, "deals": 128, "evaluation.deals": 100}
    rows = read_metrics(train.run(variant, out=tmp_path, steps=200_000, settings=settings))
    assert rows[-1]["interval/random/low"] > max(80, rows[0]["interval/random/high"])


def test_every_preset_trains_against_a_mix_in_matches_from_its_champion(variant, quick, tmp_path):
    mix = {
        "opponents": {"self": 1, "pool": 1, "heuristic": 1},
        "pool.every": 1000,
        "rules": {"match": True, "target": 300},
    }
    run = train.run(variant, out=tmp_path, steps=2500, settings=quick | mix | {"start_from": "champion"})
    assert read_metrics(run)[0]["win_rate/random"] > 0.5
    assert arena.benchmark(variant, [run, "random"], 4, match=True, target=300).pairs[0].deals == 4


@pytest.mark.lowest
def test_tensorboard_gets_the_curves_the_settings_and_a_deal(trained):
    events = EventAccumulator(str(trained)).Reload()
    wanted = {
        "points_per_deal/heuristic",
        "interval/random/low",
        "losses/entropy",
        "losses/approx_kl",
        "play/meld_points",
    }
    assert wanted | {"losses/explained_variance", "charts/steps_per_second"} <= set(events.Tags()["scalars"])
    assert events.PluginTagToContent("hparams")
    assert b"Seat 0 is dealt" in events.Tensors("sample_deal/text_summary")[0].tensor_proto.string_val[0]
    curve = events.Scalars("points_per_deal/heuristic")
    assert [point.value for point in curve] == pytest.approx(
        [row["points_per_deal/heuristic"] for row in read_metrics(trained)], rel=1e-4
    )


def test_an_exploiter_starts_from_the_bot_and_plays_only_it(trained, quick, tmp_path):
    result = train.exploit("pinochle-2p", trained, out=tmp_path, steps=1000, settings=quick, deals=10)
    assert (result.pairs[0].a, result.pairs[0].b) == (str(tmp_path), str(trained))
    assert read_metrics(tmp_path)[0][f"points_per_deal/{trained}"] == 0
    assert {name for name, weight in resolve(tmp_path / "config.yaml", {}).opponents.items() if weight} == {
        str(trained)
    }


@pytest.mark.lowest
def test_a_plot_groups_runs_by_the_settings_that_differ(here, quick):
    runs = [
        train.run("pinochle-2p", steps=3000, seed=seed, settings=quick | {"ppo.entropy": entropy})
        for entropy, seed in [(0.1, 0), (0.1, 1), (0.2, 0)]
    ]
    axes = train.plot(runs, "a.pdf").axes[0]
    assert [text.get_text() for text in axes.get_legend().texts] == ["ppo.entropy=0.1 (2 seeds)", "ppo.entropy=0.2"]
    first_points = [read_metrics(run)[0]["points_per_deal/heuristic"] for run in runs[:2]]
    assert axes.lines[0].get_ydata()[0] == pytest.approx(np.mean(first_points))
    train.plot(runs, "a.svg", by="minutes", metric="losses/entropy")
    assert ((here / "a.pdf").read_bytes()[:4], "Minutes" in (here / "a.svg").read_text()) == (b"%PDF", True)
    with pytest.raises(ValueError, match="did you mean 'losses/entropy'"):
        train.plot(runs, metric="losses/entropi")


def test_a_run_takes_its_widths_from_its_first_bot_and_resumes_without_it(quick, here):
    first = train.run("pinochle-2p", out="first", steps=1, settings=quick | {"network.width": 24})
    second = train.run("pinochle-2p", out="second", steps=1, settings=quick | {"start_from": "first"})
    with pytest.raises(ValueError, match="network"):
        train.run("pinochle-2p", out="third", steps=1, settings=quick | {"start_from": "first", "network.width": 32})
    (first / "bot.safetensors").write_text("damaged")
    assert agents.load(train.resume(second, steps=4000)).metadata.network.width == 24


@pytest.mark.lowest
def test_hparams_has_the_columns_of_every_run(here, quick):
    for algorithm, more in [("ppo", {"rules.must_beat": "trump"}), ("dmc", {"opponents.random": 1})]:
        train.run("pinochle-2p", steps=1, settings=quick | more | {"algorithm": algorithm})
    events = EventMultiplexer().AddRunsFromDirectory("runs").Reload()
    board = Context(TBContext(data_provider=MultiplexerDataProvider(events, "runs")))
    request = RequestContext()
    experiment = board.experiment_from_metadata(
        request, "", True, board.hparams_metadata(request, ""), board.hparams_from_data_provider(request, "", None)
    )
    columns = {each.name for each in experiment.hparam_infos} | {each.name.tag for each in experiment.metric_infos}
    assert {"ppo.clip", "dmc.epsilon", "rules.must_beat", "opponents.random", "points_per_deal/heuristic"} <= columns
