import shutil

import pytest
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.context import RequestContext
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.backend_context import Context
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData

from meldzoo import train
from meldzoo.train.config import pace, resolve
from meldzoo.train.reporting.metrics import read_metrics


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
    assert min(events.Tags()["scalars"]) == "against/champion"
    assert events.PluginTagToContent("hparams")
    assert b"Seat 0 is dealt" in events.Tensors("sample_deal/text_summary")[0].tensor_proto.string_val[0]
    curve = events.Scalars("points_per_deal/heuristic")
    assert [point.value for point in curve] == pytest.approx(
        [row["points_per_deal/heuristic"] for row in read_metrics(trained)], rel=1e-4
    )


@pytest.mark.lowest
def test_hparams_has_the_columns_of_every_run(here, quick_without_ppo):
    for algorithm, more in [("ppo", {"rules.must_beat": "trump"}), ("dmc", {"opponents.random": 1})]:
        train.run("pinochle-2p", steps=1, settings=quick_without_ppo | more | {"algorithm": algorithm})
    events = EventMultiplexer().AddRunsFromDirectory("runs").Reload()
    board = Context(TBContext(data_provider=MultiplexerDataProvider(events, "runs")))
    request = RequestContext()
    experiment = board.experiment_from_metadata(
        request, "", True, board.hparams_metadata(request, ""), board.hparams_from_data_provider(request, "", None)
    )
    columns = {each.name for each in experiment.hparam_infos} | {each.name.tag for each in experiment.metric_infos}
    assert {"ppo.clip", "dmc.epsilon", "rules.must_beat", "opponents.random", "points_per_deal/heuristic"} <= columns
    leading = {each.name for each in experiment.hparam_infos if each.differs}
    assert leading == {"algorithm", "rules.must_beat", "opponents"}


def test_hparams_has_the_settings_that_a_resumed_run_ended_with(trained, here):
    run = train.resume(shutil.copytree(trained, here / "run"), steps=9000)
    (content,) = EventAccumulator(str(run)).Reload().PluginTagToContent("hparams").values()
    assert HParamsPluginData.FromString(content).session_start_info.hparams["steps"].number_value == 9000


@pytest.mark.parametrize("variant", ["pinochle-2p", "pinella-2p", "auction-pinochle-4p"])
def test_a_short_run_has_ten_points_on_each_curve(variant, here):
    settings = {"evaluation.against": ["random"], "evaluation.deals": 2, "ppo.minibatches": 1}
    rows = read_metrics(train.run(variant, steps=30_000, settings=settings))
    assert sum("losses/entropy" in row for row in rows) >= 10
    assert rows[-1]["steps"] < 33_000


@pytest.mark.parametrize(
    ("length", "deals", "decks", "points"),
    [({"steps": 150_000}, 37, 32, 12), ({"minutes": 1}, 1024, 500, 12), ({"steps": 10**8}, 1024, 500, 200)],
)
def test_updates_and_evaluations_are_as_large_as_the_run_can_afford(length, deals, decks, points):
    config = resolve("pinochle-2p", length)
    assert (pace.next_deals(config, None), pace.evaluation_decks(config, 2112, is_last=False)) == (deals, decks)
    assert pace.points_passed(config, config.steps or 0, 60 * (config.minutes or 0)) == points


@pytest.mark.parametrize(("algorithm", "own", "other"), [("ppo", "greedy", "sampled"), ("mmd", "sampled", "greedy")])
def test_the_curves_have_both_ways_of_playing_and_a_plot_says_which(algorithm, own, other, here, quick_without_ppo):
    run = train.run("pinochle-2p", steps=1, settings=quick_without_ppo | {"algorithm": algorithm})
    last = read_metrics(run)[-1]
    assert last[f"{own}/heuristic"] == last["points_per_deal/heuristic"] != last[f"{other}/heuristic"]
    assert train.plot([run]).axes[0].get_ylabel() == f"Points a deal against heuristic, {own} play"
