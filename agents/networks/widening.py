"""A built-in network's weights for a later version of the features, which only adds to those of an earlier one."""

from collections.abc import Mapping

from torch import Tensor

from meldzoo.agents.networks.built_in import BuiltInNetwork

READ_ACTIONS = ("from_action.", "action_inputs.")


def widened(old: Mapping[str, Tensor], calibrated: BuiltInNetwork) -> dict[str, Tensor]:
    """The new features are standardized as in the `calibrated` network, and begin with no weight."""
    weights, planes = {}, len(calibrated.blueprint.columns.planes)
    for name, fresh in calibrated.state_dict().items():
        weights[name] = fresh.cpu() * (fresh.dim() == 1)
        # An action's last inputs are its card's planes, so its new features come before those.
        head = old[name].shape[-1] - (planes if name.startswith(READ_ACTIONS) else 0)
        weights[name][..., :head] = old[name][..., :head]
        weights[name][..., fresh.shape[-1] - old[name].shape[-1] + head :] = old[name][..., head:]
    return weights
