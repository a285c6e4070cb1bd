"""A built-in network that only plays: compiled, and without PyTorch."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import safetensors.numpy

from meldzoo.agents.networks.architectures import blueprint_of
from meldzoo.agents.networks.assembling import LINKS, Assembly, assembled
from meldzoo.agents.networks.blueprint import Floats, Weights
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.forward_loops import forward
from meldzoo.agents.networks.scorer import Scorer, WeightsDoNotFit
from meldzoo.agents.networks.sources import RawInputs, Source
from meldzoo.envs import Decisions
from meldzoo.envs.core.variant import Variant

if TYPE_CHECKING:
    from meldzoo.agents.networks.base import Network

NO_VALUES = np.empty(0, np.float32)


class CompiledModel(Scorer):
    """It gives PyTorch's scores and values to within rounding."""

    def __init__(
        self, variant: Variant, config: NetworkConfig, weights: Weights, in_pytorch: Callable[[], Scorer]
    ) -> None:
        """`in_pytorch` gives the same network as a module. Weights that do not fit the architecture are refused."""
        super().__init__(config)
        self._weights, self._blueprint, self._build_module = weights, blueprint_of(variant, config), in_pytorch
        if {name: each.shape for name, each in weights.items()} != self._blueprint.shapes():
            raise WeightsDoNotFit
        self._in_pytorch: Scorer | None = None
        self.source = Source(config.features_version, config.features).for_blueprint(self._blueprint)
        self.history = int(self.source.events)

    @property
    def network(self) -> "Network":
        """Whoever takes the module may change it, so from then on that is what plays."""
        if self._in_pytorch is None:
            self._in_pytorch = self._build_module()
        return self._in_pytorch.network

    def infer(self, decisions: Decisions, *, values: bool = True) -> tuple[Floats, Floats | None]:
        if self._in_pytorch:
            return self._in_pytorch.infer(decisions)
        scores = np.empty(len(decisions.legal.actions), np.float32)
        found = np.empty(len(decisions), np.float32) if values else NO_VALUES

        decisions.in_parts(lambda part: self.run(self.source.read(decisions, part), scores, found[part]))
        return scores, found if values else None

    def run(self, raw: RawInputs, scores: Floats, values: Floats) -> None:
        """Write a part's `values`, and its own among the `scores` of all the decisions."""
        assembly, memory = self._assembled
        forward(*assembly, LINKS.copy(), np.empty(memory, np.float32), *raw, scores[raw.bounds[0] :], values)

    def packed(self) -> bytes:
        return self._in_pytorch.packed() if self._in_pytorch else safetensors.numpy.save(dict(self._weights))

    def damage(self) -> str | None:
        return self._blueprint.damage(self._weights)

    @cached_property
    def _assembled(self) -> tuple[Assembly, int]:
        return assembled(self._blueprint, self._weights)

    def __getstate__(self) -> dict[str, Any]:
        """A copy is assembled anew, so that its weights are aligned in memory."""
        return {name: value for name, value in vars(self).items() if name != "_assembled"}
