"""Version 0 of the `Features` contract, for the pack of 80."""

from functools import partial

from meldzoo.envs.auction_pinochle.features.v0 import ACTION_FEATURES, POSITION_FEATURES, compute_features
from meldzoo.envs.auction_pinochle.observation import layout_of, observe, reveal
from meldzoo.envs.auction_pinochle.rules.actions import CARD, DOUBLE_DECK_BIDS
from meldzoo.envs.auction_pinochle.rules.double_deck import ACTIONS

__all__ = ["ACTION_CARDS", "ACTION_FEATURES", "POSITION_FEATURES", "compute_features", "layout", "observe", "reveal"]

ACTION_CARDS = CARD[:ACTIONS]
layout = partial(layout_of, copies=4, bids=len(DOUBLE_DECK_BIDS))
