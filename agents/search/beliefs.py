"""Beliefs: which hidden cards the others are likely to hold, given how they have played.

`resample` takes every world that the rules allow to be equally likely. But players keep trumps and wilds, and do not
discard beside the cards that they collect. A small network learns this from an agent's self-play, by telling the true
world from resampled ones (InfoNCE). Its score for a world is then the log of the odds that the play so far gives it.

The score has a term for each card in each hand, terms for the cards that are held together, and terms for the shape of
the whole hand. The last read the bids, which promise a long suit or a meld, and no one card.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from meldzoo.agents.base import Agent
from meldzoo.agents.networks.reading import read_hidden
from meldzoo.agents.networks.torch_state import seeded, threads
from meldzoo.agents.self_play import sample_positions, single_deals
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, spec
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import checked_seed

GAMES, STEPS, STRIDE = 1024, 104, 8  # Of self-play, with one position in STRIDE kept.
CANDIDATES_TO_LEARN, CANDIDATES = 8, 24  # Worlds among which one is picked.
WIDTH, MINIBATCH, EPOCHS, RATE = 32, 128, 2, 0.02
SAMPLED_AT_ONCE = 4096
SHAPE_SCALE = 0.1  # The counts are large beside a card's, so their terms learn more slowly.
RUN_LENGTH = 5  # From the top, in Pinochle.
LEAST_SPREAD, FARTHEST = 0.02, 5.0  # In standardizing: the least divisor, and the most standard deviations.


class Beliefs:
    """Made in a few seconds, and the same every time, for an agent, a variant and its rule options."""

    def __init__(self, agent: Agent, variant: str, **options: Any) -> None:
        found = spec(variant)
        self.variant = found.name
        games = single_deals(found, found.options(options), GAMES, history=agent.history)
        sample = sample_positions(agent.clone(), games, STEPS, STRIDE).copy(history=False)
        with threads(1), seeded(0, torch.device("cpu")), torch.enable_grad():
            self._network = _BeliefNetwork(found)
            self._fit(sample)

    def log_odds(self, batch: Batch) -> NDArray[np.float32]:
        """[n, seats - 1, cards]: what a copy of each card in each hand to the left adds to the log-odds of a world."""
        return self._terms(batch).of_cards[:, :, 0].numpy()

    def resample(self, batch: Batch, seed: int | None = None, *, copies: int = 1) -> Batch:
        """As `batch.resample`, by importance resampling. Each game's `copies` lie together."""
        random, rows = np.random.default_rng(checked_seed(seed)), np.arange(len(batch)).repeat(copies)
        terms, games = self._terms(batch), batch.take(rows)
        chosen, highest = games.take(np.arange(len(games))), np.full(len(games), -np.inf)
        for _ in range(CANDIDATES):
            worlds = games.resample(int(random.integers(2**52)))
            with threads(1):
                scores = sum(self._network.scores(terms, _hands(worlds).unflatten(0, (len(batch), copies))))
            keys = np.ravel(scores) + random.gumbel(size=len(games))
            better = np.flatnonzero(keys > highest)
            chosen.put(better, worlds.take(better))
            highest[better] = keys[better]
        return chosen

    def _terms(self, batch: Batch) -> "_Terms":
        if batch.variant != self.variant:
            raise BadInput(f"these beliefs are about {self.variant}, not {batch.variant}")
        with threads(1), torch.no_grad():
            parts = torch.from_numpy(batch.observations).split(SAMPLED_AT_ONCE)
            return _Terms._make(map(torch.cat, zip(*map(self._network, parts), strict=True)))

    def _fit(self, sample: Batch) -> None:
        """The terms for single cards learn to stand alone, and the others learn what those miss."""
        observations = torch.from_numpy(sample.observations)
        self._network.calibrate(observations)
        worlds = (sample.resample(seed) if seed else sample for seed in range(CANDIDATES_TO_LEARN))
        hands = torch.stack([_hands(each).to(torch.int8) for each in worlds], dim=1)
        minibatches = [rows for _ in range(EPOCHS) for rows in torch.randperm(len(sample)).split(MINIBATCH)]
        optimizer = torch.optim.Adam(self._network.parameters(), fused=True)
        for step, rows in enumerate(minibatches):
            optimizer.param_groups[0]["lr"] = RATE * (1 - step / len(minibatches))
            alone, together = self._network.scores(self._network(observations[rows]), hands[rows].float())
            optimizer.zero_grad()
            (-torch.stack([alone, alone.detach() + together]).log_softmax(2)[:, :, 0].mean()).backward()
            optimizer.step()


def _hands(batch: Batch) -> Tensor:
    return read_hidden(batch).hands[:, 1:]


def _shapes(hands: Tensor, ranks: int) -> Tensor:
    """[..., shapes] from `hands` [..., cards]: counts that melds rest on, and that favour no suit."""
    by_suit = hands[..., : len(SUITS) * ranks].unflatten(-1, (len(SUITS), ranks))
    longest_suits = by_suit.sum(-1).topk(2).values
    in_every_suit, neighbours = by_suit.amin(-2), torch.minimum(by_suit[..., 1:], by_suit[..., :-1]).sum(-2)
    runs = by_suit[..., :RUN_LENGTH].amin(-1).amax(-1, keepdim=True)
    return torch.cat([longest_suits, by_suit.sum(-2), in_every_suit, neighbours, runs], dim=-1)


class _Terms(NamedTuple):
    of_cards: Tensor
    """[n, seats - 1, 1 + groups, cards]: for holding each card, and for holding each of its groups with it."""
    of_shapes: Tensor
    """[n, seats - 1, shapes]"""


class _BeliefNetwork(nn.Module):
    """Reads, for each card, its own planes and their means over its groups: its suit, its rank, its two neighbours."""

    groups: Tensor
    usual: Tensor
    scale: Tensor

    def __init__(self, variant: Variant) -> None:
        super().__init__()
        self._layout, cards, ranks = variant.layout, torch.arange(len(variant.cards)), len(variant.pack.ranks)
        suit, rank = cards // ranks, cards % ranks
        are_natural = (suit < len(SUITS)) & (suit < len(SUITS))[:, None]
        same_suit, apart = suit == suit[:, None], (rank - rank[:, None]).abs()
        groups = torch.stack([same_suit, apart == 0, same_suit & (apart == 1)]) * are_natural
        self.register_buffer("groups", groups / groups.sum(1, keepdim=True).clamp(min=1))
        self.register_buffer("usual", torch.zeros(variant.summary_size))
        self.register_buffer("scale", torch.zeros(variant.summary_size))
        self.read_card = nn.Linear((1 + len(groups)) * variant.planes, WIDTH, bias=False)
        self.card_bias = nn.Parameter(torch.zeros(len(cards), WIDTH))
        self.read_summary = nn.Sequential(nn.Linear(variant.summary_size, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.out = nn.Linear(WIDTH, (variant.seats - 1) * (1 + len(groups)))
        self._ranks, shapes = ranks, len(_shapes(torch.zeros(len(cards)), ranks))
        self.shapes_out = nn.Linear(variant.summary_size + WIDTH, (variant.seats - 1) * shapes)

    def calibrate(self, observations: Tensor) -> None:
        """Standardize the summary, where bids differ by hundredths. The score of a match is never read."""
        layout = self._layout
        summary = observations[:, layout.planes_end : layout.summary_end]
        self.usual, self.scale = summary.mean(0), (summary.std(0) > 0) / summary.std(0).clamp(min=LEAST_SPREAD)
        for start, (size,), _ in (layout.segments[name] for name in ("scores", "needed") if name in layout.segments):
            self.scale[start - layout.planes_end :][:size] = 0

    def forward(self, observations: Tensor) -> _Terms:
        layout = self._layout
        planes = observations[:, : layout.planes_end].unflatten(1, (-1, len(self.card_bias))).contiguous()
        summary = (observations[:, layout.planes_end : layout.summary_end] - self.usual) * self.scale
        context = self.read_summary(summary.clamp_(-FARTHEST, FARTHEST))
        seen = torch.cat([planes, *(planes @ group for group in self.groups)], dim=1).transpose(1, 2)
        hidden = self.read_card(seen) + self.card_bias + context[:, None]
        of_cards = self.out(hidden.relu_()).transpose(1, 2).unflatten(1, (-1, 1 + len(self.groups)))
        of_shapes = SHAPE_SCALE * self.shapes_out(torch.cat([summary, context], dim=1))
        return _Terms(of_cards, of_shapes.unflatten(1, (of_cards.shape[1], -1)))

    def scores(self, terms: _Terms, hands: Tensor) -> tuple[Tensor, Tensor]:
        """[n, worlds] twice, from `hands` [n, worlds, seats - 1, cards]: by single cards, and by all the rest."""
        alone, *with_groups = terms.of_cards[:, None].unbind(3)
        company = sum(term * (hands @ group) for term, group in zip(with_groups, self.groups, strict=True))
        by_shape = (terms.of_shapes[:, None] * _shapes(hands, self._ranks)).sum((2, 3))
        return (alone * hands).sum((2, 3)), (company * hands).sum((2, 3)) + by_shape
