"""A damaged or unwritable cache costs a compilation and no more, and Ctrl-C stops one."""

import os
import signal
import subprocess
import sys

import pytest
from numba.core import event
from numba.core.caching import IndexDataCacheFile

from meldzoo.envs import compile_cache
from meldzoo.envs.jit import entry

SMALL = """
import numpy as np
from meldzoo.envs.loops import fill_masks
masks = np.ones((1, 3), np.int8)
fill_masks(np.array([1], np.int16), np.array([0, 1]), masks)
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
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folders = []
    for source, processor in [("a = 1", "x"), ("a = 1", "x"), ("a = 2", "x"), ("a = 1", "y")]:
        (tmp_path / "callee.py").write_text(source)
        folders.append(compile_cache.cache_folder.__wrapped__(tmp_path, processor))
    assert (folders[0] == folders[1], len(set(folders))) == (True, 3)
