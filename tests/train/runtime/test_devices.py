"""Devices are simulated here, and the real one is used where there is a GPU."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest
import safetensors.torch
import torch
from torch import distributed
from torch.nn.utils import clip_grad

from meldzoo import train
from meldzoo.agents.networks.torch_state import seeded
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime.devices import pick_device
from meldzoo.train.runtime.distributed import Ranks


def same_weights(*runs):
    one, other = (safetensors.torch.load_file(run / "bot.safetensors") for run in runs)
    return all(one[name].equal(other[name]) for name in one)


def test_it_trains_on_a_device_without_foreach_kernels_as_mps_is(here, quick, monkeypatch):
    for name in ("_has_foreach_support", "_device_has_foreach_support"):
        monkeypatch.setattr(clip_grad, name, lambda *_: False)
    assert read_metrics(train.run("pinochle-2p", steps=1, settings=quick))[-1]["losses/entropy"] > 0


@pytest.mark.parametrize(
    ("device", "gpus", "has_nccl", "picked", "uses_nccl"),
    [
        ("auto", 2, True, "cuda:1", True),
        ("auto", 1, True, "cuda:0", False),
        ("cuda", 2, False, "cuda:1", False),
        ("cpu", 2, True, "cpu", False),
    ],
)
def test_a_rank_gets_a_device_that_exists_and_a_back_end_for_it(device, gpus, has_nccl, picked, uses_nccl, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(distributed, "is_nccl_available", lambda: has_nccl)
    twins = Mock(allreduce=lambda tensors: Mock(wait=lambda: tensors[0].mul_(2)))
    monkeypatch.setattr(distributed, "new_group", lambda backend, timeout: backend)
    found, ranks = pick_device(resolve("pinochle-2p", {"device": device})), Ranks(1, 2, twins)
    ranks.connect(found)
    assert (str(found), ranks.gpu_group) == (picked, "nccl" if uses_nccl else None)


@pytest.mark.parametrize("network", [None, "user_networks:Tied"])
def test_runs_in_threads_give_the_weights_that_each_gives_alone(network, here, quick):
    def run(seed):
        return train.run("pinochle-2p", steps=5000, seed=seed, settings=quick | {"network.class": network})

    alone, before = [run(seed) for seed in (1, 2)], torch.get_rng_state()
    with ThreadPoolExecutor(2) as threads:
        assert list(map(same_weights, alone, threads.map(run, (1, 2)))) == [True, True]
    assert torch.get_rng_state().equal(before)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
@pytest.mark.parametrize(
    "more",
    [
        {},
        {"precision": "float32"},
        {"algorithm": "dmc"},
        *({"network.class": f"user_networks:{name}"} for name in ("Tied", "Lazy")),
    ],
    ids=str,
)
def test_on_cuda_a_resumed_run_has_the_weights_of_an_unbroken_one(more, here, quick):
    settings = (
        quick | more | {"device": "cuda", "deals": 256, "opponents.pool": 1, "ppo.anneal": False, "dmc.anneal": False}
    )
    part, whole = (train.run("pinella-2p", steps=steps, settings=settings) for steps in (1, 60_000))
    assert not same_weights(part, whole)
    assert same_weights(train.resume(part, steps=60_000), whole)
    assert not torch.are_deterministic_algorithms_enabled()


def test_on_cuda_the_generator_is_seeded_and_the_kernels_are_deterministic_for_a_while(monkeypatch):
    calls = []
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: "before")
    monkeypatch.setattr(torch.cuda, "manual_seed", calls.append)
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, device: calls.append(state))
    with seeded(7, torch.device("cuda", 0)):
        assert torch.are_deterministic_algorithms_enabled()
    assert (calls, torch.are_deterministic_algorithms_enabled()) == ([7, "before"], False)
    assert torch.utils.deterministic.fill_uninitialized_memory
