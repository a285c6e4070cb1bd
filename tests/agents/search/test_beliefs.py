import numpy as np
import pytest

from meldzoo import agents, envs
from meldzoo.agents.networks.reading import read_hidden
from meldzoo.agents.search.belief_network import BeliefNetwork
from meldzoo.agents.search.beliefs import loss_gradient
from meldzoo.agents.self_play import sample_positions

VARIANT = "pinella-2p"


@pytest.fixture(scope="module")
def beliefs():
    return agents.Beliefs(agents.load("heuristic"), VARIANT)


@pytest.fixture(scope="module")
def positions():
    return sample_positions(agents.load("heuristic"), envs.make_batch(VARIANT, 200, seed=1), 60, 6)


def rivals_hands(batch):
    return read_hidden(batch).hands[:, 1].numpy()


def test_believed_worlds_share_more_cards_with_the_true_hand_than_resampled_ones(beliefs, positions):
    believed, plain = (
        np.minimum(rivals_hands(worlds), rivals_hands(positions)).sum(axis=1)
        for worlds in (beliefs.resample(positions, 0), positions.resample(0))
    )
    gains = believed - plain
    assert gains.mean() > 3 * gains.std() / np.sqrt(len(gains))


def test_believed_worlds_look_the_same_to_the_seat_and_owe_nothing_to_the_true_cards(beliefs, positions):
    worlds, others = (beliefs.resample(batch, 1, copies=2) for batch in (positions, positions.resample(2)))
    assert np.array_equal(worlds.observations, positions.observations.repeat(2, axis=0))
    assert np.array_equal(worlds.states(), others.states())


def test_beliefs_are_about_one_variant_and_ignore_the_score(beliefs):
    single, match = (envs.make_batch(VARIANT, 4, seed=0, **more) for more in ({}, {"match": True, "scores": [900, 0]}))
    assert np.array_equal(beliefs.log_odds(single), beliefs.log_odds(match))
    with pytest.raises(ValueError, match="about pinella-2p, not pinochle-2p"):
        beliefs.resample(envs.make_batch("pinochle-2p", 1))


def test_the_written_out_gradients_are_the_slopes_of_the_loss():
    random, batch = np.random.default_rng(0), envs.make_batch("pinella-3p", 6, seed=0)
    for _ in range(9):
        batch.step(batch.masks.argmax(axis=1))
    network, cards = BeliefNetwork(batch.spec, batch.observations, random), len(batch.spec.cards)
    network.weights = {name: each.astype(np.float64) for name, each in network.weights.items()}
    done = network.forward(batch.observations)
    hands = random.random((6, 4, *done.terms.shape[1:])) / 5
    gradients = network.gradients(done, loss_gradient(done.terms, hands, cards))

    def loss(first_terms):
        """The second half of it takes the terms for single cards as they were."""
        terms = network.forward(batch.observations).terms
        alone = (terms[:, None] * hands)[..., :cards].sum((2, 3))
        together = (np.c_[first_terms[..., :cards], terms[..., cards:]][:, None] * hands).sum((2, 3))
        return np.mean([np.log(np.exp(each).sum(axis=1)) - each[:, 0] for each in (alone, together)])

    for name, weights in network.weights.items():
        before, nudge = loss(done.terms), 1e-7 * random.normal(size=weights.shape)
        weights += nudge
        assert loss(done.terms) - before == pytest.approx((gradients[name] * nudge).sum(), rel=1e-2), name
        weights -= nudge


@pytest.mark.slow
def test_an_auction_tells_how_much_meld_the_other_hands_have():
    variant, champion = "double-deck-pinochle-4p", agents.load("champion")
    games = envs.make_batch(variant, 1500, seed=1)
    for _ in range(5):
        games.step(champion.act(games))
    games = games.take(np.flatnonzero([games.game(row).table(0)["phase"] == "bidding" for row in range(len(games))]))

    def melds_of_the_partners(worlds):
        hands = (worlds.game(row).hand((seat + 2) % 4) for row, seat in enumerate(worlds.seats))
        return [min(1000, max(envs.auction_pinochle.meld_points(hand, suit) for suit in "SHDC")) for hand in hands]

    true, copies = melds_of_the_partners(games), games.take(np.arange(len(games)).repeat(8))
    believed, plain = (
        np.corrcoef(true, np.reshape(melds_of_the_partners(worlds), (-1, 8)).mean(axis=1))[0, 1]
        for worlds in (agents.Beliefs(champion, variant).resample(copies, 0), copies.resample(0))
    )
    assert believed > plain + 0.12
