import json
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

import pytest
import yaml
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from meldzoo import arena, envs, train
from meldzoo.cli import main
from meldzoo.train.suites.rows import Suite, reference_rows
from meldzoo.train.suites.tasks import REFERENCES, TASKS

MINI = envs.spec("pinella-2p").named_rules["mini"]


def test_every_reference_has_a_row_in_every_task(here, capsys):
    assert main(["suite", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["version"], list(here.iterdir())) == (1, [])
    assert [(row["task"], row["name"]) for row in found["rows"]] == [
        (task, name) for task in TASKS for name in REFERENCES
    ]
    for row in found["rows"]:
        assert (row["reference"], row["seeds"][:3]) == (True, [1, 2, 3])
        assert row["interval"][0] < row["score"] == pytest.approx(sum(row["by_seed"]) / len(row["seeds"]))
        assert row["steps"] == pytest.approx(TASKS[row["task"]].steps, rel=0.25)
    assert min(len(steps) for row in reference_rows() for steps, _ in row.curve) >= 10


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"variant": "pinella-2p"}, "fixes the game"),
        ({"rules.must_beat": "trump"}, "fixes the game"),
        ({"minutes": 1}, "fixes the budget"),
        ({"start_from": "champion"}, "fixes the budget"),
        ({"seed": 7}, "fixes the seeds"),
        ({"evaluation": {"deals": 10}}, "fixes the evaluation"),
        ({"opponents": {"self": 1, "heuristic": 1}}, "keeps for its evaluation"),
        ({"opponents.search,base=heuristic": 1}, "keeps for its evaluation"),
        ({"algorithm": "dqn", "ppo.clip": 0.1}, "has no effect"),
        ({"pop.clip": 0.1}, "pop"),
    ],
)
def test_a_config_may_not_change_what_a_task_fixes(changes, said, here):
    with pytest.raises(ValueError, match=said):
        train.suite(changes)
    assert list(here.iterdir()) == []


def test_the_chance_of_a_better_run_is_a_mean_over_the_tasks_and_knows_that_less_exploitability_is_better():
    def row(name, task, by_seed):
        return replace(reference_rows()[0], name=name, task=task, by_seed=by_seed, reference=name != "mine")

    rows = [row("mine", "pinochle-2p", [3, 1]), row("ppo", "pinochle-2p", [1, 2])]  # 2.5 of 4 pairs.
    rows += [row("mine", "pinella-mini", [1, 2]), row("ppo", "pinella-mini", [5, 6])]
    (found,) = Suite(None, rows).improvements
    assert (found.a, found.b, found.probability, found.interval[1]) == ("mine (yours)", "ppo", (2.5 / 4 + 1) / 2, 1)


@pytest.mark.slow
def test_a_users_loss_gets_its_row_beside_the_references_and_carries_on(here, capsys, monkeypatch):
    monkeypatch.setitem(TASKS, "pinella-mini", TASKS["pinella-mini"]._replace(steps=20_000))
    (here / "suite_loss.py").write_text(
        "from meldzoo import train\n\nclass Small(train.PPO):\n"
        "    def extra_loss(self, minibatch, learner):\n        return minibatch.scores.square().mean() / 1000\n"
    )
    (here / "mine.yaml").write_text("algorithm: suite_loss:Small\nname: 50% of $x_1$\n")
    assert main(["suite", "mine.yaml", "--tasks", "pinella-mini", "--seeds", "2", "--json"]) == 0
    own, *references = (found := json.loads(capsys.readouterr().out))["rows"]
    runs = sorted(here.glob("suite/pinella-mini/*/seed=*"))
    assert own["by_seed"] == pytest.approx([arena.exploitability("pinella-2p", run, **MINI) for run in runs])
    assert (own["reference"], own["play"], own["reads"], len(references)) == (False, "greedy", "features", 8)
    assert (found == json.loads((here / "suite/suite.json").read_text()), len(found["improvements"])) == (True, 8)
    assert r"50\% of \$x\_1\$ (yours) &" in (here / "suite/tables.tex").read_text()
    assert [path.read_bytes()[:4] for path in here.glob("suite/*.pdf")] == [b"%PDF"] * 2
    events = EventAccumulator(str(here / "suite/pinella-mini/references/mmd")).Reload()
    assert events.Scalars("exploitability/sampled")[-1].value == pytest.approx(references[2]["score"], rel=0.05)

    kept = {path: path.stat().st_mtime_ns for run in runs for path in run.iterdir()}
    assert train.suite("mine.yaml", tasks=["pinella-mini"], seeds=2).rows[0].by_seed == own["by_seed"]
    assert kept == {path: path.stat().st_mtime_ns for path in kept}
    with pytest.raises(ValueError, match="deals=auto, and the study now has 64"):
        train.suite({"name": own["name"], "deals": 64, **own["changes"]}, tasks=["pinella-mini"])


@pytest.mark.release
def test_a_reference_row_is_made_again_from_its_seed(here):
    own, reference = train.suite({}, tasks=["pinella-mini"], seeds=1).rows[:2]
    if own.processor != reference.processor:
        pytest.skip(f"the references were made on {reference.processor}")
    assert own.by_seed == reference.by_seed[:1]


def test_the_citation_names_this_version():
    citation = yaml.safe_load((Path(__file__).parents[2] / "CITATION.cff").read_text())
    assert (citation["version"], citation["authors"]) == (version("meldzoo"), [{"name": "The meldzoo project"}])
