"""A user's network, which maps observations to a score for every action and a value."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from meldzoo.agents.network import Encoded, Inputs, Network
from meldzoo.envs import Batch
from meldzoo.envs.variants import Variant


class OwnNetwork(Network):
    def __init__(self, variant: Variant, build: Callable[..., Any], arguments: dict[str, Any]) -> None:
        super().__init__()
        self.name, self.actions = getattr(build, "__name__", repr(build)), variant.engine.ACTIONS
        try:
            self.own = build(variant.name, **arguments)
        except TypeError as fault:
            raise ValueError(
                f"the network must be built as {self.name}(variant, **network.arguments): {fault}"
            ) from fault
        if not isinstance(self.own, nn.Module) or not list(self.own.parameters()):
            raise ValueError(f"the network {self.name} must be a torch.nn.Module with parameters")

    def encode(self, batch: Batch) -> Encoded:
        return (batch.observations,), np.empty((len(batch._legal_actions), 0), np.float32)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        choices, n = inputs.choices, len(inputs.choices.counts)
        output = self.own(inputs.positions[0][:n].float())
        shapes = [
            tuple(getattr(each, "shape", ())) for each in (output if isinstance(output, tuple | list) else [output])
        ]
        if shapes not in ([(n, self.actions), (n,)], [(n, self.actions), (n, 1)]):
            raise ValueError(
                f"for {n} observations, the network {self.name} must return scores of shape {(n, self.actions)} and "
                f"values of shape {(n,)}, not {' and '.join(map(str, shapes))}"
            )
        legal = torch.as_tensor(choices.rows * self.actions + choices.actions, device=output[0].device)
        return output[0].flatten().index_select(0, legal).float(), output[1].flatten().float()
