import os
import subprocess
import sys
import threading
import time

import pytest

from meldzoo.common.threads import in_parts

TWO_AT_ONCE = """
import os, threading
from meldzoo.common.threads import in_parts

def two_at_once():
    both = threading.Barrier(2, timeout=20)
    return sorted(in_parts(lambda part: both.wait(), 4096, 2))

two_at_once()
"""


def printed_by(script):
    command = [sys.executable, "-W", "ignore", "-c", TWO_AT_ONCE + script]
    return subprocess.run(command, capture_output=True, text=True, timeout=100, input="").stdout.strip()


@pytest.mark.parametrize(
    ("rows", "threads", "most"), [(0, 4, 9), (5, 4, 2), (1000, 1, 300), (1000, 3, 999), (999, 9, 64)]
)
def test_the_parts_cover_the_rows_in_order(rows, threads, most):
    parts = in_parts(lambda part: range(rows)[part], rows, threads, most_rows=most)
    assert ([row for part in parts for row in part], max(map(len, parts)) <= most) == (list(range(rows)), True)


@pytest.mark.parametrize("is_in_caller", [True, False])
def test_ctrl_c_or_a_fault_comes_out_once_no_thread_is_at_work(is_in_caller):
    both, finished, caller = threading.Barrier(2, timeout=20), [], threading.current_thread()

    def work(part):
        both.wait()
        if (threading.current_thread() is caller) == is_in_caller:
            raise KeyboardInterrupt
        time.sleep(0.05)
        finished.append(part)

    with pytest.raises(KeyboardInterrupt):
        in_parts(work, 4096, 2)
    assert len(finished) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_the_child_of_a_fork_has_threads_of_its_own():
    assert printed_by("if not os.fork(): print(two_at_once(), flush=True); os._exit(0)\nos.wait()") == "[0, 1]"


def test_a_thread_that_outlives_the_main_one_does_the_parts_itself():
    late = "threading.main_thread().join() or print(in_parts(lambda part: part.stop, 4096, 2))"
    assert printed_by(f"threading.Thread(target=lambda: {late}).start()") == "[2048, 4096]"
