"""A benchmark that is stopped, carried on and added to."""

import errno
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from meldzoo import agents, arena
from meldzoo.arena import progress
from meldzoo.cli import main

VARIANT, SAMPLES = "pinochle-4p", Path(__file__).parents[1] / "samples"


class Counted:
    """It raises `stop` at the call of that number."""

    version = "1"

    def __init__(self, stop=None, at=None, name="counted"):
        self.calls, self.stop, self.at, self.name = 0, stop, at, name

    def choose(self, game):
        self.calls += 1
        if self.calls == self.at:
            raise self.stop
        return game.legal_moves()[-1]


CALLS_A_DECK = 48


def played(agent, deals=40, **more):
    return arena.benchmark(VARIANT, [agent, "random"], deals, **more)


@pytest.mark.parametrize(("stop", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (KeyError, agents.AgentFault)])
def test_after_a_stop_the_same_call_carries_on_to_the_figures_and_games_of_an_unbroken_one(stop, raised, here):
    with pytest.raises(raised) as stopped:
        played(Counted(stop, at=20 * CALLS_A_DECK), out="out", games="games.jsonl")
    assert stopped.value.result.pairs == arena.load("out").pairs == played(Counted(), 16).pairs
    assert "not finished: it has 16 of its 40 decks" in stopped.value.result.notes[0]
    Path("out/decks.jsonl").write_bytes(Path("out/decks.jsonl").read_bytes() + b'{"names":["co')  # As after kill -9.
    result = played(agent := Counted(), out="out", games="games.jsonl")
    assert (result == arena.load("out") == played(Counted(), games="whole.jsonl"), agent.calls) == (
        True,
        24 * CALLS_A_DECK,
    )
    assert Path("games.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_without_a_journal_an_interruption_shows_what_was_finished(here, capsys):
    (here / "stopping.py").write_text(
        "from signal import *\nclass Bot:\n    calls = 0\n    def choose(self, game):\n        self.calls += 1\n"
        "        if self.calls == 500: raise_signal(SIGTERM)\n        return game.legal_moves()[0]\n"
    )
    assert main(["benchmark", VARIANT, "stopping:Bot", "random", "--report=report"]) == 143
    assert ("8 duplicate deals" in capsys.readouterr().out, list(Path("report").iterdir())) == (True, [])


def test_a_full_disk_loses_nothing(here, monkeypatch):
    calls, fsync = iter(range(100)), os.fsync

    def once_full(file):
        if next(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(file)

    monkeypatch.setattr(os, "fsync", once_full)
    with pytest.raises(OSError, match=r"No space left.*decks\.jsonl.*carries on") as full:
        played(Counted(), out="out")
    assert (full.value.result.pairs[0].deals, played(Counted(), out="out")) == (24, played(Counted()))


def test_decks_and_agents_are_added_without_replaying_and_fewer_decks_play_nothing(here):
    arena.benchmark(VARIANT, [Counted(), "heuristic"], 12, out="out")
    grown = arena.benchmark(VARIANT, ["heuristic", "champion", agent := Counted()], 20, out="out")
    assert agent.calls == (8 + 20) * CALLS_A_DECK
    assert grown.pairs == arena.benchmark(VARIANT, ["heuristic", "champion", Counted()], 20).pairs
    fewer = arena.benchmark(VARIANT, [agent := Counted(), "heuristic"], 5, out="out")
    assert (fewer.pairs, agent.calls) == (arena.benchmark(VARIANT, [Counted(), "heuristic"], 5).pairs, 0)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"seed": 1}, "has seed=0, not 1"),
        ({"must_beat": "trump"}, "has must_beat=never, not trump"),
        ({"variant": "pinella-2p", "agents": ["random", "heuristic"]}, "has variant=pinochle-2p"),
        ({"agents": ["bot", "heuristic"], "bot": "champions/0.2"}, "the agent bot has changed"),
        ({"games": "games.jsonl"}, "kept nowhere"),
        ({"luck_adjusted": True}, "without luck adjustment"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*other rules")
def test_another_experiment_is_refused_by_name_and_the_journal_is_left_alone(changes, cause, here):
    champions, first = (
        Path(agents.__file__).parent,
        {"variant": "pinochle-2p", "agents": ["bot", "heuristic"], "deals": 4},
    )
    shutil.copy(champions / "champions/0.1/pinochle-2p.safetensors", "bot")
    before = arena.benchmark(**first, out="out")
    if folder := (changes := dict(changes)).pop("bot", None):
        shutil.copy(champions / folder / "pinochle-2p.safetensors", "bot")
    with pytest.raises(ValueError, match=cause):
        arena.benchmark(**first | changes, out="out")
    assert arena.load("out") == before


def test_no_file_of_games_is_written_over_and_a_damaged_journal_is_named(here):
    played(Counted(), 16, out="out", games="games.jsonl")
    with pytest.raises(ValueError, match=r"games\.jsonl exists already"):
        played(Counted(), games="games.jsonl")
    Path("games.jsonl").write_text("")
    with pytest.raises(ValueError, match="has lost some of this journal's games"):
        played(Counted(), out="out")
    Path("out/decks.jsonl").write_text(Path("out/decks.jsonl").read_text().replace('"first":8', '"first":9'))
    with pytest.raises(ValueError, match="damaged at line 2"):
        arena.load("out")


def test_a_slow_agent_shows_progress_from_python(monkeypatch, capsys):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "PAUSE_IN_A_LOG", 0)
    played(Counted(), 16)
    assert "meldzoo: 8 of 16 decks, about 0:00:" in capsys.readouterr().err


def test_a_journal_of_0_3_is_read_and_carried_on(here):
    shutil.copytree(SAMPLES / "journal-1", "journal")
    (stored,) = arena.load("journal").pairs
    result = arena.benchmark("pinochle-2p", ["champion@0.1", "heuristic@0.2"], 6, out="journal")
    assert (stored.deals, stored.points_per_deal) == (4, result.duels[0].margins[:4].mean())
    assert (result.pairs[0].adjusted is not None, len(set(arena.decisions("journal/games.jsonl")["games"]))) == (
        True,
        12,
    )


@pytest.mark.parametrize("sample", ["format-1", "release-0.2"])
def test_the_results_of_earlier_releases_load(sample, here):
    stored, result = json.loads((SAMPLES / sample / "result.json").read_text()), arena.load(SAMPLES / sample)
    now = json.loads(json.dumps(result.as_json()))
    for name in ("pairs", "ratings"):
        assert all(old.items() <= new.items() for old, new in zip(stored.pop(name), now[name], strict=True))
    assert stored.items() <= now.items()
    assert arena.load(arena.write_report(result, "again").parent) == result


@pytest.mark.release
def test_a_benchmark_that_is_killed_ten_times_ends_with_the_figures_of_one_that_was_not(here):
    names, random = ["search,base=heuristic,budget=8", "heuristic", "random"], np.random.default_rng(0)
    flags = ["--deals=240", "--json", "--workers=2"]
    command = [sys.executable, "-m", "meldzoo.cli", "benchmark", VARIANT, *names, *flags]
    decks = Path("out/decks.jsonl")
    for _ in range(10):
        size = decks.stat().st_size if decks.exists() else 0
        with subprocess.Popen([*command, "--out=out", "--games=games.jsonl"]) as process:
            while process.poll() is None and (not decks.exists() or decks.stat().st_size <= size):
                time.sleep(0.002)
            time.sleep(random.random() / 30)
            assert process.poll() is None
            process.kill()
    carried_on = subprocess.check_output([*command, "--out=out", "--games=games.jsonl"])
    assert carried_on == subprocess.check_output([*command, "--games=whole.jsonl"])
    assert Path("games.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()
