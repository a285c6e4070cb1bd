"""Networks as users write them."""

import numpy as np
import torch
from torch import nn

from meldzoo import envs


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
