import json
import subprocess
import sys

import pytest

from meldzoo import envs
from meldzoo.cli import main


def test_benchmark_prints_one_json_object_with_the_pairs_in_the_order_named(trained, capsys):
    assert (
        main(["benchmark", "pinochle-2p", "random", str(trained), "heuristic", "--deals=20", "--json", "--endings"])
        == 0
    )
    result = json.loads(capsys.readouterr().out)
    names = [(pair["a"], pair["b"]) for pair in result["pairs"]]
    assert names == [("random", str(trained)), ("random", "heuristic"), (str(trained), "heuristic")]
    assert all(pair["interval"][0] < pair["points_per_deal"] < pair["interval"][1] for pair in result["pairs"])
    assert result["given_away"][0]["points_per_deal"] > result["given_away"][2]["points_per_deal"]


def test_rules_come_from_a_file_and_from_flags(here, capsys):
    (here / "family.yaml").write_text("must_beat: always\nmeld_values: {run: 160, dix: 20}\n")
    main(
        [
            "benchmark",
            "pinochle-4p",
            "random",
            "random",
            "--deals=2",
            "--json",
            "--rules=family.yaml",
            "--rule=meld_values.run=170",
        ]
    )
    rules = json.loads(capsys.readouterr().out)["rules"]
    assert (rules["must_beat"], rules["meld_values"]) == ("always", {"run": 170, "dix": 20})


def test_a_failing_agents_game_is_saved_and_the_finished_pairs_are_shown(here, capsys):
    (here / "failing.py").write_text("class Bot:\n    def choose(self, game):\n        return 'draw'\n")
    assert main(["benchmark", "pinella-2p", "heuristic", "random", "failing:Bot", "--deals=4", "--report=out"]) == 2
    said = capsys.readouterr()
    assert "heuristic" in said.out
    assert "failing:Bot moved illegally" in said.err.splitlines()[-1]
    assert envs.replay(json.loads((here / "out/meldzoo-fault.json").read_text())).table(0)["laying"]
    assert len(json.loads((here / "out/result.json").read_text())["pairs"]) == 1


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("trian", "No such command"),
        ("train", "say what to train"),
        ("train pinocle-2p", "did you mean 'pinochle-2p'"),
        ("train pinochle-2p --minutes soon", "--minutes"),
        ("train pinochle-2p --set ppo.entropi=1", "did you mean 'ppo.entropy'"),
        ("train pinochle-2p --set entropy", "write name=value"),
        ("train missing.yaml", "cannot read missing.yaml"),
        ("train --resume nowhere", "holds no run"),
        ("benchmark pinochle-2p random", "at least two agents"),
        ("benchmark pinochle-2p random random --deals 0", "deals must be"),
        ("benchmark pinella-2p random random --rule must_beat=trump", "unknown option"),
        ("benchmark pinella-2p random random --endings", "only the endings of"),
        ("exploit pinella-2p nobody", "unknown agent"),
        ("plot nowhere", "no run folder"),
        ("plot . --out a.bmp", "should end in"),
        ("play", "say what to play"),
        ("play pinella-2p --partner random", "has no partners"),
        ("play pinella-2p --against random --against random", "once for each opponent"),
        ("play pinella-2p --against random --save nowhere/a.json", "nowhere/a.json"),
        ("play --resume", "no unfinished game"),
        ("replay nowhere.json", "cannot read"),
    ],
)
def test_bad_input_is_one_line_and_status_2_and_leaves_nothing(here, capsys, command, cause):
    assert main(command.split()) == 2
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert cause in line
    assert not list(here.iterdir())


@pytest.mark.parametrize(("given", "used"), [({}, "1"), ({"OMP_NUM_THREADS": "2"}, "2")])
def test_the_command_uses_one_thread_unless_told_otherwise(given, used):
    code = "import os; from meldzoo.cli import main; main(['--version']); print(os.environ['OMP_NUM_THREADS'])"
    assert subprocess.check_output([sys.executable, "-c", code], env=given, text=True).split()[-1] == used
