"""Inputs with a mean of 0 and a spread of about 1."""

import torch
from torch import Tensor, nn

LEAST_SPREAD = 0.15  # It is added to each, so that a rare input is not made huge.
UNSEEN_SCALE = 2.0


class Standardizer(nn.Module):
    """It changes nothing until it is fitted, and is fixed from then on."""

    mean: Tensor
    scale: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("scale", torch.ones(size))

    @torch.no_grad()
    def fit(self, sample: Tensor, reader: nn.Linear) -> None:
        """An input that never varies gets no weight in `reader`, and so has no effect until training shows it."""
        spread, mean = torch.std_mean(sample.flatten(0, -2).to(self.mean.device), dim=0)
        self.mean.copy_(mean)
        self.scale.copy_(torch.where(spread > 0, 1 / (spread + LEAST_SPREAD), UNSEEN_SCALE))
        reader.weight.mul_(spread > 0)

    def at_first_scale(self, standardized: Tensor, column: int) -> Tensor:
        """One of the inputs as it was, but for its mean."""
        return standardized[:, column] / self.scale[column]
