"""A PyTorch network with the settings by which it is fed, as the trainer and the bots of users' networks run it."""

from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor
from torch.nn.parameter import is_lazy

from meldzoo.agents.identity import digest_of_code
from meldzoo.agents.networks.base import Hidden, Inputs, Network, Output
from meldzoo.agents.networks.blueprint import Floats
from meldzoo.agents.networks.built_in import BuiltInNetwork
from meldzoo.agents.networks.compiled import CompiledModel
from meldzoo.agents.networks.config import NetworkConfig
from meldzoo.agents.networks.dense import DenseNetwork
from meldzoo.agents.networks.reading import Reader, device_of, history_rows, read_hidden
from meldzoo.agents.networks.scorer import Scorer
from meldzoo.agents.networks.tensors import pack
from meldzoo.agents.networks.torch_state import threads
from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief
from meldzoo.envs import Decisions, make_batch
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.variant import Variant


class Model(Scorer):
    def __init__(self, network: Network, config: NetworkConfig, variant: Variant) -> None:
        super().__init__(config)
        self._network = network
        self.module = network.own if isinstance(network, DenseNetwork) else network
        """The network as its author wrote it."""
        self.name = type(self.module).__name__
        self._history_rows = history_rows(network, config.history_rows or variant.deal_rows)
        self.history = self._history_rows or int(isinstance(network, BuiltInNetwork) and network.blueprint.reads_events)
        self.takes_spare_rows = network.is_row_wise()
        """Whether its inputs may end in spare rows, up to a round length. Only its `forward` sees those."""
        self.has_privileged_critic = type(network).privileged_values is not Network.privileged_values
        self.has_auxiliary_losses = type(network).auxiliary_losses is not Network.auxiliary_losses
        self.reads_hidden = self.has_privileged_critic or self.has_auxiliary_losses
        self.calibrates = type(network).calibrate is not Network.calibrate
        self.features_version = (
            config.features_version if network.features_version is None else network.features_version
        )
        self.reads_features = config.features and not isinstance(network, DenseNetwork)
        self.device = device_of(network)
        self._variant = variant

    @property
    def network(self) -> Network:
        return self._network

    def for_play(self) -> Scorer:
        """A compiled copy of a built-in network that is on the CPU, with its weights as they are now. Else itself."""
        if self.config.user_class or self.device.type != "cpu" or not isinstance(self.network, BuiltInNetwork):
            return self
        return CompiledModel(self._variant, self.config, self.network.arrays(), lambda: self)

    def reader(self) -> Reader:
        return Reader(self.network, self.features_version, self._history_rows, features=self.reads_features)

    def run(self, inputs: Inputs, legal: LegalActions, *, training: bool = False) -> Output:
        """`forward`, checked, in float32, and without the outputs of any spare rows."""
        if self.network.training != training:
            self.network.train(training)
        with precision_of(inputs):
            output = self.network(inputs)
        if not isinstance(output, Output):
            raise BadInput(f"the network {self.name} must return an agents.Output, not a {type(output).__name__}")
        scores = self._vector("scores", output.scores, len(inputs.actions))[: len(legal.actions)]
        values = None if output.values is None else self._values("values", output.values, inputs, legal)
        has_spare_rows = len(inputs.observations) > len(legal.counts) and isinstance(output.extras, Tensor)
        return Output(scores, values, output.extras[: len(legal.counts)] if has_spare_rows else output.extras)

    def critic(self, inputs: Inputs, legal: LegalActions, output: Output, hidden: Hidden | None) -> Tensor:
        """The values that training goes by. Here and in `losses`, the inputs have no spare rows."""
        if hidden and self.has_privileged_critic:
            with precision_of(inputs):
                values = self.network.privileged_values(inputs, output, hidden)
            return self._values("privileged values", values, inputs, legal)
        if output.values is None:
            raise BadInput(f"the network {self.name} gives no values, and training needs them beside the scores")
        return output.values

    def losses(self, inputs: Inputs, output: Output, hidden: Hidden | None) -> dict[str, Tensor]:
        if not (hidden and self.has_auxiliary_losses):
            return {}
        with precision_of(inputs):
            losses = self.network.auxiliary_losses(inputs, output, hidden)
        if not isinstance(losses, Mapping) or any(getattr(each, "shape", None) != () for each in losses.values()):
            raise BadInput(f"the auxiliary losses of {self.name} must be scalar tensors by name, not {brief(losses)}")
        return dict(losses)

    def infer(self, decisions: Decisions, *, values: bool = True) -> tuple[Floats, Floats | None]:
        # Not `inference_mode`: a tensor that a user's network kept from such a pass could never be trained through.
        with threads(1), torch.no_grad():
            scores, found, _ = self.run(self.reader().read(decisions).to(self.device), decisions.legal)
        return scores.cpu().numpy(), None if found is None else found.cpu().numpy()

    def statistics(self) -> list[Tensor]:
        """The buffers of floats that training may change. A built-in network's standardizers are fixed."""
        return [each for each in self.network.buffers() if each.is_floating_point()] if self.config.user_class else []

    def packed(self) -> bytes:
        return pack(self.network.state_dict())

    def code(self) -> list[Any]:
        module = self.module
        return [digest_of_code(type(module)), getattr(module, "version", None)] if self.config.user_class else []

    def damage(self) -> str | None:
        """A user's buffers are left out, since a mask is rightly infinite."""
        with threads(1):
            if isinstance(self.network, BuiltInNetwork) and not self.config.user_class:
                return self.network.blueprint.damage(self.network.arrays())
            is_finite = all(each.isfinite().all() for each in self.network.parameters())
        return None if is_finite else "the weights are not finite"

    @torch.no_grad()
    def materialize(self, variant: str) -> None:
        """A lazy layer makes its weights in its first pass, which must come before they are trained or loaded."""
        for training in (False, True):
            batch = make_batch(variant, 2, seed=0, history=bool(self.history))
            inputs = self.reader().read(Decisions(batch)).to(self.device)
            output = self.run(inputs, batch.legal, training=training)
            if self.reads_hidden:
                hidden = Hidden._make(each.to(self.device) for each in read_hidden(batch))
                self.losses(inputs, output, hidden)
                if self.has_privileged_critic:
                    self.critic(inputs, batch.legal, output, hidden)
            if not (lazy := [name for name, each in self.network.state_dict(keep_vars=True).items() if is_lazy(each)]):
                return
        raise BadInput(
            f"the network {self.name} never uses its lazy weight {lazy[0].removeprefix('own.')}, so that has no shape"
        )

    def _values(self, what: str, given: Any, inputs: Inputs, legal: LegalActions) -> Tensor:
        return self._vector(what, given, len(inputs.observations))[: len(legal.counts)]

    def _vector(self, what: str, given: Any, length: int) -> Tensor:
        if (shape := getattr(given, "shape", None)) not in ((length,), (length, 1)):
            found = brief(given) if shape is None else tuple(shape)
            raise BadInput(f"the network {self.name} must return {what} of shape {(length,)} here, not {found}")
        return given.flatten().float()


def precision_of(inputs: Inputs) -> AbstractContextManager[Any]:
    if inputs.action_features.dtype != torch.bfloat16:
        return nullcontext()
    return torch.autocast(inputs.actions.device.type, torch.bfloat16)
