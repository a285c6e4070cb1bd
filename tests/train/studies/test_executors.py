"""A study on an executor of the user's ends with the figures of a plain one."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from meldzoo import train
from meldzoo.cli import main
from meldzoo.train.runtime.folder import has_trained

STUDY = {
    "variant": "pinochle-2p",
    "steps": 60_000,
    "deals": 32,
    "seeds": [1, 2],
    "ppo": {"minibatches": 2},
    "evaluation": {"deals": 4, "against": ["random"], "every": 10**9},
    "checkpoint_seconds": 0,
}


@pytest.mark.release
def test_threads_and_a_dask_cluster_that_loses_a_worker_give_the_plain_figures(here, capsys):
    from distributed import LocalCluster

    plain = train.study(STUDY, out="plain").settings[0].by_seed
    with ThreadPoolExecutor(2) as threads:
        assert train.study(STUDY, out="threads", executor=threads).settings[0].by_seed == plain

    (here / "study.yaml").write_text(json.dumps(STUDY))
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        worker, were_done = psutil.Process(cluster.workers[0].pid), []

        def kill_it_in_training():
            while not all(has_trained(here / f"study/seed={seed}") for seed in (1, 2)):
                time.sleep(0.02)
            were_done.extend(here.glob("study/*/result.json"))
            worker.kill()

        threading.Thread(target=kill_it_in_training, daemon=True).start()
        assert main(["study", "study.yaml", "--cluster", cluster.scheduler_address, "--json"]) == 0
        assert (worker.is_running(), were_done) == (False, [])
    assert json.loads(capsys.readouterr().out)["settings"][0]["by_seed"] == plain


@pytest.mark.parametrize("more", [{"executor": "threads"}, {"executor": ThreadPoolExecutor(), "jobs": 2}])
def test_an_executor_must_be_one_and_takes_no_jobs(more, here):
    with pytest.raises(ValueError, match=r"concurrent\.futures\.Executor"):
        train.study(STUDY, out="study", **more)
