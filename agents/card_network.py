"""The built-in network. It scores only the legal actions, each from its own card and effects, with shared weights."""

from contextlib import nullcontext

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import pad

from meldzoo.agents.network import Encoded, Inputs, Network, Shape, padded
from meldzoo.envs import Batch
from meldzoo.envs.cards import SUITS
from meldzoo.envs.jit import entry
from meldzoo.envs.state import NO_CARD, Ints
from meldzoo.envs.variants import Variant

Floats = NDArray[np.float32]


class CardNetwork(Network):
    """One layer reads each suit's cards. The suits are pooled into a picture of the position, which gives its value.

    An action is then scored from its effects, its card's planes, its card's suit, and that picture.
    """

    def __init__(self, variant: Variant, shape: Shape) -> None:
        super().__init__()
        engine, self.layout = variant.engine, variant.layout
        self.ranks, self.cards = len(engine.PACK.ranks), len(engine.PACK.names)
        self.planes = self.layout.planes_end // self.cards
        self.action_cards = engine.ACTION_CARDS
        self.action_suits = np.where(self.action_cards == NO_CARD, len(SUITS), self.action_cards // self.ranks)
        # Cards that have no suit join the summary.
        summary = self.layout.summary_end - len(SUITS) * self.ranks * self.planes + engine.SITUATION.itemsize // 4
        # Points already scored bear on a deal's best play only through a match's `needed`, so they are not shown.
        first = self.layout.segments["scores"].start - len(SUITS) * self.ranks * self.planes
        self.scores = slice(first, first + variant.sides)

        self.read_suit = nn.Linear(self.ranks * self.planes, shape.suit_width, bias=False)
        self.suit_bias = nn.Parameter(torch.zeros(len(SUITS), shape.suit_width))
        self.read_summary = nn.Linear(summary, shape.width)
        self.pool = nn.Linear(shape.suit_width, shape.width, bias=False)
        self.position = nn.Linear(shape.width, shape.width)
        self.value = _head(shape.width, shape.action_width)
        self.from_position = nn.Linear(shape.width, shape.action_width)
        self.from_suit = nn.Linear(shape.suit_width, shape.action_width, bias=False)
        self.from_action = nn.Linear(engine.EFFECTS.itemsize // 4 + self.planes, shape.action_width, bias=False)
        self.score = _head(shape.action_width, shape.action_width)
        # What training never shows it, such as the points needed in a match, then has no effect on its play.
        nn.init.zeros_(self.read_summary.weight)

    def damage(self) -> str | None:
        """Not every file has a checksum. Training never leaves a unit that began at random with only zeros."""
        layers = [each for each in self.modules() if isinstance(each, nn.Linear) and each is not self.read_summary]
        wiped = not all(layer.weight.any(dim=1).all() for layer in layers)
        return "some of the weights have been wiped" if wiped else super().damage()

    def encode(self, batch: Batch) -> Encoded:
        n, observations = len(batch), batch.observations
        situations, effects = (each.view(np.float32).reshape(len(each), -1) for each in batch._appraise())
        suits = np.empty((n, len(SUITS), self.planes, self.ranks), np.float32)
        summary = np.empty((n, self.read_summary.in_features), np.float32)
        offers = np.empty((len(effects), self.from_action.in_features), np.float32)
        _split(observations, self.cards, situations, suits, summary)
        summary[:, self.scores] = 0
        _offer(observations, self.cards, self.action_cards[batch._legal_actions], batch._bounds, effects, offers)
        return (suits.reshape(n, len(SUITS), -1), summary), offers

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        (suits, summary), offers, choices = inputs
        contexts = padded(choices.rows * (len(SUITS) + 1) + self.action_suits[choices.actions], len(offers))
        with torch.autocast(offers.device.type, torch.bfloat16) if offers.dtype == torch.bfloat16 else nullcontext():
            suits = self.read_suit(suits).add_(self.suit_bias.to(suits.dtype)).relu_()
            position = self.pool(suits.sum(1)) + self.read_summary(summary)
            position = self.position(position.relu_()).relu_()

            # For each suit, and last for no suit, what an action in it should know of the position.
            context = pad(self.from_suit(suits), (0, 0, 0, 1)).add_(self.from_position(position).unsqueeze(1))
            hidden = context.flatten(0, 1).index_select(0, contexts.to(offers.device))
            hidden.addmm_(offers, self.from_action.weight.T.to(offers.dtype))
            scores, values = self.score(hidden.relu_()), self.value(position)
        return scores[: len(choices.actions), 0].float(), values[: len(choices.counts), 0].float()


def _head(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, 1))


@entry("network's inputs")
def _split(observations: Floats, cards: int, situations: Floats, suits: Floats, summary: Floats) -> None:
    """Regroup the planes by suit. The summary gets the cards without one, the observation's own, and the situation."""
    n, suit_count, planes, ranks = suits.shape
    for row in range(n):
        seen, out, filled = observations[row], summary[row], 0
        for plane in range(planes):
            for suit in range(suit_count):
                source, target = seen[plane * cards + suit * ranks :], suits[row, suit, plane]
                for rank in range(ranks):
                    target[rank] = source[rank]
            for card in range(suit_count * ranks, cards):
                out[filled] = seen[plane * cards + card]
                filled += 1
        own = len(out) - filled - situations.shape[1]
        for index in range(own):
            out[filled + index] = seen[planes * cards + index]
        for index in range(situations.shape[1]):
            out[filled + own + index] = situations[row, index]


@entry("network's inputs")
def _offer(observations: Floats, cards: int, about: Ints, bounds: Ints, effects: Floats, offers: Floats) -> None:
    """Each action's effects, then the planes of the card that it is `about`."""
    known = effects.shape[1]
    for row, seen in enumerate(observations):
        for choice in range(bounds[row], bounds[row + 1]):
            out, card = offers[choice], about[choice]
            for index in range(known):
                out[index] = effects[choice, index]
            for plane in range(len(out) - known):
                out[known + plane] = 0 if card == NO_CARD else seen[plane * cards + card]
