"""Networks as users write them."""

import numpy as np
import torch
from torch import nn

from meldzoo import agents, envs


def sizes(variant):
    seen = envs.new_game(variant).observe(0)
    return len(seen["observation"]), len(seen["action_mask"]) + 1


class Tied(nn.Module):
    def __init__(self, variant, extra=0):
        super().__init__()
        inputs, outputs = sizes(variant)
        self.layer = self.tied = nn.Linear(inputs, outputs + extra)

    def forward(self, observations):
        out = self.layer(nn.functional.dropout(observations, 0.1, self.training))
        return out[:, :-1], out[:, -1]


class Lazy(nn.Module):
    def __init__(self, variant):
        super().__init__()
        self.layers = nn.Sequential(nn.LazyLinear(16), nn.LazyBatchNorm1d(), nn.LazyLinear(sizes(variant)[1]))

    def forward(self, observations):
        out = self.layers(observations)
        return out[:, :-1], out[:, -1]


class Odd(nn.Module):
    """A transposed weight from NumPy's generator, a sparse gradient, an infinite mask, and a tensor kept for later."""

    def __init__(self, variant):
        super().__init__()
        inputs, outputs = sizes(variant)
        self.weight = nn.Parameter(torch.tensor(np.random.normal(0, 0.01, (outputs, inputs)), dtype=torch.float32).T)
        self.bias = nn.Embedding(1, outputs, sparse=True)
        self.register_buffer("floor", torch.full((outputs,), -torch.inf))
        self.scales = {}

    def forward(self, observations):
        out = observations @ self.weight + self.bias(torch.zeros(1, dtype=torch.long, device=observations.device))
        out = torch.maximum(out * self.scales.setdefault(len(out), torch.ones_like(out)), self.floor)
        return out[:, :-1], out[:, -1]


class OnFeatures(agents.Network):
    """It has submodules with the names that people give them."""

    def __init__(self, variant, width=8):
        super().__init__(variant)
        self.features, self.critic = nn.LazyLinear(width), nn.LazyLinear(1)

    def forward(self, inputs):
        self.seen = inputs
        return agents.Output(self.features(inputs.action_features).sum(1), self.critic(inputs.positions))


class Remembering(OnFeatures):
    history = 5

    def forward(self, inputs):
        return super().forward(inputs._replace(positions=inputs.history.flatten(1).to(inputs.positions.dtype) / 50))


class Privileged(agents.CardNetwork):
    def __init__(self, variant):
        super().__init__(variant, 8, 8, 8)
        self.oracle, self.belief = nn.LazyLinear(1), nn.LazyLinear(24)
        self.shown = []

    def privileged_values(self, inputs, output, hidden):
        self.shown.append(hidden)
        return self.oracle(hidden.hands.flatten(1))

    def auxiliary_losses(self, inputs, output, hidden):
        return {"belief": (self.belief(output.extras) - hidden.hands[:, 1]).square().mean()}


class Misshapen(OnFeatures):
    def __init__(self, variant, fault):
        super().__init__(variant)
        self.fault = fault

    def forward(self, inputs):
        scores, values, _ = super().forward(inputs)
        outputs = {"tuple": (scores, values), "short": agents.Output(scores[1:], values)}
        return outputs.get(self.fault, agents.Output(scores))


class Unchanged(agents.CardNetworkV1):
    pass


def empty_rows(tensor):
    return int((tensor.flatten(1) == 0).all(dim=1).sum())


class Counting(agents.CardNetwork):
    """It notes how many rows of zeros each of its passes is given."""

    empty_rows = []  # noqa: RUF012

    def forward(self, inputs):
        self.empty_rows.append(empty_rows(inputs.observations))
        return super().forward(inputs)


class CountingCritic(Privileged):
    empty_rows = []  # noqa: RUF012

    def privileged_values(self, inputs, output, hidden):
        self.empty_rows.append(empty_rows(inputs.observations) + empty_rows(hidden.hands))
        self.empty_rows.append(len(output.extras) - len(output.values))
        return super().privileged_values(inputs, output, hidden)
