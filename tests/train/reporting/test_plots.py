import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from meldzoo import train
from meldzoo.train.reporting.metrics import read_metrics


def band_at_start(axes, index):
    heights = [y for x, y in axes.collections[index].get_paths()[0].vertices if x == 0]
    return [min(heights), max(heights)]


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
    reach = 12.706 * abs(np.subtract(*first_points)) / 2
    assert band_at_start(axes, 0) == pytest.approx(np.mean(first_points) + np.array([-reach, reach]), rel=1e-3)
    assert band_at_start(axes, 1) == pytest.approx(
        [read_metrics(runs[2])[0][f"interval/heuristic/{end}"] for end in ("low", "high")]
    )
    assert band_at_start(train.plot(runs, band="range").axes[0], 0) == pytest.approx(sorted(first_points))
    for labels, legend in [(["$x$", "_y"], ["$x$ (2 seeds)", "_y"]), (["a", "b", "b"], ["a", "b (2 seeds)"])]:
        assert [text.get_text() for text in train.plot(runs, labels=labels).axes[0].get_legend().texts] == legend
    with pytest.raises(ValueError, match="each of the 2 groups or of the 3 runs"):
        train.plot(runs, labels=["a"])
    train.plot(runs, "a.svg", by="minutes", metric="losses/entropy")
    assert ((here / "a.pdf").read_bytes()[:4], "Minutes" in (here / "a.svg").read_text()) == (b"%PDF", True)
    with pytest.raises(ValueError, match="did you mean 'losses/entropy'"):
        train.plot(runs, metric="losses/entropi")


def test_a_run_from_the_first_release_is_grouped_with_a_new_one_of_its_settings(here):
    old = shutil.copytree(Path(__file__).parents[2] / "samples/format-1/run", "old")
    new = train.resume(shutil.copytree(old, "new"))
    assert "architecture" in (new / "config.yaml").read_text()
    (new / "config.yaml").write_text(re.sub(r"(?m)^seed: .*", "seed: 77", (new / "config.yaml").read_text()))
    (new / "checkpoint.safetensors").unlink()
    assert [text.get_text() for text in train.plot([old, new]).axes[0].get_legend().texts] == ["pinochle-2p (2 seeds)"]


def test_runs_of_one_seed_are_one_sample(here, trained):
    longer = train.resume(shutil.copytree(trained, "longer"), steps=12_000)
    for runs, labels in [([trained, trained], None), ([trained, longer], ["pinochle-2p"] * 2)]:
        with pytest.warns(UserWarning, match="left out, since it has the seed of"):
            axes = train.plot(runs, labels=labels).axes[0]
        assert [text.get_text() for text in axes.get_legend().texts] == ["pinochle-2p"]
        assert ("over deals" in axes.get_title("right"), axes.lines[0].get_xdata()[-1]) == (
            True,
            read_metrics(runs[1])[-1]["steps"],
        )


def test_a_plot_shows_in_a_notebook_that_has_not_used_pyplot(trained):
    formatter = pytest.importorskip("IPython.core.formatters").DisplayFormatter()
    assert "image/png" in formatter.format(train.plot([trained]))[0]


def test_the_ticks_of_exploitability_are_plain_numbers(here, quick):
    run = train.run("pinochle-2p", steps=3000, settings=quick | {"rules": "tiny"})
    axes = train.plot([run], "a.svg", metric="exploitability/greedy").axes[0]
    assert {"10", "20"} <= {label.get_text() for label in axes.get_yticklabels()}
    assert "$" not in (here / "a.svg").read_text(encoding="utf-8")
