"""The champions' networks alone: the compiled forward pass beside PyTorch and ONNX Runtime, on the same inputs.

All three run on one thread in float32, take turns, and give scores and values. The compiled pass starts from the raw
observations and features. The other two are given their inputs ready, so their times leave out that work.
"""

import io
import os
import pickle
import statistics
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from typing import Annotated

import numpy as np
import onnxruntime
import torch
import typer
from strength import print_head, print_row

from meldzoo import agents, envs
from meldzoo.agents.networks.sources import RawInputs
from meldzoo.agents.self_play import sample_positions

VARIANTS = ("pinochle-2p", "auction-pinochle-4p", "pinella-2p")
SIZES, POSITIONS, ROUNDS = (1024, 1), 2048, 9
# For each target, what limits Numba and PyTorch to its instructions. ONNX Runtime has no such switch.
TARGETS = {
    "this processor": {},
    "AVX2": {"NUMBA_CPU_NAME": "skylake", "ATEN_CPU_CAPABILITY": "avx2", "MKL_ENABLE_INSTRUCTIONS": "AVX2"},
    "SSE2": {"NUMBA_CPU_NAME": "x86-64", "ATEN_CPU_CAPABILITY": "default", "MKL_ENABLE_INSTRUCTIONS": "SSE4_2"},
}
Case = tuple[RawInputs, agents.Inputs]


class Flat(torch.nn.Module):
    """A network with tensors for its arguments and results, as ONNX needs."""

    def __init__(self, network: agents.Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        return self.network(agents.Inputs(*inputs))[:2]


def cases_of(variant: str, size: int) -> list[Case]:
    """Positions with a choice, from the champion's own games."""
    bot = agents.load("champion", variant=variant)
    sample = sample_positions(bot, envs.make_batch(variant, 256, seed=0), 96, 8)
    rows = np.random.default_rng(0).permutation(np.flatnonzero(sample.legal.counts > 1))[: min(POSITIONS, 200 * size)]
    parts = [bot.model.decisions(sample, part) for part in rows.reshape(-1, size)]
    return [(bot.model.source.read(each, slice(0, size)), agents.inputs_of(each, bot.network)) for each in parts]


def in_onnx(network: agents.Network, example: agents.Inputs) -> Callable[[agents.Inputs], list[np.ndarray]]:
    names, file, options = list(agents.Inputs._fields[:5]), io.BytesIO(), onnxruntime.SessionOptions()
    axes = {name: {0: f"{name}_rows"} for name in names}
    torch.onnx.export(Flat(network), example[:5], file, input_names=names, dynamic_axes=axes, dynamo=False)
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file.getvalue(), options)
    used = [each.name for each in session.get_inputs()]
    return lambda inputs: session.run(None, {name: getattr(inputs, name).numpy() for name in used})


@torch.no_grad()
def microseconds(variant: str, cases: list[Case], *, with_onnx: bool) -> list[float]:
    """For a position: compiled, in PyTorch, and perhaps in ONNX Runtime. Their scores must agree."""
    model, network = agents.load("champion", variant=variant).model, agents.load("champion", variant=variant).network

    def compiled(raw: RawInputs, inputs: agents.Inputs) -> np.ndarray:
        scores = np.empty(len(raw.by_action), np.float32)
        model.run(raw, scores, np.empty(len(raw.positions), np.float32))
        return scores

    rivals = [compiled, lambda _, inputs: network(inputs).scores]
    if with_onnx:
        exported = in_onnx(network, cases[0][1])
        rivals.append(lambda _, inputs: exported(inputs)[0])
    for rival in rivals[1:]:
        np.testing.assert_allclose(rival(*cases[-1]), compiled(*cases[-1]), atol=1e-3)
    seconds: list[list[float]] = [[] for _ in rivals]
    for _ in range(ROUNDS):
        for rival, own in zip(rivals, seconds, strict=True):
            began = time.perf_counter()
            for case in cases:
                rival(*case)
            own.append(time.perf_counter() - began)
    return [1e6 * statistics.median(own) / sum(len(raw.positions) for raw, _ in cases) for own in seconds]


def main(target: Annotated[str | None, typer.Option(hidden=True)] = None) -> None:
    """Each target has a process of its own, which is sent the inputs."""
    torch.set_num_threads(1)
    warnings.simplefilter("ignore")  # The exporter has much to say.
    if target:
        for (variant, size), cases in pickle.load(sys.stdin.buffer).items():
            ours, *theirs = microseconds(variant, cases, with_onnx=not TARGETS[target])
            cells = [f"{each:.1f} ({each / ours:.1f})" for each in theirs]
            print_row(target, f"`{variant}`", f"{size:,}", f"{ours:.1f}", *cells, *[""] * (2 - len(cells)))
        return
    inputs = pickle.dumps({(variant, size): cases_of(variant, size) for size in SIZES for variant in VARIANTS})
    print_head("Target", "Champion", "Positions", "Compiled: µs a position", "PyTorch (ratio)", "ONNX Runtime (ratio)")
    for name, limits in TARGETS.items():
        environment = os.environ | limits | ({"NUMBA_CPU_FEATURES": ""} if limits else {})
        subprocess.run([sys.executable, __file__, "--target", name], input=inputs, env=environment, check=True)


if __name__ == "__main__":
    typer.run(main)
