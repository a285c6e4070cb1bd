"""A damaged or unwritable cache costs a compilation and no more, and Ctrl-C stops one."""

import os
import re
import signal
import subprocess
import sys
from types import FunctionType, ModuleType

import pytest
from numba.core import event
from numba.core.caching import IndexDataCacheFile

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
DAMAGE = {
    "an empty index": ("*.nbi", lambda content: b""),
    "cut code": ("*.nbc", lambda content: content[: len(content) // 2]),
    "partly zeroed code": ("*.nbc", lambda content: content[:300] + bytes(2000) + content[2300:]),
}


def compiles(folder):
    """Whether a new process has to compile. It must get the right answer in any case."""
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder)}
    done = subprocess.run([sys.executable, "-c", SMALL], env=environment, capture_output=True, text=True)
    assert done.stdout == "[[0 1 0]]\n", done.stderr
    return "compiling" in done.stderr


@pytest.mark.lowest
def test_a_damaged_cache_is_compiled_again_and_mended(tmp_path):
    assert compiles(tmp_path)
    for name, (pattern, damaged) in DAMAGE.items():
        (path,) = tmp_path.rglob(pattern)
        path.write_bytes(damaged(path.read_bytes()))
        assert compiles(tmp_path), name
    assert not compiles(tmp_path)


def test_a_cache_folder_that_cannot_be_made_is_done_without(tmp_path):
    (tmp_path / "file").touch()
    assert compiles(tmp_path / "file")


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compile_cache, "cache_folder", lambda *_: tmp_path)


def test_a_cache_write_that_fails_is_done_without(own_cache, monkeypatch):
    tried = []

    def full(*arguments):
        tried.append(True)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(IndexDataCacheFile, "save", full)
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
    monkeypatch.setattr(compile_cache, "_root", lambda: tmp_path)
    folders = []
    for source, processor in [("a = 1", "x"), ("a = 1", "x"), ("a = 2", "x"), ("a = 1", "y")]:
        monkeypatch.setattr(compile_cache, "_source", {"caller": "", "callee": source}.get)
        folders.append(compile_cache.cache_folder.__wrapped__(frozenset(["caller", "callee"]), processor))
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
    for each in (space.get(name) for space in spaces for name in function.__code__.co_names):
        if isinstance(each, FunctionType) and each.__module__.startswith("meldzoo") and each not in seen:
            found |= modules_reached(each, seen)
    return found
