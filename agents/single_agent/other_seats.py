"""The other seats of a single-agent environment."""

from typing import Any

from meldzoo.agents.base import Agent
from meldzoo.agents.loading import load
from meldzoo.common.errors import BadInput
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant


def opponent_and_partner(variant: Variant, options: MatchOptions, opponent: Any, partner: Any) -> tuple[Agent, Agent]:
    """They are clones, since one loaded agent may sit in several environments, and each seeds it for itself."""
    if partner is not None and variant.sides == variant.seats:
        raise BadInput(f"{variant.name} has no partners")
    against = load(opponent).clone()
    beside = against if partner is None else load(partner).clone()
    for agent in (against, beside):
        agent.check(variant, options)
    return against, beside
