"""Version 1 of the `Features` contract, for two hands."""

from meldzoo.envs.pinochle.features.v1 import ACTION_CARDS, ACTION_FEATURES, POSITION_FEATURES, compute_features
from meldzoo.envs.pinochle.observation import layout, reveal
from meldzoo.envs.pinochle.observation import observe_two_hand as observe

__all__ = ["ACTION_CARDS", "ACTION_FEATURES", "POSITION_FEATURES", "compute_features", "layout", "observe", "reveal"]
