"""A network that reads the history, and whose weights fit only 64 rows of it."""

from torch import nn

from meldzoo import agents


class Net(agents.Network):
    history = True

    def __init__(self, variant):
        super().__init__()
        self.score, self.value = nn.LazyLinear(1), nn.LazyLinear(1)

    def forward(self, inputs):
        return agents.Output(self.score(inputs.action_features), self.value(inputs.history.flatten(1).float() / 50))
