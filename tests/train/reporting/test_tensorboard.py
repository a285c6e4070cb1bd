import pytest
from tensorboard.backend.event_processing.data_provider import MultiplexerDataProvider
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
from tensorboard.context import RequestContext
from tensorboard.plugins.base_plugin import TBContext
from tensorboard.plugins.hparams.backend_context import Context

from meldzoo import train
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
