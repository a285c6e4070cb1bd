"""The network: it scores each legal action from that action's own cards, with the same weights for every card."""

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn.functional import pad

from meldzoo.agents.choices import Choices, Indices
from meldzoo.envs.cards import SUITS
from meldzoo.envs.checks import Settings
from meldzoo.envs.state import NO_CARD
from meldzoo.envs.variants import Variant


class Shape(Settings):
    suit_width: int = Field(96, ge=1, le=2048, description="Units that describe one suit.")
    width: int = Field(128, ge=1, le=2048, description="Units that describe the position.")
    action_width: int = Field(64, ge=1, le=2048, description="Units that describe one legal action.")


class Network(nn.Module):
    """One layer reads each suit's cards. The suits are pooled into a picture of the position, which gives its value.

    An action is then scored from its cards' own features, its first card's suit, and that picture.
    """

    action_cards: Tensor
    action_suits: Tensor
    action_traits: Tensor

    def __init__(self, variant: Variant, shape: Shape) -> None:
        super().__init__()
        engine, layout = variant.engine, variant.layout
        self.layout = layout
        self.cards = len(engine.PACK.names)
        self.features = layout.planes_end // self.cards  # For each card.
        self.suited = len(SUITS) * len(engine.PACK.ranks)  # Any further cards have no suit, and join the summary.
        summary = layout.summary_end - self.suited * self.features

        cards = torch.from_numpy(engine.ACTION_CARDS)
        cards = cards.where(cards != NO_CARD, self.cards)  # `encode` puts a blank card there.
        suits = (cards[:, 0] // len(engine.PACK.ranks)).clamp(max=len(SUITS))
        self.register_buffer("action_cards", cards, persistent=False)
        self.register_buffer("action_suits", suits, persistent=False)
        self.register_buffer("action_traits", torch.from_numpy(engine.ACTION_TRAITS), persistent=False)

        self.read_suit = nn.Linear(len(engine.PACK.ranks) * self.features, shape.suit_width, bias=False)
        self.suit_bias = nn.Parameter(torch.zeros(len(SUITS), shape.suit_width))
        self.read_summary = nn.Linear(summary, shape.width)
        self.pool = nn.Linear(shape.suit_width, shape.width, bias=False)
        self.position = nn.Linear(shape.width, shape.width)
        self.value = nn.Sequential(nn.Linear(shape.width, shape.action_width), nn.ReLU(inplace=True), nn.Linear(shape.action_width, 1))
        self.from_position = nn.Linear(shape.width, shape.action_width)
        self.from_suit = nn.Linear(shape.suit_width, shape.action_width, bias=False)
        action_features = cards.shape[1] * self.features + self.action_traits.shape[1]
        self.from_action = nn.Linear(action_features, shape.action_width, bias=False)
        self.score = nn.Sequential(nn.Linear(shape.action_width, shape.action_width), nn.ReLU(inplace=True), nn.Linear(shape.action_width, 1))
        # What training never shows it, such as the points needed in a match, then has no effect on its play.
        nn.init.zeros_(self.read_summary.weight)

    def encode(self, observations: Tensor, dtype: torch.dtype = torch.float32) -> tuple[Tensor, Tensor]:
        """Observations [n, size] as `forward` takes them: cards [n, cards + 1, features] and summary [n, ...]."""
        n, layout = len(observations), self.layout
        cards = observations.new_zeros((n, self.cards + 1, self.features), dtype=dtype)
        cards[:, :-1] = observations[:, : layout.planes_end].unflatten(1, (self.features, self.cards)).transpose(1, 2)
        summary = observations[:, layout.planes_end : layout.summary_end].to(dtype)
        return cards, torch.cat([cards[:, self.suited : -1].flatten(1), summary], dim=1)

    def forward(self, cards: Tensor, summary: Tensor, choices: Choices) -> tuple[Tensor, Tensor]:
        """The score of each choice [choices] and the value of each position [n], in float32."""
        n, count, device = len(cards), len(choices.actions), cards.device
        rows, actions = (torch.as_tensor(_padded(each), device=device) for each in (choices.rows, choices.actions))
        positions = torch.as_tensor(_padded(np.arange(n)), device=device)
        with torch.autocast(device.type, torch.bfloat16, enabled=cards.dtype == torch.bfloat16):
            suits = self.read_suit(cards[:, : self.suited].index_select(0, positions).view(len(positions), len(SUITS), -1))
            suits = (suits + self.suit_bias.to(suits.dtype)).relu_()
            position = self.pool(suits.sum(1)) + self.read_summary(summary.index_select(0, positions))
            position = self.position(position.relu_()).relu_()

            # For each suit, and last for no suit, what an action in it should know of the position.
            context = pad(self.from_suit(suits), (0, 0, 0, 1)) + self.from_position(position).unsqueeze(1)
            context = context.flatten(0, 1).index_select(0, rows * (len(SUITS) + 1) + self.action_suits[actions])
            card_rows = self.action_cards.index_select(0, actions) + rows.unsqueeze(1) * (self.cards + 1)
            own_cards = cards.flatten(0, 1).index_select(0, card_rows.flatten()).view(len(actions), -1)
            traits = self.action_traits.to(cards.dtype).index_select(0, actions)
            hidden = (context + self.from_action(torch.cat([own_cards, traits], dim=1))).relu_()
            return self.score(hidden)[:count, 0].float(), self.value(position)[:n, 0].float()


def _padded(indices: Indices) -> Indices:
    """Lengthen with zeros to one of a few sizes. PyTorch builds its bfloat16 kernels anew for each size it meets."""
    grain = max(32, 1 << max(0, len(indices).bit_length() - 4))
    return np.concatenate([indices, np.zeros(-len(indices) % grain, np.int64)])
