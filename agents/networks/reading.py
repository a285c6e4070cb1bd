"""From a batch to the tensors that a network is given."""

from math import prod

import numpy as np
import torch
from torch import nn

from meldzoo.agents.base import history_length
from meldzoo.agents.networks.base import Hidden, Inputs, Network
from meldzoo.envs import Batch
from meldzoo.envs.batches.batch import hidden_of
from meldzoo.envs.core.layout import feature_names


def inputs_of(batch: Batch, network: Network | None = None) -> Inputs:
    """A batch as inputs that outlast its next step.

    For a `network`, they have the history and the features that it asks for, have been through its `prepare_inputs`,
    and are on its device.
    """
    version = getattr(network, "features_version", None)
    inputs = read_inputs(batch, history_length(network), batch.spec.features_version if version is None else version)
    inputs = Inputs._make(None if each is None else each.clone() for each in inputs)
    return inputs if network is None else network.prepare_inputs(inputs).to(device_of(network))


def read_inputs(batch: Batch, history: int, features_version: int, *, features: bool = True) -> Inputs:
    """They share the batch's memory. Without `features`, zeros stand in for them."""
    legal = batch.legal
    if features:
        positions, action_features, _, _ = batch.features(features_version)
    else:
        contract = batch.spec.features(features_version)
        positions = np.zeros((len(batch), len(feature_names(contract.POSITION_FEATURES))), np.float32)
        action_features = np.zeros((len(legal.actions), len(feature_names(contract.ACTION_FEATURES))), np.float32)
    arrays = [batch.observations, positions, legal.actions, action_features, legal.rows]
    return Inputs(*map(torch.from_numpy, [*arrays, batch.history(history)] if history else arrays))


def read_hidden(batch: Batch) -> Hidden:
    cards = torch.from_numpy(hidden_of(batch.spec, batch.state_array))
    segments = (batch.spec.hidden.segments[name] for name in Hidden._fields)
    return Hidden._make(cards[:, start : start + prod(shape)].unflatten(1, shape) for start, shape, _ in segments)


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device
