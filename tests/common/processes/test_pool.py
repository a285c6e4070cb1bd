import operator
import os
import time
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

import pytest
from user_hooks import slow_at_home

from meldzoo.common.processes import pool
from meldzoo.common.processes.pool import ChildPool, in_order, with_helpers


def test_a_pool_is_an_executor_that_outlives_a_childs_exception_and_its_death():
    with ChildPool(2) as executor:
        assert isinstance(executor, Executor)
        assert list(executor.map(operator.add, [1, 2, 3], [10, 20, 30])) == [11, 22, 33]
        assert isinstance(executor.submit(operator.truediv, 1, 0).exception(), ZeroDivisionError)
        assert isinstance(executor.submit(os._exit, 3).exception(), ChildProcessError)
        last = executor.submit(int, "11", base=2)
    assert last.result(timeout=0) == 3
    with pytest.raises(RuntimeError, match="shut down"):
        executor.submit(abs, 1)


def test_closing_a_pool_ends_a_busy_child_and_cancels_what_waits():
    executor = ChildPool(1)
    busy, waiting = (executor.submit(time.sleep, 600) for _ in range(2))
    while not busy.running():
        time.sleep(0.01)
    executor.close()
    assert isinstance(busy.exception(timeout=60), ChildProcessError)
    assert waiting.cancelled()


def test_a_pool_that_saves_gives_each_call_a_new_child():
    with ChildPool(1, saves=True) as executor:
        assert len({executor.submit(os.getpid).result() for _ in range(2)}) == 2


def test_any_executor_can_share_the_jobs():
    with ThreadPoolExecutor(2) as executor:
        done = list(in_order(range(50), operator.neg, partial(executor.submit, operator.neg), ahead=4))
    assert done == [(job, -job) for job in range(50)]


@pytest.mark.slow
@pytest.mark.parametrize("helpers_fail", [False, True])
def test_every_job_is_done_in_order_whoever_does_it(tmp_path, monkeypatch, helpers_fail):
    monkeypatch.setattr(pool, "DELAY_SECONDS", 0)
    jobs = [(number, os.getpid(), tmp_path / "helped", helpers_fail) for number in range(3)]
    numbers, processes = zip(*(outcome for _, outcome in with_helpers(jobs, slow_at_home, 2)), strict=True)
    assert numbers == (0, 1, 2)
    assert len(set(processes)) == (1 if helpers_fail else 2)


def test_short_work_starts_no_process(monkeypatch):
    started = []
    monkeypatch.setattr(pool, "DELAY_SECONDS", 600)
    monkeypatch.setattr(pool, "Child", lambda *given, **_: started.append(given))
    assert list(with_helpers([-1, -2], abs, 2)) == [(-1, 1), (-2, 2)]
    assert started == []
