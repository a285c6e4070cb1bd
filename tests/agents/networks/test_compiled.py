import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from forward_passes import CASES, check_against_pytorch, positions, random_model

from meldzoo import agents, envs
from meldzoo.agents.networks import compiled, forward_loops

VARIANT = "pinochle-2p"


@pytest.mark.parametrize(("variant", "settings"), CASES, ids=str)
@pytest.mark.lowest
def test_the_compiled_pass_gives_pytorchs_scores_and_values(variant, settings):
    check_against_pytorch(variant, settings)


def test_the_plain_twins_of_the_vector_instructions_give_the_same(monkeypatch):
    batch = positions(VARIANT, 4)
    model = random_model(*CASES[3], batch).for_play()
    fast = model.infer_all(batch)
    monkeypatch.setattr(compiled, "forward", forward_loops.forward.py_func)
    for plain, vectors in zip(model.infer_all(batch), fast, strict=True):
        np.testing.assert_allclose(plain, vectors, rtol=1e-4, atol=1e-4)


@pytest.mark.release
def test_the_pass_stays_within_its_arrays():
    code = "from forward_passes import *; [check_against_pytorch(*case) for case in CASES]"
    checked = os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    assert subprocess.run([sys.executable, "-c", code], env=checked).returncode == 0


def test_a_score_owes_nothing_to_the_batch_the_threads_or_a_copy_of_the_bot():
    champion, batch = agents.load("champion", variant=VARIANT), positions(VARIANT, 200)
    scores = champion.scores(batch)
    assert np.array_equal(champion.scores(batch.take([77])), scores[batch.legal.rows == 77])
    batch.threads = 3
    assert np.array_equal(pickle.loads(pickle.dumps(champion)).scores(batch), scores)


def test_a_bot_and_its_clones_play_as_its_network_once_that_is_taken_and_changed():
    bot, batch = agents.load("champion", variant=VARIANT), envs.make_batch(VARIANT, 8, seed=0)
    clone, before, identity = bot.clone(), bot.scores(batch), bot.identity(batch.spec)
    network = bot.network
    assert bot.identity(batch.spec) == identity
    with torch.no_grad():
        network.score[-1].bias += 5
    assert clone.scores(batch) == pytest.approx(before + 5, abs=1e-3)
    assert bot.identity(batch.spec) != identity


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16, torch.float64])
def test_a_built_in_network_that_was_saved_in_other_floats_plays_in_float32(dtype, here):
    network, batch = agents.CardNetworkV1(VARIANT).to(dtype), envs.make_batch(VARIANT, 8, seed=0)
    bot = agents.load(agents.save(network, "bot.safetensors", variant=VARIANT))
    with torch.no_grad():
        wanted = network.float()(agents.inputs_of(batch, network)).scores.numpy()
    assert bot.scores(batch) == pytest.approx(wanted, abs=1e-5)


def test_weights_that_overflow_are_refused_and_not_played():
    model = random_model(*CASES[3], batch := positions(VARIANT, 4))
    with torch.no_grad():
        for weights in model.network.parameters():
            weights *= 1e12
    with pytest.raises(FloatingPointError, match="not finite"):
        batch.legal.best(model.for_play().infer_all(batch)[0])
