"""The arrays that the compiled loops make of some states. Threads may make them side by side."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.layout import feature_names
from meldzoo.envs.core.loops import Floats
from meldzoo.envs.core.state import Indices, States
from meldzoo.envs.core.variant import Variant

ROOM_A_GAME = 48  # For its legal actions, at first.


def list_actions(variant: Variant, states: States) -> LegalActions:
    listed = np.empty(len(states) * ROOM_A_GAME + variant.actions, np.int64)
    bounds = np.empty(len(states) + 1, np.int64)
    while not variant.rule_loops.list_actions(states, listed, bounds):
        listed = np.empty(4 * len(listed), np.int64)
    return LegalActions(listed[: bounds[-1]], bounds)


def observe(variant: Variant, states: States, rows: Indices, out: Floats) -> None:
    """Write what the seat to move sees in each of the games in `rows`."""
    variant.observation_loops.observe_movers(states, rows, out, _records(out, variant.layout.record))


def feature_widths(variant: Variant, version: int) -> tuple[int, int]:
    """How many features a position has, and how many an action."""
    contract = variant.features(version)
    return len(feature_names(contract.POSITION_FEATURES)), len(feature_names(contract.ACTION_FEATURES))


def compute_features(
    variant: Variant,
    version: int,
    states: States,
    rows: Indices,
    actions: Indices,
    bounds: Indices,
    positions: Floats,
    by_action: Floats,
) -> None:
    """Write the features of the games in `rows`, and those of their choices, which are `actions` within `bounds`."""
    contract = variant.features(version)
    records = _records(positions, contract.POSITION_FEATURES), _records(by_action, contract.ACTION_FEATURES)
    variant.feature_loop(version)(states, rows, actions, bounds, *records, np.empty(2, states.dtype))


def hidden_of(variant: Variant, states: States) -> Floats:
    """[n, hidden size]: what the full state adds to the observation of the seat to move."""
    hidden = np.zeros((len(states), variant.hidden.size), np.float32)
    variant.observation_loops.reveal(states, _records(hidden, variant.hidden.record))
    return hidden


def _records(rows: Floats, record: np.dtype[Any]) -> NDArray[Any]:
    """The same memory, as compiled code writes it: by name."""
    return np.ndarray(len(rows), record, rows)
