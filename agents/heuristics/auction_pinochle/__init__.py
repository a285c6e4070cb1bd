"""A club player of Pinochle with bidding. It reads the features alone, and each phase has ratings of its own."""

from meldzoo.agents.heuristics.auction_pinochle.bidding import rate_bid, rate_given, rate_put_away, rate_trump
from meldzoo.agents.heuristics.auction_pinochle.house_rules import weights_under
from meldzoo.agents.heuristics.auction_pinochle.playing import rate_card, rate_concession
from meldzoo.agents.heuristics.auction_pinochle.weights import COLUMNS, WEIGHTS
from meldzoo.envs.auction_pinochle.rules.actions import BID, CONCEDE, PASS, PLAY, TRUMP, VERB
from meldzoo.envs.auction_pinochle.rules.state import GIVING
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import State

__all__ = ["COLUMNS", "WEIGHTS", "rate", "weights_under"]


@compiled
def rate(state: State, action: int, position: FeatureRecord, features: FeatureRecord, weights: FeatureRecord) -> float:
    verb = VERB[action]
    if verb == PASS:
        return 0.0
    if verb == BID:
        return rate_bid(position, weights) if features.jump[0] else -1.0
    if verb == TRUMP:
        return rate_trump(features, weights)
    if verb == CONCEDE:
        return rate_concession(position, weights)
    if verb == PLAY:
        return rate_card(position, features, weights)
    return rate_given(features, weights) if state.phase == GIVING else rate_put_away(features, weights)
