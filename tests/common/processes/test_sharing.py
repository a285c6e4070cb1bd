import os

import pytest
from user_hooks import slow_at_home

from meldzoo.common.processes import sharing


@pytest.mark.slow
@pytest.mark.parametrize("helpers_fail", [False, True])
def test_every_job_is_done_in_order_whoever_does_it(tmp_path, monkeypatch, helpers_fail):
    monkeypatch.setattr(sharing, "DELAY_SECONDS", 0)
    jobs = [(number, os.getpid(), tmp_path / "helped", helpers_fail) for number in range(3)]
    numbers, processes = zip(*sharing.shared_map(slow_at_home, jobs, 2), strict=True)
    assert (numbers, len(set(processes))) == ((0, 1, 2), 1 if helpers_fail else 2)


def test_short_work_starts_no_process_and_what_cannot_be_sent_is_done_here(monkeypatch):
    started = []
    monkeypatch.setattr(sharing, "DELAY_SECONDS", 600)
    monkeypatch.setattr(sharing, "Child", lambda *given, **_: started.append(given))
    assert (sharing.shared_map(abs, [-1, -2], 2), sharing.shared_map(lambda job: -job, [1, 2], 2)) == ([1, 2], [-1, -2])
    assert started == []
