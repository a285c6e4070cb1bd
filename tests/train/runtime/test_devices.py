"""Devices are simulated here, and the real one is used where there is a GPU."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from unittest.mock import Mock

import pytest
import safetensors.torch
import torch
from torch import distributed
from torch.nn.utils import clip_grad

from meldzoo import train
from meldzoo.agents.networks.torch_state import seeded
from meldzoo.train import device_trial
from meldzoo.train.config import resolve
from meldzoo.train.reporting.metrics import read_metrics
from meldzoo.train.runtime import devices, worker_processes
from meldzoo.train.runtime.devices import pick_device
from meldzoo.train.runtime.distributed import Ranks


def same_weights(*runs):
    one, other = (safetensors.torch.load_file(run / "bot.safetensors") for run in runs)
    return all(one[name].equal(other[name]) for name in one)


@pytest.fixture
def gpu(monkeypatch):
    """One that PyTorch calls available. The mock stands for running a kernel on it."""
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(os, "environ", {key: value for key, value in os.environ.items() if "CUBLAS" not in key})
    monkeypatch.setattr(devices, "_run_kernels", kernels := Mock())
    return kernels


def test_a_gpu_without_kernels_is_left_for_the_cpu_with_a_word_unless_it_was_asked_for(gpu, here, quick):
    gpu.side_effect = RuntimeError("CUDA error: no kernel image is available\nCompile with ...")
    with pytest.warns(
        UserWarning, match=r"training on the CPU, since .* \(CUDA error: no kernel image is available\)$"
    ):
        train.run("pinochle-2p", steps=1, settings=quick | {"device": "auto"})
    with pytest.raises(ValueError, match=r"no kernel image is available\); set device to auto or cpu"):
        train.run("pinochle-2p-gpu", steps=1)


@pytest.mark.parametrize(("cores", "faster"), [(2, "cuda"), (4, "cpu")])
def test_auto_sets_the_gpu_against_all_the_workers_that_the_cpu_would_have(gpu, cores, faster, monkeypatch, capsys):
    monkeypatch.setattr(device_trial, "steps_a_second", lambda _, device, **more: {"cuda": 30, "cpu": 10}[device])
    for module in (device_trial, worker_processes):
        monkeypatch.setattr(module, "cores", lambda: cores)
    assert device_trial.faster_device(resolve("pinochle-2p", {})) == faster
    assert f"Training on {faster}. In a trial, cuda made 30 steps a second" in capsys.readouterr().err
    assert "CUBLAS_WORKSPACE_CONFIG" not in os.environ


def test_the_trial_runs_no_hook_of_the_users(quick):
    config = resolve("pinochle-2p", quick | {"reward": "user_hooks:divided_by_zero"})
    assert device_trial.steps_a_second(config, deals=8) > 0


def test_a_run_that_auto_began_on_the_cpu_resumes_there(here, quick, monkeypatch, request):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    run = train.run("pinochle-2p", steps=1, settings=quick | {"device": "auto"})
    kernels = request.getfixturevalue("gpu")
    assert (read_metrics(train.resume(run, steps=3000))[-1]["steps"] >= 3000, kernels.called) == (True, False)


@pytest.mark.parametrize(
    ("setting", "on_machine", "processes", "threads"), [("auto", 1, 1, 16), ("auto", 2, 4, 2), (3, 2, 4, 3)]
)
def test_the_cores_are_shared_out_among_the_processes(setting, on_machine, processes, threads, monkeypatch):
    monkeypatch.setattr(devices, "cores", lambda: 16)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", str(on_machine))
    config = resolve("pinochle-2p", {"game_threads": setting})
    assert devices.game_threads(config, Ranks(0, processes, workers=Mock())) == threads


def test_the_game_threads_change_no_weight(here, quick):
    settings = quick | {"deals": 300, "workers": 1, "opponents.heuristic": 0.1, "evaluation.against": []}
    assert same_weights(*(train.run("pinochle-2p", steps=1, settings=settings | {"game_threads": n}) for n in (1, 2)))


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
@pytest.mark.usefixtures("gpu")
def test_a_rank_gets_a_device_that_exists_and_a_back_end_for_it(device, gpus, has_nccl, picked, uses_nccl, monkeypatch):
    monkeypatch.setenv("LOCAL_RANK", "1")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: gpus)
    monkeypatch.setattr(distributed, "is_nccl_available", lambda: has_nccl)
    twins = Mock(allreduce=lambda tensors: Mock(wait=lambda: tensors[0].mul_(2)))
    monkeypatch.setattr(distributed, "new_group", lambda backend, timeout: backend)
    found, ranks = pick_device(device), Ranks(1, 2, twins)
    ranks.connect(found)
    assert (str(found), ranks.gpu_group) == (picked, "nccl" if uses_nccl else None)


@pytest.mark.parametrize("network", [None, "user_networks:Tied"])
@pytest.mark.slow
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
        quick | more | {"device": "cuda", "deals": 600, "opponents.pool": 1, "ppo.anneal": False, "dmc.anneal": False}
    )
    part, whole = (train.run("pinella-2p", steps=steps, settings=settings) for steps in (1, 200_000))
    assert not same_weights(part, whole)
    assert same_weights(train.resume(part, steps=200_000), whole)
    assert not torch.are_deterministic_algorithms_enabled()


def test_on_cuda_the_generator_is_seeded_and_the_kernels_are_deterministic_for_a_while(monkeypatch):
    calls = []
    monkeypatch.setattr(torch.cuda, "get_rng_state", lambda device: "before")
    monkeypatch.setattr(torch.cuda, "manual_seed", calls.append)
    monkeypatch.setattr(torch.cuda, "set_rng_state", lambda state, device: calls.append(state))
    monkeypatch.setattr(torch.cuda, "device", lambda device: nullcontext(calls.append(device.index)))
    with seeded(7, torch.device("cuda", 1)):
        assert torch.are_deterministic_algorithms_enabled()
        assert not torch.backends.cuda.mem_efficient_sdp_enabled()
    assert (calls, torch.are_deterministic_algorithms_enabled()) == ([1, 7, "before"], False)
    assert torch.utils.deterministic.fill_uninitialized_memory
