"""A benchmark never cuts games that are not its own, and never leaves half a line."""

import errno
import os
import shutil
from pathlib import Path

import pytest

from meldzoo import arena
from meldzoo.arena import journal

GAMES = Path("games.jsonl")


def played(deals, agent="heuristic", **more):
    return arena.benchmark("pinochle-4p", [agent, "random"], deals, games=GAMES, **more)


@pytest.mark.parametrize("deals", [2, 50])
def test_a_file_that_another_benchmark_has_written_since_is_left_alone(deals, here):
    played(4, out="out")
    GAMES.unlink()
    played(deals, seed=1)
    theirs = GAMES.read_bytes()
    with pytest.raises(ValueError, match="has lost some of this journal's games"):
        played(8, out="out")
    assert GAMES.read_bytes() == theirs


def test_a_copied_journal_does_not_cut_what_the_original_has_added(here):
    played(4, out="out")
    shutil.copytree("out", "copy")
    played(50, out="out")
    with pytest.raises(ValueError, match="has other games after"):
        played(8, out="copy")
    assert len(GAMES.read_text().splitlines()) == 100


def test_two_benchmarks_cannot_share_a_file_even_while_it_is_empty(here):
    class Intruder:
        def act(self, batch):
            with pytest.raises(ValueError, match=r"another benchmark is using .*games\.jsonl"):
                played(2)
            return batch.masks.argmax(axis=1)

    played(2, Intruder())
    assert len(GAMES.read_text().splitlines()) == 4


def test_games_that_a_crash_has_left_without_their_line_are_written_over(here, monkeypatch):
    def killed(*_):
        raise SystemExit

    played(4, out="out")
    with monkeypatch.context() as patch:
        patch.setattr(journal, "append_after", killed)
        with pytest.raises(SystemExit):
            played(50, out="out")
    os.truncate(GAMES, GAMES.stat().st_size - 100)
    played(8, out="out")
    assert len(set(arena.decisions(GAMES)["games"])) == 16


def test_a_full_disk_leaves_whole_lines(here, monkeypatch):
    class Slow:
        def choose(self, game):
            return game.legal_moves()[0]

    arena.benchmark("pinochle-4p", [Slow(), "random"], 2)  # Compiling would write files too.
    calls = iter(range(9))

    def full_at_the_second_part(descriptor):
        if next(calls) == 1:
            os.ftruncate(descriptor, os.fstat(descriptor).st_size - 100)
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_at_the_second_part)
    with pytest.raises(OSError, match="No space left"):
        played(16, Slow())
    assert GAMES.read_text().count("\n") == len(GAMES.read_text().splitlines()) == 16


def test_a_last_line_that_is_cut_short_costs_only_its_own_game(here):
    played(2)
    os.truncate(GAMES, GAMES.stat().st_size - 100)
    with pytest.warns(UserWarning, match="the last game of games.jsonl is cut short"):
        assert set(arena.decisions(GAMES)["games"]) == {0, 1, 2}
