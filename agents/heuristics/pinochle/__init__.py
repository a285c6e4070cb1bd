"""A club player of Pinochle. Ratings are in points: what a move brings, less what its card was worth keeping."""

from meldzoo.agents.heuristics.pinochle.following import rate_under_duty
from meldzoo.agents.heuristics.pinochle.melding import rate_declaration, rate_with_stock
from meldzoo.agents.heuristics.pinochle.weights import WEIGHTS
from meldzoo.envs.jit import compiled
from meldzoo.envs.layout import Facts
from meldzoo.envs.pinochle.state import must_follow
from meldzoo.envs.state import State

__all__ = ["WEIGHTS", "rate"]


@compiled
def rate(state: State, action: int, situation: Facts, effects: Facts, weights: Facts) -> float:
    if state.declaring:
        return rate_declaration(state, action, weights)
    if must_follow(state):
        return rate_under_duty(state, action, effects, weights)
    return rate_with_stock(state, action, weights)
