"""The grammar of an agent's name."""

import os
import random
import shutil
from pathlib import Path

import pytest

from meldzoo import agents
from meldzoo.agents.bots.champion import champion_file
from meldzoo.agents.names import name_of_agent, parse_name


def shape(text):
    return [(name.kind, name.head, name.values()) for name in parse_name(text).walk()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("champion@0.2,level=2", [("champion", "champion@0.2", {"level": 2})]),
        ("study/ppo.clip=0.1,seed=1/snapshots/5", [("bot", "study/ppo.clip=0.1,seed=1/snapshots/5", {})]),
        ("study/deals=8,seed=1,temperature=1", [("bot", "study/deals=8,seed=1", {"temperature": 1})]),
        (r"C:\Users\O'Brien\it's", [("bot", r"C:\Users\O'Brien\it's", {})]),
        ("'random',level=1", [("bot", "random", {"level": 1})]),
        (
            "my.bots:Deep,depth=3,marks=[1, 2],word='a,b=+'",
            [("class", "my.bots:Deep", {"depth": 3, "marks": [1, 2], "word": "a,b=+"})],
        ),
        (
            'program,command=node "a+b,c=1.js" x,y,seconds=5,version=010',
            [("program", "program", {"command": 'node "a+b,c=1.js" x,y', "seconds": 5, "version": "010"})],
        ),
        (
            "search,base='champion,level=2',budget=8 + 'a+b'",
            [
                ("partnership", "", {}),
                ("search", "search", {"base": "champion,level=2", "budget": 8}),
                ("champion", "champion", {"level": 2}),
                ("bot", "a+b", {}),
            ],
        ),
    ],
)
def test_a_name_is_read_without_the_file_system(text, expected, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(os, "stat")
        found = shape(text)
    assert found == expected


@pytest.mark.parametrize(
    ("text", "pinned"),
    [
        ("heuristic", "heuristic@0.3"),
        ("champion@0.1+champion,level=2", "champion@0.1+champion@0.4,level=2"),
        ("search,budget=8", "search,budget=8,base=champion@0.4"),
        ("search,base='champion,level=2'", "search,base='champion@0.4,level=2'"),
        ("search,base=runs/champion", "search,base=runs/champion"),
        ("random+'heuristic'", "random+'heuristic'"),
    ],
)
def test_pinning_gives_each_heuristic_and_champion_its_version_once(text, pinned):
    assert parse_name(text).pinned() == pinned
    assert parse_name(pinned).pinned() == pinned


def test_any_path_has_a_name_that_also_serves_as_a_partner():
    pieces, chance = ["a", "random", ",", "+", "'", '"', "=", ":", " ", "level=", "\\", "search"], random.Random(0)
    for _ in range(3000):
        path = str(Path("".join(chance.choices(pieces, k=chance.randint(1, 6)))))
        assert shape(name_of_agent(Path(path))) == [("bot", path, {})]
        assert shape(f"random+{name_of_agent(Path(path))}")[-1] == ("bot", path, {})


def test_a_file_never_changes_what_a_name_means(here):
    for name in ("random+heuristic", "champion,level=1"):
        shutil.copy(champion_file("pinochle-4p"), name)
        assert not hasattr(agents.load(name), "metadata")
        for path in (Path(name), f"'{name}'"):
            assert agents.load(path).name == name
            assert agents.load(path).metadata.variant == "pinochle-4p"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("search,budget=8,budget=9", "given twice"), ("a+b+c", "in quotes"), ("search," + "a" * 4000, "4,000 characters")],
    ids=["twice", "three", "long"],
)
def test_what_the_grammar_does_not_allow_is_refused(text, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(text)
