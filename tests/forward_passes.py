"""The compiled forward pass beside PyTorch's. The test of other processors runs this too."""

import numpy as np
import torch

from meldzoo import agents, envs
from meldzoo.agents.networks.architectures import ARCHITECTURES
from meldzoo.agents.networks.building import new_model
from meldzoo.agents.networks.compiled import CompiledModel
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.self_play import sample_positions

SHAPES = {
    "pinochle-2p": {"features_version": 1, "suit_width": 96, "width": 160, "action_width": 20},
    "pinella-2p": {"features_version": 2, "suit_width": 7, "width": 65, "action_width": 128},
    "auction-pinochle-4p": {"features_version": 1, "width": 224, "action_width": 33},
}
CASES = [(variant, {"architecture": name} | shape) for name in ARCHITECTURES for variant, shape in SHAPES.items()]
CASES += [("auction-pinochle-4p", {"architecture": name, "features": False}) for name in ("card-v0", "card-v1")]


def random_model(variant, settings, batch):
    """Calibrated, and with no weight left at zero."""
    model = new_model(envs.spec(variant), NetworkConfig(**settings), None)
    model.network.calibrate(model.reader().read(envs.Decisions(batch)))
    with torch.no_grad():
        for weights in model.network.parameters():
            weights.add_(torch.randn(weights.shape, generator=torch.Generator().manual_seed(0)), alpha=0.1)
    return model


def positions(variant, games=40):
    batch = envs.make_batch(variant, games, seed=0, match=True, scores=[300, 100], history=True)
    return sample_positions(agents.load("heuristic"), batch, 60, 12)


def check_against_pytorch(variant, settings):
    model = random_model(variant, settings, batch := positions(variant))
    compiled = model.for_play()
    assert isinstance(compiled, CompiledModel)
    for ours, theirs in zip(compiled.infer_all(batch), model.infer_all(batch), strict=True):
        assert theirs.std() > 1e-3
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-4)
