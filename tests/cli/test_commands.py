import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from meldzoo import envs
from meldzoo.cli import main


@pytest.mark.lowest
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
        ("train pinochle-2p --trust", "goes with --resume"),
        ("train pinochle-2p --rule match=true --set rules.match=false", "given twice"),
        ("train auction-pinochle-4p --rule min_tricks=260", "hold only 250 points"),
        ("benchmark auction-pinochle-4p random random --rule min_tricks=260", "hold only 250 points"),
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
@pytest.mark.lowest
def test_bad_input_is_one_line_and_status_2_and_leaves_nothing(here, capsys, command, cause):
    assert main(command.split()) == 2
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "compiling" not in line]
    assert cause in line.replace("\\\\", "/")  # Windows writes a path with backslashes.
    assert not list(here.iterdir())


@pytest.mark.parametrize(("given", "used"), [({}, "1"), ({"OMP_NUM_THREADS": "2"}, "2")])
def test_the_command_uses_one_thread_unless_told_otherwise(given, used):
    code = "import os; from meldzoo.cli import main; main(['--version']); print(os.environ['OMP_NUM_THREADS'])"
    assert subprocess.check_output([sys.executable, "-c", code], env=given, text=True).split()[-1] == used


def test_a_fault_in_our_own_code_is_not_called_bad_input(monkeypatch):
    monkeypatch.setattr("meldzoo.arena.summary.mean_and_interval", lambda *_, **__: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        main(["benchmark", "pinochle-2p", "random", "random", "--deals=2"])


def test_a_star_that_the_shell_left_is_expanded(trained, here, capsys):
    for name in ("runs/a", "runs/b"):
        shutil.copytree(trained, name)
    assert main(["plot", "runs/*", "--out=a.svg"]) == 0
    assert f"since it has the seed of {Path('runs/a')}: {Path('runs/b')}" in capsys.readouterr().err
    assert main(["benchmark", "pinochle-2p", "runs/*", "--deals=2"]) == 0
    assert str(Path("runs/b")) in capsys.readouterr().out


def test_the_report_holds_what_was_given_away(here, capsys):
    assert (
        main(
            [
                "benchmark",
                "pinochle-2p",
                "random",
                "heuristic",
                "--deals",
                "2",
                "--endings",
                "--json",
                "--report",
                "out",
            ]
        )
        == 0
    )
    saved = json.loads((here / "out/result.json").read_text())
    assert (saved, len(saved["given_away"])) == (json.loads(capsys.readouterr().out), 2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("envs.make_batch('pinella-2p', 2**20).observations", "lower the number of games"),
        ("arena.benchmark('pinochle-2p', ['random', 'random'], 10**8)", "lower deals"),
        (
            "train.run('pinochle-2p', settings={'deals': 65536, 'device': 'cpu'})",
            "lower deals in runs",
        ),
    ],
)
@pytest.mark.slow
def test_a_lack_of_memory_names_the_setting(here, code, advice):
    script = f"""
import resource
from meldzoo import arena, envs, train
train.run("pinochle-2p", out="warm", steps=1, settings={{"deals": 4, "evaluation.deals": 2, "device": "cpu"}})
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 2**29, used + 2**29))
try:
    {code}
except ValueError as fault:
    print(fault)
"""
    assert advice in subprocess.check_output([sys.executable, "-c", script], text=True)


@pytest.mark.parametrize("text", ["", "# No rule.\n"])
@pytest.mark.parametrize("command", ["benchmark pinochle-2p random random", "train pinochle-2p", "play pinochle-2p"])
def test_a_file_of_rules_that_has_none_is_refused(command, text, here, capsys):
    (here / "family.yaml").write_text(text)
    assert main([*command.split(), "--rules=family.yaml"]) == 2
    assert "family.yaml has no rule option" in capsys.readouterr().err
