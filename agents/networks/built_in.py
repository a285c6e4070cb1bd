"""A built-in architecture in PyTorch: the layers that its blueprint describes."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from meldzoo.agents.networks.architectures import blueprint_of
from meldzoo.agents.networks.arranging import Arrangement
from meldzoo.agents.networks.base import Inputs, Network, Output
from meldzoo.agents.networks.blueprint import CHOICE_INPUTS, ActionEmbedding, Floats, Layer, Linear, Per, SuitBias
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.standardizer import Standardizer
from meldzoo.envs import spec
from meldzoo.envs.core.cards import SUITS

ROW_WISE = (nn.Embedding, nn.LazyLinear, nn.Linear, nn.ReLU, nn.Sequential, Standardizer)


class BuiltInNetwork(Network):
    """A bot file names its `ARCHITECTURE` and its `SETTINGS`, which are those of `NetworkConfig` that it takes."""

    ARCHITECTURE: ClassVar[str]
    SETTINGS: ClassVar[tuple[str, ...]]
    mixed_precision = True
    action_suits: Tensor

    def __init__(self, variant: str, *settings: Any) -> None:
        super().__init__()
        self.settings: dict[str, Any] = dict(zip(self.SETTINGS, settings, strict=True), architecture=self.ARCHITECTURE)
        if self.settings.get("features_version", 0) is None:
            self.settings["features_version"] = spec(variant).features_version
        self.features_version = self.settings.get("features_version")
        self.blueprint = blueprint = blueprint_of(spec(variant), NetworkConfig.model_construct(**self.settings))
        self.register_buffer("action_suits", torch.from_numpy(blueprint.action_suits), persistent=False)
        for layer in blueprint.layers:
            for term in layer.terms:
                setattr(self, term.name, self._weights_of(term, layer.width))
        for name, source, width in (blueprint.value, blueprint.score):
            hidden = nn.Linear(blueprint.width(source), width)
            self.add_module(name, nn.Sequential(hidden, nn.ReLU(inplace=True), nn.Linear(width, 1)))
        for shown, standardizer in blueprint.inputs.values():
            if standardizer:
                self.add_module(standardizer, Standardizer(len(shown)))

    def forward(self, inputs: Inputs) -> Output:
        """Its `extras` are the embeddings of the positions."""
        blueprint = self.blueprint
        known: dict[str, Tensor] = {name: getattr(inputs, name) for name in blueprint.inputs}
        for layer in blueprint.layers:
            known[layer.name] = self._sum_of_terms(layer, known, inputs).relu_()
        scores, values = (
            getattr(self, name)(known[source])[:, 0] for name, source, _ in (blueprint.score, blueprint.value)
        )
        if blueprint.prior is not None:
            standardizer = getattr(self, str(blueprint.inputs[CHOICE_INPUTS].standardizer))
            scores = scores + standardizer.at_first_scale(inputs.action_features, blueprint.prior)
        return Output(scores, values, known[blueprint.value.source])

    def calibrate(self, inputs: Inputs) -> None:
        """Fit the standardizers, if the architecture has any."""
        for term in self.blueprint.linear_terms():
            if term.source in self.blueprint.inputs and (name := self.blueprint.inputs[term.source].standardizer):
                getattr(self, name).fit(getattr(inputs, term.source), getattr(self, term.name))

    def prepare_inputs(self, inputs: Inputs) -> Inputs:
        """Unless a subclass has its own, a batch's inputs are written by compiled loops that give the same."""
        return self.arrangement().of_inputs(inputs)

    def is_row_wise(self) -> bool:
        """Unless a subclass has a `forward` or other kinds of layer of its own."""
        is_ours = type(self).forward is BuiltInNetwork.forward
        return is_ours and all(each is self or type(each) in ROW_WISE for each in self.modules())

    def arrangement(self) -> Arrangement:
        """With the standardizers as they are now."""
        buffers = {name: buffer.float().cpu().numpy() for name, buffer in self.named_buffers()}
        return Arrangement.of(self.blueprint, buffers)

    def arrays(self) -> dict[str, Floats]:
        """A copy of the weights as they are now."""
        return {name: tensor.to("cpu", torch.float32, copy=True).numpy() for name, tensor in self.state_dict().items()}

    def _weights_of(self, term: Linear | SuitBias | ActionEmbedding, width: int) -> nn.Module | nn.Parameter:
        match term:
            case Linear(_, source, bias, begins_at_zero):
                linear = nn.Linear(self.blueprint.width(source), width, bias=bias)
                if begins_at_zero:
                    nn.init.zeros_(linear.weight)
                return linear
            case SuitBias():
                return nn.Parameter(torch.zeros(len(SUITS), width))
            case ActionEmbedding():
                actions = len(self.blueprint.columns.action_cards)
                return nn.Embedding.from_pretrained(torch.zeros(actions, width), freeze=False)

    def _sum_of_terms(self, layer: Layer, known: dict[str, Tensor], inputs: Inputs) -> Tensor:
        """A term is worked out once for each suit or position that it reads, however many choices share that."""
        sums: dict[Per, Tensor] = {}
        for term in layer.terms:
            weights, per = getattr(self, term.name), layer.per
            match term:
                case Linear(source=source) if (self.blueprint.per(source), per) == (Per.SUIT, Per.POSITION):
                    part = weights(known[source].sum(1))
                case Linear(source=source):
                    part, per = weights(known[source]), self.blueprint.per(source)
                case SuitBias():
                    part = weights
                case ActionEmbedding():
                    part = weights(inputs.actions)
            sums[per] = sums[per].add_(part.to(sums[per].dtype)) if per in sums else part
        if layer.per != Per.CHOICE or Per.POSITION not in sums:
            return sums[layer.per]
        shared, rows = sums[Per.POSITION], inputs.rows
        if Per.SUIT in sums:  # A row for each suit, and a last one for an action without a suit.
            shared = pad(sums[Per.SUIT], (0, 0, 0, 1)).add_(shared.unsqueeze(1)).flatten(0, 1)
            rows = self.action_suits.index_select(0, inputs.actions).add_(rows, alpha=len(SUITS) + 1)
        return sums[Per.CHOICE].add_(shared.index_select(0, rows))
