import numpy as np
import pytest
import torch
from torch import nn
from user_networks import OnFeatures, Tied

from meldzoo import agents, envs, train

VARIANT = "pinochle-2p"


@pytest.fixture
def batch():
    return envs.make_batch(VARIANT, 16, seed=0)


@pytest.mark.lowest
def test_a_saved_network_plays_as_it_scored_and_training_starts_from_it(here, quick, batch):
    network = OnFeatures(VARIANT, width=3)
    scores = network(agents.inputs_of(batch, network)).scores.detach().numpy()
    path = agents.save(network, "new/bot.safetensors", variant=VARIANT, arguments={"width": 3})
    bot = agents.load("new", network=OnFeatures)
    assert (bot.scores(batch), bot.evaluate(batch).values) == (pytest.approx(scores), None)
    settings = quick | {"start_from": str(path), "networks": [OnFeatures]}
    run = train.run(VARIANT, steps=1, settings=settings, callbacks=[lambda steps, figures: True])
    assert agents.load(run, network=OnFeatures).scores(batch) == pytest.approx(scores)


def test_the_built_in_network_needs_no_class_and_a_plain_module_can_be_saved_again(here, batch):
    network = agents.CardNetwork(VARIANT, width=16)
    scores = network(agents.inputs_of(batch, network)).scores.detach().numpy()
    assert agents.load(agents.save(network, "a", variant=VARIANT)).scores(batch) == pytest.approx(scores, abs=1e-6)
    once = agents.load(agents.save(Tied(VARIANT), "b", variant=VARIANT), network=Tied)
    twice = agents.load(agents.save(once.network, "c", variant=VARIANT), network=Tied)
    assert np.array_equal(once.scores(batch), twice.scores(batch))


def test_any_module_is_loaded_with_one_like_it(here, batch):
    def build(variant):
        return nn.Sequential(nn.Linear(envs.spec(variant).observation_size, envs.spec(variant).actions))

    module = build(VARIANT)
    with pytest.warns(UserWarning, match="a module like it"):
        agents.save(module, "a", variant=VARIANT)
    best = module(torch.tensor(batch.observations)).masked_fill(torch.tensor(batch.masks == 0), -np.inf).argmax(1)
    for network in (build, build(VARIANT)):
        assert agents.load("a", network=network).act(batch).tolist() == best.tolist()


def test_what_cannot_play_is_not_saved(here):
    for module, arguments, cause in [
        ("champion", None, "only a torch.nn.Module"),
        (OnFeatures(VARIANT), None, "run the network once"),
        (nn.Linear(envs.spec(VARIANT).observation_size, 3), None, "must return scores of shape"),
        (Tied(VARIANT), {"extra": object()}, "plain JSON"),
    ]:
        with pytest.raises(ValueError, match=cause):
            agents.save(module, "a", variant=VARIANT, arguments=arguments)
    assert not list(here.iterdir())
