"""Beliefs: which hidden cards the others are likely to hold, given how they have played.

`resample` takes every world that the rules allow to be equally likely. But players keep trumps and wilds, and do not
discard beside the cards that they collect. A small network learns this from an agent's self-play, by telling the true
world from resampled ones (InfoNCE). Its score for a world is then the log of the odds that the play so far gives it.

The score has a term for each card in each hand, terms for the cards that are held together, and terms for the shape of
the whole hand. The last read the bids, which promise a long suit or a meld, and no one card.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents.base import Agent
from meldzoo.agents.search.belief_loops import GROUPS, Floats, describe_hands, shape_size
from meldzoo.agents.search.belief_network import BeliefNetwork
from meldzoo.agents.self_play import sample_positions, single_deals
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, spec
from meldzoo.envs.batches.arrays import hidden_of
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import checked_seed

GAMES, STEPS, STRIDE = 1024, 104, 8  # Of self-play, with one position in STRIDE kept.
CANDIDATES_TO_LEARN, CANDIDATES = 8, 24  # Worlds among which one is picked.
MINIBATCH, EPOCHS, RATE = 128, 2, 0.02
MOMENTUM, SQUARES_MOMENTUM = 0.9, 0.999  # Adam's.
WORLDS_AT_ONCE = 2048


class Beliefs:
    """Which hidden cards the others are likely to hold, learned from an `agent`'s self-play.

    They are made in a few seconds, and are the same every time for an agent, a `variant` and its rule `options`.
    """

    def __init__(self, agent: Agent, variant: str, **options: Any) -> None:
        self._spec = spec(variant)
        self.variant, self._bidding = self._spec.name, agent.bidding
        games = single_deals(self._spec, self._spec.options(options), GAMES, history=agent.history)
        sample = sample_positions(agent.clone(), games, STEPS, STRIDE).copy(history=False)
        random = np.random.default_rng(0)
        self._network = BeliefNetwork(self._spec, sample.observations, random)
        self._fit(sample, random)

    def log_odds(self, batch: Batch) -> Floats:
        """[n, seats - 1, cards]: what a copy of each card in each hand to the left adds to the log-odds of a world."""
        return self._terms(batch)[:, :, : len(self._spec.cards)]

    def resample(self, batch: Batch, seed: int | None = None, *, copies: int = 1) -> Batch:
        """As `batch.resample`, by importance resampling. Each game's `copies` lie together."""
        random, rows = np.random.default_rng(checked_seed(seed)), np.arange(len(batch)).repeat(copies)
        terms, plain = self._terms(batch), batch.copy(history=False)
        chosen = batch.take(rows).resample(int(random.integers(2**52)))  # It has the history that each seat knows.
        for first in range(0, len(rows), WORLDS_AT_ONCE // CANDIDATES):
            own = rows[first : first + WORLDS_AT_ONCE // CANDIDATES]
            worlds = plain.take(own.repeat(CANDIDATES)).resample(int(random.integers(2**52)), bidding=self._bidding)
            hands = _described(self._spec, _hands(worlds)).reshape(len(own), CANDIDATES, -1)
            scores = (hands @ terms[own].reshape(len(own), -1, 1))[:, :, 0]
            best = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
            picked = worlds.state_array.take(np.arange(len(own)) * CANDIDATES + best)
            chosen.state_array.put(np.arange(first, first + len(own)), picked)
        return chosen

    def _terms(self, batch: Batch) -> Floats:
        if batch.variant != self.variant:
            raise BadInput(f"these beliefs are about {self.variant}, not {batch.variant}")
        parts = np.split(batch.observations, range(MINIBATCH, len(batch), MINIBATCH))
        return np.concatenate([self._network.forward(part).terms for part in parts])

    def _fit(self, sample: Batch, random: np.random.Generator) -> None:
        """By Adam, with a rate that falls to 0."""
        worlds = (
            sample.resample(seed, bidding=self._bidding) if seed else sample for seed in range(CANDIDATES_TO_LEARN)
        )
        hands = np.stack([_hands(each).astype(np.int8) for each in worlds], axis=1)
        orders = (random.permutation(len(sample)) for _ in range(EPOCHS))
        minibatches = [rows for order in orders for rows in np.array_split(order, len(sample) // MINIBATCH)]
        weights = self._network.weights
        means, squares = ({name: np.zeros_like(each) for name, each in weights.items()} for _ in range(2))
        for step, rows in enumerate(minibatches, 1):
            done = self._network.forward(sample.observations[rows])
            of_terms = loss_gradient(done.terms, _described(self._spec, hands[rows]), len(self._spec.cards))
            rate = RATE * (1 - (step - 1) / len(minibatches)) / (1 - MOMENTUM**step)
            for name, gradient in self._network.gradients(done, of_terms).items():
                means[name] += (1 - MOMENTUM) * (gradient - means[name])
                squares[name] += (1 - SQUARES_MOMENTUM) * (gradient**2 - squares[name])
                weights[name] -= rate * means[name] / (np.sqrt(squares[name] / (1 - SQUARES_MOMENTUM**step)) + 1e-8)


def loss_gradient(terms: Floats, hands: Floats, cards: int) -> Floats:
    """By the `terms` [n, seats - 1, size], given the described `hands` [n, worlds, seats - 1, size].

    The loss is the cross-entropy of picking the first world, which is the true one. The terms for single `cards` learn
    to stand alone, and the others learn what those miss.
    """
    gradients, scores = [], np.zeros(hands.shape[:2], np.float32)
    for part in (slice(cards), slice(cards, None)):
        scores += np.einsum("nsk,nwsk->nw", terms[..., part], hands[..., part])
        chances = np.exp(scores - scores.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        chances[:, 0] -= 1
        gradients.append(np.einsum("nw,nwsk->nsk", chances, hands[..., part]))
    return np.concatenate(gradients, axis=2) / (2 * len(terms))


def _hands(batch: Batch) -> Floats:
    """[n, seats - 1, cards]: those to the left of the seat to move."""
    start, (seats, cards), _ = batch.spec.hidden.segments["hands"]
    hidden = hidden_of(batch.spec, batch.state_array)
    return hidden[:, start + cards : start + seats * cards].reshape(len(batch), seats - 1, cards)


def _described(variant: Variant, hands: NDArray[Any]) -> Floats:
    """[..., size] from `hands` [..., cards]: the numbers that the terms are multiplied by."""
    ranks, flat = len(variant.pack.ranks), np.ascontiguousarray(hands, np.float32).reshape(-1, hands.shape[-1])
    described = np.zeros((len(flat), (1 + GROUPS) * flat.shape[1] + shape_size(ranks)), np.float32)
    describe_hands(flat, ranks, np.empty(len(SUITS), np.float32), described)
    return described.reshape(*hands.shape[:-1], -1)
