"""A damaged or unwritable cache costs a compilation and no more, and Ctrl-C stops one."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import FunctionType, ModuleType

import pytest
from numba.core import event

from meldzoo import envs
from meldzoo.agents.heuristics.rating import rating_loop
from meldzoo.envs.core import compile_cache
from meldzoo.envs.core.jit import entry

SMALL = """
import numpy as np
from meldzoo.envs.core.loops import fill_masks
masks = np.ones((1, 3), np.int8)
fill_masks(np.array([1]), np.array([0, 1]), masks)
print(masks)
"""
# Permissions would not stop root, so every write to the cache is refused by an audit hook.
READ_ONLY = """
import os, sys
def refuse_writes(event, arguments):
    is_write = event in ("os.mkdir", "os.utime") or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
    if is_write and str(arguments[0]).startswith(os.environ["NUMBA_CACHE_DIR"]):
        raise OSError(30, "Read-only file system")
sys.addaudithook(refuse_writes)
"""
DAMAGE = {
    "emptied": lambda content: b"",
    "cut": lambda content: content[: len(content) // 2],
    "partly zeroed": lambda content: content[:300] + bytes(2000) + content[2300:],
}


def compiles(folder, code=SMALL):
    """What a new process says, if it has to compile. It must get the right answer in any case."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.stdout == "[[0 1 0]]\n", done.stderr
    return done.stderr * ("compiling" in done.stderr)


@pytest.mark.lowest
@pytest.mark.slow
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    assert compiles(tmp_path)
    (path,) = filter(Path.is_file, tmp_path.rglob("*"))
    assert len(str(path.relative_to(tmp_path))) < 60  # Windows allows the whole path 260 characters.
    for name, damaged in DAMAGE.items():
        path.write_bytes(damaged(path.read_bytes()))
        assert compiles(tmp_path), name
    assert not compiles(tmp_path)


def test_a_cache_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written: set NUMBA_CACHE_DIR" in compiles(tmp_path / "file")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no password database")
def test_a_user_with_no_home_folder_does_without_a_cache(here):
    no_account = "import pwd, unittest.mock; pwd.getpwuid = unittest.mock.Mock(side_effect=KeyError)\n"
    done = subprocess.run(
        [sys.executable, "-c", no_account + SMALL], env={}, capture_output=True, text=True, check=True
    )
    assert "There is no home folder: set NUMBA_CACHE_DIR" in done.stderr
    assert not list(here.iterdir())


@pytest.mark.slow
def test_a_cache_that_is_warm_but_read_only_is_used(tmp_path):
    assert "the first time only" in compiles(tmp_path)
    assert not compiles(tmp_path, READ_ONLY + SMALL)


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compile_cache, "cache_folder", lambda *_: tmp_path)


def test_a_cache_write_that_fails_is_done_without(own_cache, monkeypatch):
    tried = []

    def full(*arguments):
        tried.append(True)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert (entry("test")(lambda number: number + 1)(1), tried) == (2, [True])


def test_ctrl_c_stops_a_compilation_even_from_a_callback_that_swallows_it(own_cache):
    class Swallowing(event.Listener):
        sent = False

        def on_start(self, _):
            try:
                if not self.sent:
                    self.sent = True
                    signal.raise_signal(signal.SIGINT)
            except KeyboardInterrupt:
                pass

        def on_end(self, _):
            pass

    function, before = (
        entry("test")(lambda number: number + 2),
        signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    with event.install_listener("numba:llvm_lock", Swallowing()), pytest.raises(KeyboardInterrupt):
        function(1)
    assert (function(1), signal.signal(signal.SIGINT, before)) == (3, signal.default_int_handler)


def test_a_change_to_a_source_or_another_processor_gives_a_new_cache(tmp_path, monkeypatch):
    folders = []
    for source, processor in [("a = 1", "x"), ("a = 1", "x"), ("a = 2", "x"), ("a = 1", "y")]:
        monkeypatch.setattr(compile_cache, "_source", {"caller": "", "callee": source}.get)
        folders.append(compile_cache.cache_folder.__wrapped__(tmp_path, frozenset(["caller", "callee"]), processor))
    assert (folders[0] == folders[1], len(set(folders))) == (True, 3)


def test_a_games_cache_depends_on_all_that_it_is_compiled_from_and_not_on_colours_words_or_other_games(variant):
    spec = envs.spec(variant)
    for loop in [
        *spec.rule_loops,
        *spec.observation_loops,
        spec.feature_loop(0),
        rating_loop(spec.definition.heuristic),
    ]:
        sources = compile_cache.sources_of(loop.py_func)
        assert modules_reached(loop.py_func, set()) <= sources
        other_game = "pinochle" if "pinella" in variant else "pinella"
        assert [name for name in sources if re.search(f"render|presentation|notation|{other_game}", name)] == []


def modules_reached(function, seen):
    """By following the names in its code, which is how Numba finds its callees."""
    seen.add(function)
    cells = [cell.cell_contents for cell in function.__closure__ or ()]
    spaces = [function.__globals__, *(vars(cell) for cell in cells if isinstance(cell, ModuleType))]
    found = {function.__module__}
    for each in (*cells, *(space.get(name) for space in spaces for name in function.__code__.co_names)):
        if isinstance(each, FunctionType) and each.__module__.startswith("meldzoo") and each not in seen:
            found |= modules_reached(each, seen)
    return found
