import ast
import graphlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest
from serving import Server

from meldzoo.envs import registry

ROOT = Path(__file__).parents[1]
LAYERS = ["configs", "common", "envs", "agents", "arena", "train", "play", "cli"]


GAMES = {row.module.split(".")[2] for row in registry.GAMES if row.module.startswith("meldzoo.")}


def imports(path):
    """The dotted name of each thing that a module imports, also in a function or only for its types."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from (".".join(filter(None, [getattr(node, "module", ""), each.name])) for each in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way_and_no_game_imports_another(layer):
    assert {"pinella", "pinochle", "auction_pinochle"} <= GAMES
    for path in (ROOT / layer).rglob("*.py"):
        place = path.relative_to(ROOT).parts
        for parts in (name.split(".") for name in imports(path)):
            assert parts[0] != "meldzoo" or LAYERS.index(parts[1]) <= LAYERS.index(layer), path
            assert (layer, *parts[:2]) != ("play", "meldzoo", "train"), path
            assert (layer, parts[0]) != ("envs", "torch"), path
            if layer == "envs" and place[1] != "__init__.py":
                assert GAMES & {*parts} <= {place[1]}, path
            assert len({"pinella" in game for game in GAMES & {*parts, *place}}) < 2, path


def test_no_modules_import_each_other_in_a_circle():
    paths = {
        ".".join(["meldzoo", *path.relative_to(ROOT).with_suffix("").parts]): path
        for layer in LAYERS
        for path in (ROOT / layer).rglob("*.py")
        if path.name != "__init__.py"
    }
    needs = {
        module: {each for name in imports(path) for each in (name, name.rpartition(".")[0]) if each in paths}
        for module, path in paths.items()
    }
    assert len(list(graphlib.TopologicalSorter(needs).static_order())) == len(paths) > 200


def test_a_game_is_imported_when_first_used_and_pillow_when_first_drawn_with():
    code = """
import sys
from meldzoo import agents, arena, envs
def loaded(): print(sorted({"PIL", "meldzoo.envs.pinella", "meldzoo.envs.pinochle"} & set(sys.modules)))
loaded()
envs.new_game("pinella-2p").view(0)
loaded()
envs.pinochle.trick_winner(["AS"], "S")
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n['meldzoo.envs.pinella']\n"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    source = tmp_path_factory.mktemp("source")
    for name in LAYERS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=source, check=True, capture_output=True
    )
    return next(source.glob("dist/*.whl"))


@pytest.mark.slow
def test_the_wheel_holds_every_file_of_every_package_under_meldzoo(wheel):
    files = [path for name in LAYERS for path in (ROOT / name).rglob("*") if "__pycache__" not in path.parts]
    expected = {f"meldzoo/{path.relative_to(ROOT).as_posix()}" for path in files if path.is_file()}
    names = zipfile.ZipFile(wheel).namelist()
    assert {name for name in names if ".dist-info" not in name} == expected
    assert any(name.endswith("LICENSE") for name in names)


@pytest.mark.release
def test_the_wheel_trains_benchmarks_plays_and_serves_with_no_home_to_write_to(wheel, here):
    """A new environment gets the wheel, and borrows this one's libraries without its editable meldzoo."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "new"], check=True)
    install = ["-m", "pip", "--python", "new/bin/python", "install", "--quiet", "--no-index", "--no-deps", wheel]
    subprocess.run([sys.executable, *install], check=True)
    (next(here.glob("new/lib/*/site-packages")) / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (here / "home").write_text("Not even root can write into a file.")
    environment = {"HOME": str(here / "home"), "PATH": os.environ["PATH"]}

    def meldzoo(command):
        return subprocess.check_output(
            ["new/bin/meldzoo", *command.split()], env=environment, input="hint\nquit\n", text=True
        )

    assert meldzoo("--version").startswith("meldzoo 0.")
    assert "The bot is in run" in meldzoo(
        "train pinochle-3p --out run --steps 1 --set deals=8 --set evaluation.deals=2"
    )
    assert "champion" in meldzoo("benchmark pinochle-3p run champion --deals 2")
    assert "Hint from champion" in meldzoo("play pinochle-3p")
    with Server(here, command=["new/bin/meldzoo"], environment=environment) as server:
        (saved,) = server.call("saved_games")["games"]
        assert server.call("hint", game=saved["id"])["moves"]
        assert [server.request(path)[0] for path in ("/", "/main.js", "/felt.css")] == [200] * 3


def test_the_light_requirements_are_the_dependencies_without_those_of_training():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    light = (ROOT / "requirements-light.txt").read_text().splitlines()[1:]
    assert light == [each for each in wanted if not each.startswith(("torch", "tensorboard"))]


@pytest.mark.slow
def test_a_light_meldzoo_plays_and_benchmarks_and_says_what_training_needs(wheel, here):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "light"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", "light/bin/python", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "-c", ROOT / "constraints.txt", "-r", ROOT / "requirements-light.txt"], check=True)
    subprocess.run([*pip, "--no-deps", wheel], check=True)
    assert not list(here.glob("light/lib/*/site-packages/torch*"))

    def meldzoo(command, typed=""):
        return subprocess.run(["light/bin/meldzoo", *command.split()], input=typed, capture_output=True, text=True)

    assert "champion@0.2" in meldzoo("benchmark pinochle-3p champion champion@0.2 --deals 20 --out result").stdout
    assert "search" in meldzoo("benchmark pinochle-3p search,budget=8 champion --deals 2").stdout
    assert "Hint from champion" in meldzoo("play pinochle-3p", "hint\nquit\n").stdout
    for command in (
        "train pinochle-2p",
        "study a.yaml",
        "suite a.yaml",
        "exploit pinochle-2p champion",
        "plot a --out a.png",
    ):
        refused = meldzoo(command)
        assert refused.returncode == 2
        assert refused.stderr.endswith("pip install torch tensorboard\n")
    with Server(here, command=["light/bin/meldzoo"]) as server:
        (saved,) = server.call("saved_games")["games"]
        assert server.call("hint", game=saved["id"])["moves"]


def test_playing_imports_no_pytorch_and_training_none_of_its_compiler(here):
    code = """
import gymnasium, sys
from meldzoo import agents, arena, envs, train
arena.benchmark("pinochle-2p", ["champion", "champion,level=2"], deals=2)
gymnasium.make("meldzoo/pinochle-2p-v0", opponent="champion").reset(seed=0)
run = train.run  # It imports PyTorch only when it has started the workers.
print("torch" in sys.modules)
run("pinochle-2p", steps=1, settings={"deals": 8, "evaluation.deals": 2})
print("torch" in sys.modules, "torch._dynamo" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\nTrue False\n"


def test_help_imports_nothing_heavy():
    code = "import sys; from meldzoo.cli import main; main(['--help']); print({'numpy', 'torch'} & set(sys.modules))"
    said = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert ("Examples:" in said, said.endswith("set()\n")) == (True, True)


@pytest.mark.release
def test_the_wheel_works_with_the_lowest_versions_that_it_allows(wheel, here):
    """This downloads about 3 GB the first time, since PyPI has PyTorch for Linux only with CUDA."""
    ranges = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    lowest = [found.expand(r"\1==\2") for each in ranges if (found := re.match(r"([\w-]+)>=([\d.]+),<", each))]
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "low"], check=True)
    install = [
        "-m",
        "pip",
        "--python",
        "low/bin/python",
        "install",
        "--quiet",
        "--no-compile",
        wheel,
        "pytest",
        "psutil",
    ]
    try:
        subprocess.run([sys.executable, *install, *lowest], check=True)
        tests = ["low/bin/python", "-m", "pytest", "-q", "-p", "no:cacheprovider", "-m", "lowest", ROOT / "tests"]
        done = subprocess.run(tests, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
    finally:
        shutil.rmtree("low")
