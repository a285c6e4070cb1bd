"""A journal never gives figures to an agent that did not earn them."""

import sys
from pathlib import Path

import pytest

from meldzoo import agents, arena, envs
from meldzoo.agents.search import determinized

VARIANT = "pinochle-4p"
BOTS = """
from pathlib import Path

import identity_helper

PLACE = 0


class Bot:
    def __init__(self):
        self.place = int(Path("weights.txt").read_text())

    def choose(self, game):
        return game.legal_moves()[self.place + PLACE + identity_helper.PLACE]
"""
PROGRAM = """
import json, sys
for line in sys.stdin:
    print(json.dumps({"move": json.loads(line)["legal"][0]}), flush=True)
"""


class Bot:
    def __init__(self, place, version=None):
        self.place, self.version = place, version

    def choose(self, game):
        return game.legal_moves()[self.place]


class Clumsy:
    version = "1"

    def choose(self, game):
        return "nonsense"


def journal(agent, deals=2, **more):
    return arena.benchmark(VARIANT, [agent, "random"], deals, out="out", **more)


def first_legal(prompt):
    return "Move: " + prompt.split("The legal moves are: ")[1].split(";")[0]


@pytest.mark.parametrize("make", [lambda: Bot(0), lambda: agents.TextAgent(first_legal)], ids=["object", "text"])
def test_an_agent_that_meldzoo_cannot_see_into_is_not_carried_on_without_a_version(make, here):
    with pytest.warns(UserWarning, match="has no version"):
        journal(make())
    with pytest.raises(ValueError, match="needs a version"):
        journal(make(), 4)
    (later := make()).version = "1"
    with pytest.raises(ValueError, match="needs a version"):
        journal(later, 4)


@pytest.mark.parametrize(
    ("first", "changed"),
    [
        (Bot(0, "1"), Bot(-1, "2")),
        (agents.TextAgent(first_legal, version="1"), agents.TextAgent(first_legal, version="2")),
        (agents.TextAgent(first_legal, version="1"), agents.TextAgent(first_legal, legal=False, version="1")),
    ],
    ids=["object", "model", "prompt"],
)
def test_with_a_version_it_is_carried_on_until_that_or_a_setting_changes(first, changed, here):
    journal(first)
    assert journal(first, 4).pairs[0].deals == 4
    with pytest.raises(ValueError, match="has changed since it played"):
        journal(changed, 4)


def test_a_program_is_known_by_its_version_and_by_every_file_in_its_command(here):
    Path("bot.py").write_text(PROGRAM)
    name = f'program,command="{sys.executable}" -u bot.py,version='
    journal(f"{name}1")
    assert journal(f"{name}1", 3).pairs[0].deals == 3
    with pytest.raises(ValueError, match="has changed"):
        journal(f"{name}2", 3)
    Path("bot.py").write_text(PROGRAM.replace("[0]", "[-1]"))
    with pytest.raises(ValueError, match="has changed"):
        journal(f"{name}1", 3)


@pytest.mark.parametrize(
    ("file", "text", "is_same"),
    [
        ("identity_bots.py", f"# A comment.\nimport json\n{BOTS}\nclass Other:\n    pass\n", True),
        ("identity_bots.py", BOTS.replace("PLACE = 0", "PLACE = -1"), False),
        ("identity_helper.py", "PLACE = -1", False),
        ("weights.txt", "-1", False),
    ],
    ids=["another class", "a constant", "an imported module", "its weights"],
)
def test_a_named_class_is_known_by_the_code_that_it_uses_and_by_its_attributes(file, text, is_same, here):
    for name, content in {"identity_bots.py": BOTS, "identity_helper.py": "PLACE = 0", "weights.txt": "0"}.items():
        Path(name).write_text(content)

    def identity():
        found = agents.load("identity_bots:Bot").identity(envs.spec(VARIANT))
        del sys.modules["identity_bots"], sys.modules["identity_helper"]
        return found

    before = identity()
    Path(file).write_text(text)
    assert before is not None
    assert (identity() == before) == is_same


def test_search_is_known_by_its_resolved_settings(here, monkeypatch):
    monkeypatch.setattr(determinized, "WORLDS_WITHOUT", 8)
    journal("search,base=heuristic")
    monkeypatch.setattr(determinized, "WORLDS_WITHOUT", 16)
    with pytest.raises(ValueError, match="has changed"):
        journal("search,base=heuristic")


def test_built_in_agents_share_an_identity_only_if_they_play_alike():
    names = ["random", "heuristic", "heuristic@0.2", "champion", "champion@0.2", "champion,level=1", "champion,level=2"]
    names += ["search", "search,budget=8", "search,base=heuristic", "random+heuristic", "heuristic+random"]
    identities = {name: agents.load(name).identity(envs.spec(VARIANT)) for name in [*names, "champion@0.3"]}
    assert len({identities[name] for name in names} - {None}) == len(names)
    assert identities["champion"] == identities["champion@0.3"]


def test_a_bot_that_is_saved_again_has_the_same_file_and_is_carried_on(here):
    network, files = agents.load("champion", variant=VARIANT).network, set()
    for deals in range(2, 10):
        files.add(agents.save(network, "bot.safetensors", variant=VARIANT).read_bytes())
        assert journal("bot.safetensors", deals).pairs[0].deals == deals
    assert len(files) == 1


@pytest.mark.parametrize("other", ["random", "stop"])
def test_the_moves_of_one_stand_in_are_not_kept_for_another(other, here):
    before = journal(Clumsy(), on_fault="heuristic")
    with pytest.raises(ValueError, match="heuristic has made moves in out"):
        journal(Clumsy(), on_fault=other)
    assert arena.load("out") == before


def test_a_stand_in_that_made_no_move_may_change(here):
    journal("heuristic", on_fault="heuristic")
    assert journal("heuristic", 4, on_fault="random").pairs[0].deals == 4
