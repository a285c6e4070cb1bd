"""Version 1 of the `Features` contract, for three or four hands."""

from meldzoo.envs.pinochle.features.v1 import ACTION_CARDS, ACTION_FEATURES, POSITION_FEATURES, compute_features
from meldzoo.envs.pinochle.observation import layout, reveal
from meldzoo.envs.pinochle.observation import observe_three_or_four as observe

__all__ = ["ACTION_CARDS", "ACTION_FEATURES", "POSITION_FEATURES", "compute_features", "layout", "observe", "reveal"]
