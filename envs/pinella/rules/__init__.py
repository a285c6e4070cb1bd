"""Pinella's rules, gathered for the `Rules` contract."""

from meldzoo.envs.pinella.rules.actions import ACTIONS
from meldzoo.envs.pinella.rules.cards import PACK
from meldzoo.envs.pinella.rules.events import EVENT_KINDS, log_deal, log_move
from meldzoo.envs.pinella.rules.hidden import contradictions, place_unseen, unseen_cards
from meldzoo.envs.pinella.rules.moves import legal_actions
from meldzoo.envs.pinella.rules.refusals import refusal
from meldzoo.envs.pinella.rules.state import STATE, standing
from meldzoo.envs.pinella.rules.turns import apply, deal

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
