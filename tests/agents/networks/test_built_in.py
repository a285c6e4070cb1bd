import numpy as np
import pytest
import torch

from meldzoo import agents, envs
from meldzoo.agents.networks.reading import Reader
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


@pytest.mark.parametrize(
    ("name", "arguments"), [("CardNetwork", {"features": False}), ("CardNetworkV1", {}), ("FeatureNetwork", {})]
)
@pytest.mark.parametrize("variant", ["pinochle-3p", "pinella-2p", "auction-pinochle-4p"])
@pytest.mark.lowest
def test_the_compiled_inputs_are_those_of_prepare_inputs_in_both_precisions(variant, name, arguments):
    network = getattr(agents, name)(variant, **arguments)
    batch = sample_positions(agents.load("heuristic"), envs.make_batch(variant, 128, seed=0, threads=2), 20, 4)
    network.calibrate(agents.inputs_of(batch, network))
    wanted = network.prepare_inputs(Reader(None, network.features_version, 0).read(envs.Decisions(batch)))
    reader = Reader(network, network.features_version, 0)
    exact = reader.read(envs.Decisions(batch))
    # Only a processor that multiplies and adds at once gives them bit for bit.
    torch.testing.assert_close(exact[:5], wanted[:5], rtol=1e-6, atol=1e-6)
    rounded = reader.read(envs.Decisions(batch), lambda _, shape: torch.empty(shape, dtype=torch.bfloat16))
    assert all(ours.equal(theirs.to(ours.dtype)) for ours, theirs in zip(rounded[:5], exact, strict=False))


def test_a_subclass_that_prepares_its_own_inputs_gets_them():
    class Blind(agents.CardNetworkV1):
        def prepare_inputs(self, inputs):
            return super().prepare_inputs(inputs._replace(observations=0 * inputs.observations))

    assert not agents.inputs_of(envs.make_batch("pinochle-2p", 4, seed=0), Blind("pinochle-2p")).observations.any()


def test_a_bot_that_weighs_the_lowest_bids_scores_the_others_below_them_and_never_makes_one(quick):
    trainer = Trainer(resolve("auction-pinochle-4p", quick | {"network.lowest_bids": 3}), Ranks())
    network, names = trainer.network, envs.make_batch("auction-pinochle-4p", 1).features().action_names
    with torch.no_grad():  # The higher, the better.
        network.from_action.weight[0, names.index("log_jump")] = network.score[0].weight[0, 0] = 10
        network.from_position.bias[0], network.score[2].weight[0, 0] = 100, 1
    bot, batch = trainer.bot(), envs.make_batch("auction-pinochle-4p", 1, seed=0)
    seen = bot.evaluate(batch)
    assert (bot.choose(batch.game(0)), seen.actions.tolist()) == ("bid 270", bot.act(batch).tolist())
    assert (len(seen.probabilities), seen.probabilities[4:].sum() < 1e-6) == (len(batch.legal.actions), True)
