"""`card-v0`, which scores only the legal actions, each from its own card and features, with shared weights."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from meldzoo.agents.networks.arranging import Arrangement, plain_terms
from meldzoo.agents.networks.arranging_loops import Floats
from meldzoo.agents.networks.base import Inputs, Output
from meldzoo.agents.networks.built_in import BuiltInNetwork, head
from meldzoo.envs import spec
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.state import NO_CARD


class CardNetwork(BuiltInNetwork):
    """One layer embeds each suit's cards. As in Deep Sets, their sum embeds the position, which gives its value.

    An action is then scored from its features, its card's planes, and the embeddings of its suit and the position.
    Without `features`, which alone tell a draw from a take, each action has an embedding instead.
    """

    ARCHITECTURE = "card-v0"
    SETTINGS = ("suit_width", "width", "action_width", "features", "features_version")
    BEGIN_AT_ZERO = ("read_summary",)
    action_suits: Tensor

    def __init__(
        self,
        variant: str,
        suit_width: int = 64,
        width: int = 128,
        action_width: int = 64,
        features: bool = True,
        features_version: int = 0,
    ) -> None:
        super().__init__(suit_width, width, action_width, features, features_version)
        found = spec(variant)
        layout, contract = found.layout, found.features(features_version)
        self.ranks, self.cards = len(found.pack.ranks), len(found.cards)
        self.planes = found.planes
        self.action_cards = np.array(found.action_cards_of(features_version))
        suits = np.where(self.action_cards == NO_CARD, len(SUITS), self.action_cards // self.ranks)
        self.register_buffer("action_suits", torch.from_numpy(suits), persistent=False)
        by_card = np.arange(layout.planes_end, dtype=np.uint32).reshape(self.planes, self.cards)
        in_suits, without_suit = np.split(by_card, [len(SUITS) * self.ranks], axis=1)
        self._plane_starts = by_card[:, 0].copy()
        self._suit_columns = np.stack([each.ravel() for each in np.split(in_suits, len(SUITS), axis=1)])
        # Cards that have no suit join the summary.
        self._summary_columns = np.r_[without_suit.ravel(), layout.planes_end : layout.summary_end].astype(np.uint32)
        summary = len(self._summary_columns) + contract.POSITION_FEATURES.itemsize // 4
        # Points already scored bear on a deal's best play only through a match's `needed`, so they are not shown.
        first = layout.segments["scores"].start - in_suits.size
        self.scores = slice(first, first + found.sides)

        self.read_suit = nn.Linear(self.ranks * self.planes, suit_width, bias=False)
        self.suit_bias = nn.Parameter(torch.zeros(len(SUITS), suit_width))
        self.read_summary = nn.Linear(summary, width)
        self.pool = nn.Linear(suit_width, width, bias=False)
        self.position = nn.Linear(width, width)
        self.value = head(width, action_width)
        self.from_position = nn.Linear(width, action_width)
        self.from_suit = nn.Linear(suit_width, action_width, bias=False)
        self.from_action = nn.Linear(contract.ACTION_FEATURES.itemsize // 4 + self.planes, action_width, bias=False)
        self.score = head(action_width, action_width)
        # What training never shows it, such as the points needed in a match, then has no effect on its play.
        nn.init.zeros_(self.read_summary.weight)
        self.action_embedding = None if features else nn.Embedding(found.actions, action_width)
        if self.action_embedding:
            nn.init.zeros_(self.action_embedding.weight)

    def arrangement(self) -> Arrangement:
        """`observations` become each suit's planes, and `positions` the summary. An action gains its card's planes."""
        suits, summary, actions = self.input_terms()
        summary[0, self.scores] = 0
        if self.action_embedding:
            summary[0, len(self._summary_columns) :] = actions[0, : -self.planes] = 0
        return Arrangement(
            self._suit_columns, suits, self._summary_columns, summary, self._plane_starts, self.action_cards, actions
        )

    def input_terms(self) -> tuple[Floats, Floats, Floats]:
        """The scales and shifts of the suits, the summary and an action."""
        return (
            plain_terms(self._suit_columns.size),
            plain_terms(self.read_summary.in_features),
            plain_terms(self.from_action.in_features),
        )

    def forward(self, inputs: Inputs) -> Output:
        """Its `extras` are the embeddings of the positions."""
        suits = self.read_suit(inputs.observations).add_(self.suit_bias.to(inputs.observations.dtype)).relu_()
        position = self.pool(suits.sum(1)) + self.read_summary(inputs.positions)
        position = self.position(position.relu_()).relu_()

        # For each suit, and last for no suit, what an action in it should know of the position.
        context = pad(self.from_suit(suits), (0, 0, 0, 1)).add_(self.from_position(position).unsqueeze(1))
        places = self.action_suits.index_select(0, inputs.actions).add_(inputs.rows, alpha=len(SUITS) + 1)
        hidden = context.flatten(0, 1).index_select(0, places)
        hidden.addmm_(inputs.action_features, self.from_action.weight.T.to(hidden.dtype))
        if self.action_embedding:
            hidden += self.action_embedding(inputs.actions)
        return Output(self.score(hidden.relu_())[:, 0], self.value(position)[:, 0], position)
