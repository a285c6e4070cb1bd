"""What a bot asks of its network, whether that runs in PyTorch or compiled."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from meldzoo.agents.networks.blueprint import Floats
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, Decisions
from meldzoo.envs.core.state import Indices

if TYPE_CHECKING:
    from meldzoo.agents.networks.base import Network

RULED_OUT = 12.0  # How far a bid that the network does not weigh is scored below the worst action that it does.


class WeightsDoNotFit(BadInput):
    """Stored weights have other names or shapes than the network's."""


class Scorer(ABC):
    history = 0
    """Above 0 if it reads the events: for a user's network, their rows."""

    def __init__(self, config: NetworkConfig) -> None:
        self.config = config

    @property
    @abstractmethod
    def network(self) -> "Network":
        """The PyTorch module."""

    @abstractmethod
    def infer(self, decisions: Decisions, *, values: bool = True) -> tuple[Floats, Floats | None]:
        """The score of each choice and the value of each decision, in float32. Unwanted `values` may be left out."""

    @abstractmethod
    def packed(self) -> bytes:
        """The weights as they are now."""

    @abstractmethod
    def damage(self) -> str | None:
        """What is wrong with the weights, if anything."""

    def code(self) -> list[Any]:
        """For a user's network, the digest of its code and its `version`. Either may be None."""
        return []

    def decisions(self, batch: Batch, rows: Indices | None = None) -> Decisions:
        """With the actions that the network weighs."""
        return Decisions(batch, rows, self.config.lowest_bids, self.config.bidding)

    def infer_all(self, batch: Batch, *, values: bool = True) -> tuple[Floats, Floats | None]:
        """`infer`, with a score for every action in `batch.legal`."""
        decisions = self.decisions(batch)
        weighed, found = self.infer(decisions, values=values)
        if len(weighed) == len(batch.legal.actions):
            return weighed, found
        scores = np.minimum.reduceat(weighed, decisions.legal.starts)[batch.legal.rows]
        scores -= RULED_OUT
        scores[decisions.places] = weighed
        return scores, found
