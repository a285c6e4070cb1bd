import operator
import os
import subprocess
import sys
import time

import pytest
from filelock import FileLock

from meldzoo.common.processes import child
from meldzoo.common.processes.child import Child, describe
from meldzoo.common.processes.cores import cores

pytestmark = pytest.mark.lowest

# No guard. The child takes a lock, which the system lets go of only when the child has ended.
PARENT = """
import time
from meldzoo.common.processes.child import Child

print("begun", flush=True)
child = Child(saves={saves})
child.call(exec, "import builtins, filelock; builtins.lock = filelock.FileLock('lock'); lock.acquire()", {{}}).result()
child.call(time.sleep, 600)
print("locked", flush=True)
time.sleep(600)
"""


@pytest.fixture
def running():
    yield (started := Child())
    started.end()


def test_calls_are_answered_in_order_whatever_the_child_prints_or_reads(running):
    calls = [(print, "noise"), (os.write, 1, b"noise"), (eval, "open(0, closefd=False).read()"), (os.getpid,)]
    *answers, process = [each.result() for each in [running.call(*call) for call in calls]]
    assert (answers, process != os.getpid()) == ([None, 5, ""], True)


def test_a_child_can_load_a_library_that_looks_at_standard_input(running):
    """On Windows this waits for ever if a thread is reading there."""
    assert running.call(eval, "int(__import__('numpy').ones(3).sum())").result(timeout=120) == 3


def test_an_exception_comes_back_with_its_traceback_and_the_child_goes_on(running):
    fault = running.call(exec, "def mine(): return {}['key']\nmine()", {}).exception()
    assert (type(fault), "in mine" in str(fault.__cause__), describe(fault)) == (KeyError, True, "KeyError: 'key'")
    odd = running.call(exec, "class Odd(Exception): pass\nraise Odd('no other process has me')", {}).exception()
    assert "no other process has me" in str(odd)
    assert running.call(operator.add, 1, 2).result() == 3


def test_a_death_is_told_with_the_last_words_to_every_call(running):
    first = running.call(exec, "import os; os.write(2, b'farewell'); os._exit(3)")
    for call in (first, running.call(abs, 1)):
        with pytest.raises(ChildProcessError, match="status 3, after printing: farewell"):
            call.result(timeout=60)


def test_no_wait_for_a_child_to_start_is_endless(monkeypatch):
    monkeypatch.setattr(child, "START_SECONDS", 0.2)
    monkeypatch.setattr(child, "BOOTSTRAP", "import time; time.sleep(600)")
    with pytest.raises(ChildProcessError, match=r"did not start in 0\.2 seconds"):
        Child().call(abs, 1).result(timeout=60)


@pytest.mark.parametrize("saves", [False, True])
def test_a_script_needs_no_guard_and_a_busy_child_ends_when_its_parent_is_killed(here, saves):
    (here / "parent.py").write_text(PARENT.format(saves=saves))
    with subprocess.Popen([sys.executable, "parent.py"], stdout=subprocess.PIPE, text=True) as parent:
        assert [parent.stdout.readline() for _ in range(2)] == ["begun\n", "locked\n"]
        with pytest.raises(TimeoutError):
            FileLock("lock").acquire(blocking=False)
        time.sleep(0.1)
        parent.kill()
    with FileLock("lock", timeout=60) as lock:
        assert lock.is_locked


def test_the_cores_are_physical_ones_within_a_containers_quota(monkeypatch):
    from loky.backend import context

    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(context, "_cpu_count_affinity_set", lambda: None)
    monkeypatch.setattr(context, "_count_physical_cores", lambda _: (32, None))
    for quota, expected in [(64, 32), (2, 2)]:
        monkeypatch.setattr(context, "_cpu_count_cgroup", lambda _, quota=quota: quota)
        assert cores() == expected
