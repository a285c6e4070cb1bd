"""What the trainer and a bot ask of a network, and the settings that describe one."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, model_validator
from torch import Tensor, nn

from meldzoo.agents.networks.torch_state import threads
from meldzoo.common.validation import Settings
from meldzoo.envs import Batch
from meldzoo.envs.legal_actions import Indices, LegalActions

FIRST_ARCHITECTURE, USER_ARCHITECTURE = "card-v0", "user-v0"


class NetworkConfig(Settings):
    """Bot files and runs that name no architecture or features rely on these defaults. A preset may choose others."""

    model_config = ConfigDict(serialize_by_alias=True)

    architecture: str = Field(
        default=FIRST_ARCHITECTURE, description="The kind of network. It is `user-v0` when `network.class` is set."
    )
    features_version: int = Field(default=0, description="The version of the game's features that it reads.")
    suit_width: int = Field(default=64, ge=1, le=2048, description="Units that describe one suit.")
    width: int = Field(default=128, ge=1, le=2048, description="Units that describe the position.")
    action_width: int = Field(default=64, ge=1, le=2048, description="Units that describe one legal action.")
    user_class: str | None = Field(
        default=None,
        alias="class",
        description="A network of your own, as `module:Class`, instead of the built-in one.",
    )
    arguments: dict[str, Any] = Field(default={}, description="Keyword arguments for that class.")

    @model_validator(mode="before")
    @classmethod
    def _follow_the_class(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("class"):
            return given | {"architecture": USER_ARCHITECTURE}
        if isinstance(given, dict) and given.get("architecture") == USER_ARCHITECTURE:
            return given | {"architecture": FIRST_ARCHITECTURE}
        return given


class Inputs(NamedTuple):
    """What a network reads. The tensors may have spare rows at their ends, whose outputs are dropped."""

    positions: tuple[Tensor, ...]  # Each [positions, ...].
    actions: Tensor  # [choices, ...]: what describes each legal action.
    legal: LegalActions


Encoded = tuple[tuple[NDArray[np.float32], ...], NDArray[np.float32]]


class Network(nn.Module, ABC):
    @abstractmethod
    def encode(self, batch: Batch) -> Encoded:
        """The `positions` and `actions` of a batch's `Inputs`."""

    @abstractmethod
    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """The score of each choice [choices] and the value of each position [positions], in float32."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def damage(self) -> str | None:
        """What is wrong with the weights, if anything. Buffers are left out, since a mask is rightly infinite."""
        return None if all(each.isfinite().all() for each in self.parameters()) else "the weights are not finite"

    def infer(self, batch: Batch) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The score of each legal action and the value of each game, always computed in float32."""
        (positions, actions), device = self.encode(batch), self.device
        # Not `inference_mode`: a tensor that a user's network kept from such a pass could never be trained through.
        with threads(1), torch.no_grad():
            tensors = tuple(torch.as_tensor(each, device=device) for each in positions)
            scores, values = self.eval()(Inputs(tensors, torch.as_tensor(actions, device=device), batch.legal))
        return scores.cpu().numpy(), values.cpu().numpy()


def padded(indices: Indices, length: int) -> Tensor:
    return torch.from_numpy(np.concatenate([indices, np.zeros(length - len(indices), np.int64)]))
