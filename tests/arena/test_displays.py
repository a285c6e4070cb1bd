"""What a benchmark shows of many agents, of partnerships and of seeds."""

import json

import pytest
from bs4 import BeautifulSoup

from meldzoo import arena, train
from meldzoo.arena.matrices import cross_play
from meldzoo.arena.tables import print_result
from meldzoo.cli import main


class Named:
    def __init__(self, name):
        self.name = name

    def act(self, batch):
        return batch.legal.actions[batch.legal.starts + len(self.name) % batch.legal.counts]


def test_twelve_agents_are_summed_up_and_no_name_is_broken(here, capsys):
    names = [f"study/a-setting-with-a-long-name={'0' * number},another=<b>,seed=1" for number in range(12)]
    result = arena.benchmark("pinochle-4p-solo", list(map(Named, names)), 2)
    print_result(result)
    printed = capsys.readouterr().out
    assert (len(printed.splitlines()) < 22, "of the 66 pairs are within the noise" in printed) == (True, True)
    assert all(name in printed for name in names)
    matrix = BeautifulSoup(arena.write_report(result, "out").read_text(), "html.parser").select_one(".heat")
    assert [cell.text for cell in matrix.select("thead th")] == ["", *map(str, range(1, 13))]
    assert {cell["title"] for cell in matrix.select("thead th[title]")} == set(names)


def test_cross_play_has_every_two_as_partners(here, capsys):
    result = arena.benchmark("pinochle-4p", ["champion", "random"], 50, cross_play=True)
    alone, _, mixed = result.pairs
    assert mixed == arena.benchmark("pinochle-4p", ["champion+random", "heuristic"], 50).pairs[0]
    caption, matrix = cross_play(result)
    assert (caption.endswith("against heuristic"), matrix.names) == (True, ["champion", "random"])
    assert [matrix.cells[row, "champion"].lead for row in matrix.names] == [alone.lead, mixed.lead]
    assert main(["benchmark", "pinochle-4p", "champion", "random", "--cross-play", "--deals=50", "--report=out"]) == 0
    assert caption in capsys.readouterr().out
    assert (
        f"{mixed.lead:+.1f}"
        in BeautifulSoup((here / "out/index.html").read_text(), "html.parser").select_one(".heat").text
    )
    assert json.loads((here / "out/result.json").read_text())["partnerships"] == {
        "champion+random": ["champion", "random"]
    }


def test_partnerships_that_met_only_each_other_are_shown_by_their_ratings():
    result = arena.benchmark("pinochle-4p", ["heuristic+random", "random+random"], 20)
    assert cross_play(result)[1].cells["random", "heuristic"].lead == result.ratings[0].rating


@pytest.mark.parametrize(
    ("change", "is_noted"), [({"seed": 2}, True), ({"seed": 2, "ppo.clip": 0.1}, False), ({"seed": 1}, False)]
)
def test_runs_that_differ_only_in_their_seed_are_pointed_out(here, quick, capsys, change, is_noted):
    for name, settings in {"a": {"seed": 1}, "b": change}.items():
        train.run("pinochle-2p", out=name, settings=quick | settings, callbacks=[lambda *_: True])
    assert main(["benchmark", "pinochle-2p", "a", "b", "--deals=2", "--report=out"]) == 0
    for text in (
        capsys.readouterr().out,
        (here / "out/index.html").read_text(),
        (here / "out/result.json").read_text(),
    ):
        assert ("a and b differ only in their seed" in text) == is_noted
