"""The `Rules` contract, for the pack of 48."""

from meldzoo.envs.auction_pinochle.rules.actions import BID, FIRST, SINGLE_DECK_BIDS
from meldzoo.envs.auction_pinochle.rules.bags import SINGLE_PACK
from meldzoo.envs.auction_pinochle.rules.course import apply, deal
from meldzoo.envs.auction_pinochle.rules.events import EVENT_KINDS, log_deal, log_move
from meldzoo.envs.auction_pinochle.rules.hidden import contradictions, place_unseen, unseen_cards
from meldzoo.envs.auction_pinochle.rules.moves import legal_actions, refusal
from meldzoo.envs.auction_pinochle.rules.state import standing, state_of

__all__ = [
    "ACTIONS",
    "EVENT_KINDS",
    "PACK",
    "STATE",
    "apply",
    "contradictions",
    "deal",
    "legal_actions",
    "log_deal",
    "log_move",
    "place_unseen",
    "refusal",
    "standing",
    "unseen_cards",
]

PACK, STATE, ACTIONS = SINGLE_PACK, state_of(SINGLE_PACK), int(FIRST[BID]) + len(SINGLE_DECK_BIDS)
