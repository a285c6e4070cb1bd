"""A user's network, which maps observations to a score for every action and a value."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.parameter import is_lazy

from meldzoo.agents.networks.base import Encoded, Inputs, Network
from meldzoo.common.errors import BadInput
from meldzoo.envs import Batch, make_batch
from meldzoo.envs.core.variant import Variant


class UserNetwork(Network):
    def __init__(
        self, variant: Variant, build: Callable[..., Any], arguments: dict[str, Any], device: torch.device
    ) -> None:
        super().__init__()
        self.name, self.actions = getattr(build, "__name__", repr(build)), variant.actions
        try:
            self.own = build(variant.name, **arguments)
        except TypeError as fault:
            raise BadInput(
                f"the network must be built as {self.name}(variant, **network.arguments): {fault}"
            ) from fault
        if isinstance(self.own, nn.Module):
            self.to(device)
            self._materialize(torch.tensor(make_batch(variant.name, 2, seed=0).observations, device=device))
        if not isinstance(self.own, nn.Module) or not list(self.own.parameters()):
            raise BadInput(f"the network {self.name} must be a torch.nn.Module with parameters")
        for parameter in self.own.parameters():  # Fused Adam reads a weight in the order of its memory.
            parameter.data = parameter.data.contiguous()

    @torch.no_grad()
    def _materialize(self, observations: Tensor) -> None:
        """A lazy layer makes its weights in its first pass, which must come before they are trained or loaded."""
        for training in (False, True):
            self.own.train(training)(observations.clone())
            if not (lazy := [name for name, tensor in self.own.state_dict(keep_vars=True).items() if is_lazy(tensor)]):
                return
        raise BadInput(f"the network {self.name} never uses its lazy weight {lazy[0]}, so that has no shape")

    def encode(self, batch: Batch) -> Encoded:
        return (batch.observations,), np.empty((len(batch.legal.actions), 0), np.float32)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        legal, n = inputs.legal, len(inputs.legal.counts)
        output = self.own(inputs.positions[0][:n].float())
        shapes = [
            tuple(getattr(each, "shape", ())) for each in (output if isinstance(output, tuple | list) else [output])
        ]
        if shapes not in ([(n, self.actions), (n,)], [(n, self.actions), (n, 1)]):
            raise BadInput(
                f"for {n} observations, the network {self.name} must return scores of shape {(n, self.actions)} and "
                f"values of shape {(n,)}, not {' and '.join(map(str, shapes))}"
            )
        places = torch.as_tensor(legal.rows * self.actions + legal.actions, device=output[0].device)
        return output[0].flatten().index_select(0, places).float(), output[1].flatten().float()
