"""Compiled code gives what the first release gave, on this processor and on the others that users have."""

import json
import os
import platform
import subprocess
import sys
from pathlib import Path

import pytest
from fingerprints import fingerprint
from llvmlite.binding import get_host_cpu_features

TESTS = Path(__file__).parent
RELEASED = json.loads((TESTS / "samples" / "fingerprints.json").read_text())

AVX2 = ["avx2", "fma", "bmi", "bmi2", "lzcnt", "movbe"]
NEEDS = {"x86-64": [], "skylake": AVX2, "znver2": AVX2}

EVERY_ENTRY_POINT = """
import gc, json
from fingerprints import fingerprint
from meldzoo import agents, arena, envs, train
from meldzoo.envs.trees.building import built
from forward_passes import CASES, check_against_pytorch

found = {variant: fingerprint(variant) for variant in envs.VARIANTS}
for variant in envs.VARIANTS:
    batch, game = envs.make_batch(variant, 1, seed=0, history=True), envs.new_game(variant, seed=0)
    for _ in range(20):
        (after := game.copy()).step(action := batch.legal.actions[-1:])
        if after.over:  # The highest bids soon end a deal, and the batch would deal anew.
            break
        game.step(action)
        batch.step(action)
    assert envs.from_events(variant, 0, game.events(0)).table(0) == game.table(0)
    assert batch.history(99).tolist() == envs.batch_of([game]).history(99).tolist()
    train.run(variant, steps=1, settings={"deals": 8, "evaluation.deals": 2, "evaluation.against": ["champion"]})
for variant in ("pinochle-2p", "pinella-2p"):
    tiny = envs.spec(variant).named_rules["tiny"]
    assert arena.solve(variant, **tiny).exploitability < 0.01 < arena.exploitability(variant, "heuristic", **tiny)
    assert arena.exact_margin(variant, "equilibrium", "random", **tiny) > 0
    built(envs.spec(variant), envs.spec(variant).options(tiny))
envs.Decisions(envs.make_batch("double-deck-pinochle-4p", 1, seed=0).resample(0, bidding="club"), bidding="club")
for case in CASES:
    check_against_pytorch(*case)
agents.Beliefs(agents.load("heuristic"), "pinochle-2p")
ours = [each for each in gc.get_objects() if type(each).__name__ == "CPUDispatcher" and "meldzoo" in each.__module__]
print(json.dumps([found, len(ours), [each.__qualname__ for each in ours if not each.signatures]]))
"""


@pytest.mark.parametrize("variant", RELEASED)
@pytest.mark.lowest
def test_games_observations_rewards_and_the_heuristic_are_as_released(variant):
    assert fingerprint(variant) == RELEASED[variant]


@pytest.mark.parametrize(
    "target",
    [pytest.param(name, marks=pytest.mark.slow if name == "skylake" else pytest.mark.release) for name in NEEDS],
)
def test_every_entry_point_gives_the_same_on_another_processor(target, here):
    if platform.machine() not in ("x86_64", "AMD64") or not all(map(get_host_cpu_features().get, NEEDS[target])):
        pytest.skip(f"this machine cannot execute code for {target}")
    environment = os.environ | {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": "", "PYTHONPATH": str(TESTS)}
    found, entry_points, never_run = json.loads(
        subprocess.check_output([sys.executable, "-c", EVERY_ENTRY_POINT], env=environment)
    )
    assert {variant: found[variant] for variant in RELEASED} == RELEASED
    assert (entry_points > 40, never_run) == (True, [])
