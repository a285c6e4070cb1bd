"""`card-v1`: the layers of `card-v0`, on standardized inputs."""

from meldzoo.agents.networks.arranging_loops import Floats
from meldzoo.agents.networks.base import Inputs, Output
from meldzoo.agents.networks.built_in import prior_column
from meldzoo.agents.networks.card_v0 import CardNetwork
from meldzoo.agents.networks.standardizer import Standardizer
from meldzoo.envs import spec
from meldzoo.envs.core.cards import SUITS


class CardNetworkV1(CardNetwork):
    """It knows the score of a match from the features alone, which fade to those of a single deal."""

    ARCHITECTURE = "card-v1"

    def __init__(
        self,
        variant: str,
        suit_width: int = 64,
        width: int = 128,
        action_width: int = 64,
        features: bool = True,
        features_version: int | None = None,
    ) -> None:
        version = spec(variant).features_version if features_version is None else features_version
        super().__init__(variant, suit_width, width, action_width, features, version)
        if features and version:
            self.scores = slice(self.scores.start, self.scores.stop + spec(variant).sides)  # `needed` comes next.
        self.suit_inputs = Standardizer(self.read_suit.in_features)
        self.summary_inputs = Standardizer(self.read_summary.in_features)
        self.action_inputs = Standardizer(self.from_action.in_features)
        self.prior = prior_column(variant, version)

    def input_terms(self) -> tuple[Floats, Floats, Floats]:
        return self.suit_inputs.terms(len(SUITS)), self.summary_inputs.terms(), self.action_inputs.terms()

    def calibrate(self, inputs: Inputs) -> None:
        self.suit_inputs.fit(inputs.observations, self.read_suit)
        self.summary_inputs.fit(inputs.positions, self.read_summary)
        self.action_inputs.fit(inputs.action_features, self.from_action)

    def forward(self, inputs: Inputs) -> Output:
        output = super().forward(inputs)
        if self.prior is None:
            return output
        return output._replace(
            scores=output.scores + self.action_inputs.at_first_scale(inputs.action_features, self.prior)
        )
