"""Adam, by PyTorch's function for it. The class `torch.optim.Adam` imports PyTorch's compiler, which takes seconds."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

SETTINGS = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-5, "weight_decay": 0.0}
FUSED_ON = ("cpu", "cuda")  # The earliest PyTorch that we allow has no fused kernel for Apple's GPUs.


class Adam:
    MOMENTS = ("step", "exp_avg", "exp_avg_sq")

    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        self.state: dict[nn.Parameter, dict[str, Tensor]] = {parameter: {} for parameter in parameters}

    @torch.no_grad()
    def step(self, rate: float) -> None:
        gradients = {parameter: parameter.grad for parameter in self.state if parameter.grad is not None}
        for parameter in gradients:
            if not self.state[parameter]:
                count = torch.zeros((), dtype=torch.float32, device=parameter.device)
                first = count, torch.zeros_like(parameter), torch.zeros_like(parameter)
                self.state[parameter] = dict(zip(self.MOMENTS, first, strict=True))
        steps, means, squares = ([self.state[each][moment] for each in gradients] for moment in self.MOMENTS)
        adam(
            list(gradients),
            list(gradients.values()),
            means,
            squares,
            [],
            steps,
            fused=all(parameter.device.type in FUSED_ON for parameter in gradients),
            amsgrad=False,
            maximize=False,
            lr=rate,
            **SETTINGS,  # type: ignore[arg-type]
        )
