import numpy as np
import pytest
import torch

from meldzoo import agents, envs
from meldzoo.agents.self_play import sample_positions
from meldzoo.train.config import resolve
from meldzoo.train.runtime.distributed import Ranks
from meldzoo.train.trainer import Trainer


@pytest.mark.parametrize("variant", ["pinochle-2p", "pinella-2p"])
def test_a_preset_begins_with_centred_inputs(variant):
    network = Trainer(resolve(variant, {"device": "cpu"}), Ranks()).network
    sample = sample_positions(agents.load("heuristic"), envs.make_batch(variant, 128, seed=0), 96, 4)
    sample = sample.subset(np.flatnonzero(sample.legal.counts > 1))
    inputs = agents.inputs_of(sample, network)
    assert max(each.mean(0).abs().max() for each in (inputs.positions, inputs.action_features)) < 0.2
    assert agents.inputs_of(sample).positions.mean(0).max() > 0.7


@pytest.mark.parametrize("name", ["CardNetwork", "CardNetworkV1", "FeatureNetwork"])
@pytest.mark.lowest
def test_a_built_in_network_is_saved_with_its_calibration_and_loads_without_its_class(name, here):
    network, batch = getattr(agents, name)("pinochle-2p", width=16), envs.make_batch("pinochle-2p", 32, seed=0)
    network.calibrate(agents.inputs_of(batch, network))
    with torch.no_grad():
        scores = network(agents.inputs_of(batch, network)).scores.numpy()
    bot = agents.load(agents.save(network, "bot.safetensors", variant="pinochle-2p"))
    assert (type(bot.network), bot.scores(batch)) == (type(network), pytest.approx(scores, abs=1e-6))


@pytest.mark.parametrize("name", ["CardNetworkV1", "FeatureNetwork"])
def test_an_untrained_network_bids_modestly_whatever_its_calibration(name):
    batch = envs.make_batch("auction-pinochle-4p", 32, seed=0)
    network = getattr(agents, name)("auction-pinochle-4p")
    network.calibrate(agents.inputs_of(batch, network))
    with torch.no_grad():
        chances = batch.legal.softmax(network(agents.inputs_of(batch, network)).scores.numpy())
    assert chances.reshape(32, -1)[:, :6].sum(axis=1).min() > 0.95
