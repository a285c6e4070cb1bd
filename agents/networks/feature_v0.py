"""`feature-v0`, which reads the features alone."""

import numpy as np
from torch import nn

from meldzoo.agents.networks.arranging import NO_COLUMNS, Arrangement, plain_terms
from meldzoo.agents.networks.base import Inputs, Output
from meldzoo.agents.networks.built_in import BuiltInNetwork, head, prior_column
from meldzoo.agents.networks.standardizer import Standardizer
from meldzoo.envs import spec
from meldzoo.envs.core.layout import feature_names


class FeatureNetwork(BuiltInNetwork):
    """Two layers embed the position, which gives its value. An action is scored from that and its own features."""

    ARCHITECTURE = "feature-v0"
    SETTINGS = ("width", "action_width", "features_version")

    def __init__(
        self, variant: str, width: int = 128, action_width: int = 64, features_version: int | None = None
    ) -> None:
        version = spec(variant).features_version if features_version is None else features_version
        super().__init__(width, action_width, version)
        contract = spec(variant).features(version)
        self.read_position = nn.Linear(len(feature_names(contract.POSITION_FEATURES)), width)
        self.position = nn.Linear(width, width)
        self.value = head(width, action_width)
        self.from_position = nn.Linear(width, action_width)
        self.from_action = nn.Linear(len(feature_names(contract.ACTION_FEATURES)), action_width, bias=False)
        self.score = head(action_width, action_width)
        self.position_inputs = Standardizer(self.read_position.in_features)
        self.action_inputs = Standardizer(self.from_action.in_features)
        self._action_cards = np.array(spec(variant).action_cards_of(version))
        self.prior = prior_column(variant, version)

    def arrangement(self) -> Arrangement:
        positions, actions = self.position_inputs.terms(), self.action_inputs.terms()
        return Arrangement(NO_COLUMNS, plain_terms(0), NO_COLUMNS, positions, NO_COLUMNS, self._action_cards, actions)

    def calibrate(self, inputs: Inputs) -> None:
        self.position_inputs.fit(inputs.positions, self.read_position)
        self.action_inputs.fit(inputs.action_features, self.from_action)

    def forward(self, inputs: Inputs) -> Output:
        """Its `extras` are the embeddings of the positions."""
        position = self.position(self.read_position(inputs.positions).relu_()).relu_()
        hidden = self.from_position(position).index_select(0, inputs.rows)
        hidden.addmm_(inputs.action_features, self.from_action.weight.T.to(hidden.dtype))
        scores = self.score(hidden.relu_())[:, 0]
        if self.prior is not None:
            scores = scores + self.action_inputs.at_first_scale(inputs.action_features, self.prior)
        return Output(scores, self.value(position)[:, 0], position)
