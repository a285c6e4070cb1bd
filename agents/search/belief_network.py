"""The small network behind the beliefs. It is in NumPy, with its gradient written out, so search needs no PyTorch."""

from typing import NamedTuple

import numpy as np

from meldzoo.agents.search.belief_loops import GROUPS, Floats, shape_size
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.variant import Variant

WIDTH = 32
SHAPE_SCALE = np.float32(0.1)  # The counts are large beside a card's, so their terms learn more slowly.
LEAST_SPREAD, FARTHEST = 0.02, 5.0  # In standardizing: the least divisor, and the most standard deviations.


class Pass(NamedTuple):
    """A forward pass, with what its gradient needs."""

    terms: Floats
    """[n, seats - 1, size]: what each number that describes a hand adds to the log-odds of a world."""
    summary: Floats
    read_summary: Floats
    summary_and_context: Floats
    cards: Floats
    hidden: Floats


class BeliefNetwork:
    """Reads the summary, and for each card its own planes and their means over its groups."""

    def __init__(self, variant: Variant, observations: Floats, random: np.random.Generator) -> None:
        """It standardizes the summary by the `observations`, since bids differ by hundredths. It reads no score."""
        self._layout = layout = variant.layout
        self._others, self._groups = variant.seats - 1, _groups(variant)
        summary = observations[:, layout.planes_end : layout.summary_end]
        self._usual, self._scale = summary.mean(0), (np.ptp(summary, axis=0) > 0) / summary.std(0).clip(LEAST_SPREAD)
        for start, (size,), _ in (layout.segments[name] for name in ("scores", "needed") if name in layout.segments):
            self._scale[start - layout.planes_end :][:size] = 0

        layers = {
            "summary": (variant.summary_size, WIDTH),
            "context": (WIDTH, WIDTH),
            "card": ((1 + GROUPS) * variant.planes, WIDTH),
            "of_cards": (WIDTH, self._others * (1 + GROUPS)),
            "of_shapes": (variant.summary_size + WIDTH, self._others * shape_size(len(variant.pack.ranks))),
        }
        self.weights: dict[str, Floats] = {}
        for name, (inputs, outputs) in layers.items():
            first = random.uniform(-(inputs**-0.5), inputs**-0.5, (inputs + 1, outputs)).astype(np.float32)
            self.weights[name], self.weights[f"{name}_bias"] = first[:-1], first[-1]
        self.weights["card_bias"] = np.zeros((len(variant.cards), WIDTH), np.float32)

    def forward(self, observations: Floats) -> Pass:
        layout, n, kinds = self._layout, len(observations), len(self._groups)
        summary = (observations[:, layout.planes_end : layout.summary_end] - self._usual) * self._scale
        summary = summary.clip(-FARTHEST, FARTHEST)
        read_summary = np.maximum(self._linear("summary", summary), 0)
        context = self._linear("context", read_summary)
        planes = observations[:, : layout.planes_end].reshape(n, -1, kinds)
        cards = (planes @ self._groups).reshape(n, -1, kinds).transpose(0, 2, 1)
        hidden = np.maximum(self._linear("card", cards) + context[:, None], 0)
        both = np.hstack([summary, context])
        by_hand = self._linear("of_cards", hidden).transpose(0, 2, 1), SHAPE_SCALE * self._linear("of_shapes", both)
        terms = np.concatenate([each.reshape(n, self._others, -1) for each in by_hand], axis=2)
        return Pass(terms, summary, read_summary, both, cards, hidden)

    def gradients(self, done: Pass, of_terms: Floats) -> dict[str, Floats]:
        """By weight, the gradient of a loss whose gradient by the pass's terms is `of_terms`."""
        gradients: dict[str, Floats] = {}

        def back(name: str, inputs: Floats, of_outputs: Floats) -> None:
            products = inputs.swapaxes(-1, -2) @ of_outputs
            for key, found in ((name, products), (f"{name}_bias", of_outputs)):
                gradients[key] = found.reshape(-1, *self.weights[key].shape).sum(axis=0)

        n, kinds = len(of_terms), len(self._groups)
        of_cards, of_shapes = np.split(of_terms, [(1 + GROUPS) * kinds], axis=2)
        of_cards, of_shapes = of_cards.reshape(n, -1, kinds).transpose(0, 2, 1), SHAPE_SCALE * of_shapes.reshape(n, -1)
        of_hidden = of_cards @ self.weights["of_cards"].T * (done.hidden > 0)
        of_context = of_hidden.sum(axis=1) + of_shapes @ self.weights["of_shapes"][-WIDTH:].T
        back("of_cards", done.hidden, of_cards)
        back("of_shapes", done.summary_and_context, of_shapes)
        back("card", done.cards, of_hidden)
        back("context", done.read_summary, of_context)
        back("summary", done.summary, of_context @ self.weights["context"].T * (done.read_summary > 0))
        return gradients

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self.weights[name] + self.weights[f"{name}_bias"]


def _groups(variant: Variant) -> Floats:
    """[cards, (1 + GROUPS) * cards]: a plane times this is the plane, and then its means over each card's groups."""
    suit, rank = np.divmod(np.arange(len(variant.cards)), len(variant.pack.ranks))
    are_natural = (suit < len(SUITS)) & (suit < len(SUITS))[:, None]
    same_suit, apart = suit == suit[:, None], abs(rank - rank[:, None])
    groups = np.stack([same_suit, apart == 0, same_suit & (apart == 1)]) & are_natural
    return np.hstack([np.eye(len(suit)), *groups / groups.sum(1, keepdims=True).clip(1)]).astype(np.float32)
