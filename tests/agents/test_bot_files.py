import json
import sys

import numpy as np
import pytest
import safetensors.torch
from safetensors import safe_open

from meldzoo import agents, arena, envs, train

NETWORK = """
from torch import nn
from meldzoo import envs

class Net(nn.Module):
    def __init__(self, variant, extra=1):
        super().__init__()
        seen = envs.new_game(variant).observe(0)
        self.layer = self.tied = nn.Linear(len(seen["observation"]), len(seen["action_mask"]) + extra)

    def forward(self, observations):
        out = self.layer(nn.functional.dropout(observations, 0.1, self.training))
        return out[:, :-1], out[:, -1]
"""


def rewritten(trained, path, **changes):
    with safe_open(trained / "bot.safetensors", "pt") as file:
        metadata = json.loads(file.metadata()["meldzoo"]) | changes
    safetensors.torch.save_file(
        safetensors.torch.load_file(trained / "bot.safetensors"), path, {"meldzoo": json.dumps(metadata)}
    )
    return path


def test_a_saved_bot_plays_as_before(trained, tmp_path):
    bot, batch = agents.load(trained), envs.make_batch("pinochle-2p", 64, seed=0)
    bot._save(tmp_path / "copy.safetensors")
    assert np.array_equal(agents.load(tmp_path / "copy.safetensors")._scores(batch), bot._scores(batch))


@pytest.mark.parametrize("length", [0, 5, 200, -100])
def test_a_file_that_is_cut_short(trained, tmp_path, length):
    (tmp_path / "bot.safetensors").write_bytes((trained / "bot.safetensors").read_bytes()[:length])
    with pytest.raises(ValueError, match="cut short"):
        agents.load(tmp_path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 2}, "upgrade meldzoo"),
        ({"observation_version": 1}, "version 1 of the observation"),
        ({"variant": "auction-3p"}, "needs a later meldzoo"),
        ({"network": {"width": 7}}, "do not fit"),
        ({"kind": "checkpoint"}, "not a meldzoo bot file"),
    ],
)
def test_a_file_from_elsewhere(trained, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        agents.load(rewritten(trained, tmp_path / "other.safetensors", **changes))


def test_a_bot_refuses_another_variant_and_warns_of_other_rules(trained):
    with pytest.raises(ValueError, match="plays pinochle-2p, not pinochle-3p"):
        arena.benchmark("pinochle-3p", [trained, "random"], 2)
    with pytest.warns(UserWarning, match="must_beat='never', not 'always'"):
        arena.benchmark("pinochle-2p", [trained, "random"], 2, must_beat="always")


@pytest.mark.parametrize("algorithm", ["ppo", "dmc"])
def test_a_users_network_trains_and_its_file_imports_nothing(here, quick, algorithm):
    module = f"nets_for_{algorithm}"
    (here / f"{module}.py").write_text(NETWORK)
    settings = quick | {"network.class": f"{module}:Net", "algorithm": algorithm, "opponents.pool": 1}
    run = train.resume(train.run("pinella-2p", steps=2000, settings=settings), steps=5000)
    again = train.resume(train.run("pinella-2p", steps=2000, settings=settings), steps=5000)
    weights = [safetensors.torch.load_file(each / "bot.safetensors")["own.layer.weight"] for each in (run, again)]
    assert weights[0].equal(weights[1])
    build = sys.modules.pop(module).Net
    with pytest.raises(ValueError, match="pass the class"):
        agents.load(run)
    assert module not in sys.modules
    assert agents.load(run, network=build).choose(envs.new_game("pinella-2p", seed=0)).startswith(("draw", "take"))
    with pytest.raises(ValueError, match="must return scores of shape"):
        train.run("pinella-2p", steps=1, settings=settings | {"network.arguments.extra": 2})
