import shutil
from pathlib import Path

import numpy as np
import pytest

from meldzoo import train
from meldzoo.train.reporting.metrics import read_metrics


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


def test_a_run_from_the_first_release_is_grouped_with_a_new_one_of_its_settings(here):
    old = shutil.copytree(Path(__file__).parents[2] / "samples/format-1/run", "old")
    new = train.resume(shutil.copytree(old, "new"))
    assert "architecture" in (new / "config.yaml").read_text()
    assert [text.get_text() for text in train.plot([old, new]).axes[0].get_legend().texts] == ["pinochle-2p (2 seeds)"]
