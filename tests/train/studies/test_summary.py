import json

from meldzoo.train.studies.plan import read_plan
from meldzoo.train.studies.summary import summed_up


def test_an_interval_of_wins_stays_between_0_and_1_and_the_runs_notes_are_kept(here):
    (setting,) = read_plan({"variant": "pinochle-2p", "seeds": [1, 2], "benchmark_deals": 8}, here)
    for run, rate in zip(setting.runs, [0.1, 0.9], strict=True):
        run.folder.mkdir()
        pair = {"points_per_deal": 0, "win_rate": rate, "deals": 8}
        (run.folder / "result.json").write_text(json.dumps({"pairs": [pair], "notes": ["Mind this."]}))
    study = summed_up([setting], here, {})
    assert (study.settings[0].win_interval, study.as_json()["notes"]) == ((0, 1), ["Mind this."])
