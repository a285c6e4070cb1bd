"""`card-v0`, which scores only the legal actions, each from its own card and features, with shared weights."""

from contextlib import nullcontext

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from meldzoo.agents.networks.base import Encoded, Inputs, Network, NetworkConfig, padded
from meldzoo.agents.networks.card_inputs import describe_actions, split_by_suit
from meldzoo.envs import Batch
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.core.variant import Variant


class CardNetwork(Network):
    """One layer embeds each suit's cards. As in Deep Sets, their sum embeds the position, which gives its value.

    An action is then scored from its features, its card's planes, and the embeddings of its suit and the position.
    """

    def __init__(self, variant: Variant, config: NetworkConfig) -> None:
        super().__init__()
        self.layout, self.features_version = variant.layout, config.features_version
        features = variant.features(config.features_version)
        self.ranks, self.cards = len(variant.pack.ranks), len(variant.pack.names)
        self.planes = self.layout.planes_end // self.cards
        self.action_cards = features.ACTION_CARDS
        self.action_suits = np.where(self.action_cards == NO_CARD, len(SUITS), self.action_cards // self.ranks)
        # Cards that have no suit join the summary.
        summary = (
            self.layout.summary_end - len(SUITS) * self.ranks * self.planes + features.POSITION_FEATURES.itemsize // 4
        )
        # Points already scored bear on a deal's best play only through a match's `needed`, so they are not shown.
        first = self.layout.segments["scores"].start - len(SUITS) * self.ranks * self.planes
        self.scores = slice(first, first + variant.sides)

        self.read_suit = nn.Linear(self.ranks * self.planes, config.suit_width, bias=False)
        self.suit_bias = nn.Parameter(torch.zeros(len(SUITS), config.suit_width))
        self.read_summary = nn.Linear(summary, config.width)
        self.pool = nn.Linear(config.suit_width, config.width, bias=False)
        self.position = nn.Linear(config.width, config.width)
        self.value = _head(config.width, config.action_width)
        self.from_position = nn.Linear(config.width, config.action_width)
        self.from_suit = nn.Linear(config.suit_width, config.action_width, bias=False)
        self.from_action = nn.Linear(
            features.ACTION_FEATURES.itemsize // 4 + self.planes, config.action_width, bias=False
        )
        self.score = _head(config.action_width, config.action_width)
        # What training never shows it, such as the points needed in a match, then has no effect on its play.
        nn.init.zeros_(self.read_summary.weight)

    def damage(self) -> str | None:
        """Not every file has a checksum. Training never leaves a unit that began at random with only zeros."""
        layers = [each for each in self.modules() if isinstance(each, nn.Linear) and each is not self.read_summary]
        wiped = not all(layer.weight.any(dim=1).all() for layer in layers)
        return "some of the weights have been wiped" if wiped else super().damage()

    def encode(self, batch: Batch) -> Encoded:
        n, observations, legal = len(batch), batch.observations, batch.legal
        features = batch.features(self.features_version)
        suits = np.empty((n, len(SUITS), self.planes, self.ranks), np.float32)
        summary = np.empty((n, self.read_summary.in_features), np.float32)
        actions = np.empty((len(legal.actions), self.from_action.in_features), np.float32)
        split_by_suit(observations, self.cards, features.positions, suits, summary)
        summary[:, self.scores] = 0
        about = self.action_cards[legal.actions]
        describe_actions(observations, self.cards, about, legal.bounds, features.actions, actions)
        return (suits.reshape(n, len(SUITS), -1), summary), actions

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        (suits, summary), actions, legal = inputs
        contexts = padded(legal.rows * (len(SUITS) + 1) + self.action_suits[legal.actions], len(actions))
        with torch.autocast(actions.device.type, torch.bfloat16) if actions.dtype == torch.bfloat16 else nullcontext():
            suits = self.read_suit(suits).add_(self.suit_bias.to(suits.dtype)).relu_()
            position = self.pool(suits.sum(1)) + self.read_summary(summary)
            position = self.position(position.relu_()).relu_()

            # For each suit, and last for no suit, what an action in it should know of the position.
            context = pad(self.from_suit(suits), (0, 0, 0, 1)).add_(self.from_position(position).unsqueeze(1))
            hidden = context.flatten(0, 1).index_select(0, contexts.to(actions.device))
            hidden.addmm_(actions, self.from_action.weight.T.to(actions.dtype))
            scores, values = self.score(hidden.relu_()), self.value(position)
        return scores[: len(legal.actions), 0].float(), values[: len(legal.counts), 0].float()


def _head(width: int, hidden: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, 1))
