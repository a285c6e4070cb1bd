"""A plain module as a network: one that maps observations to a score for every action, and to a value."""

import torch
from torch import nn

from meldzoo.agents.networks.base import Inputs, Network, Output
from meldzoo.common.errors import BadInput


class DenseNetwork(Network):
    def __init__(self, own: nn.Module, actions: int) -> None:
        super().__init__()
        self.own, self._actions = own, actions

    def prepare_inputs(self, inputs: Inputs) -> Inputs:
        return inputs._replace(positions=inputs.positions[:, :0], action_features=inputs.action_features[:, :0])

    def forward(self, inputs: Inputs) -> Output:
        """The module runs in float32. One that only plays may leave out the values."""
        n = len(inputs.observations)
        with torch.autocast("cuda" if inputs.rows.is_cuda else "cpu", enabled=False):
            output = self.own(inputs.observations.float())
        scores, *values = output = output if isinstance(output, tuple | list) and output else [output]
        shapes, wanted = [tuple(getattr(each, "shape", ())) for each in output], (n, self._actions)
        if shapes not in ([wanted], [wanted, (n,)], [wanted, (n, 1)]):
            raise BadInput(
                f"for {n} observations, the network {type(self.own).__name__} must return scores of shape {wanted} and "
                f"values of shape {(n,)}, not {' and '.join(map(str, shapes))}"
            )
        return Output(
            scores.flatten().index_select(0, inputs.rows * self._actions + inputs.actions),
            values[0].flatten() if values else None,
        )
