"""A club player of Pinochle. Ratings are in points: what a move brings, less what its card was worth keeping."""

from meldzoo.agents.heuristics.pinochle.following import rate_under_duty
from meldzoo.agents.heuristics.pinochle.melding import rate_declaration, rate_with_stock
from meldzoo.agents.heuristics.pinochle.weights import COLUMNS, WEIGHTS
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import State
from meldzoo.envs.pinochle.rules.state import DECLARING, FOLLOWING

__all__ = ["COLUMNS", "WEIGHTS", "rate"]


@compiled
def rate(state: State, action: int, position: FeatureRecord, features: FeatureRecord, weights: FeatureRecord) -> float:
    if state.phase == DECLARING:
        return rate_declaration(state, action, weights)
    if state.phase == FOLLOWING:
        return rate_under_duty(state, action, features, weights)
    return rate_with_stock(state, action, weights)
