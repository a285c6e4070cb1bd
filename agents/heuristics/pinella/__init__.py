"""A family champion at Pinella. A move is rated by how it changes the worth of the table and the hand, in hundreds of
points. Cards in the hand are worth less, and at last cost their points, as the end of the deal draws near.
"""

from meldzoo.agents.heuristics.pinella.weights import WEIGHTS
from meldzoo.envs.jit import compiled
from meldzoo.envs.layout import Facts
from meldzoo.envs.pinella.actions import DISCARD, DRAW, MELD, SWAP, TAKE, VERB
from meldzoo.envs.state import State

__all__ = ["WEIGHTS", "rate"]

BEFORE_DISCARDS = 100  # Every lay that is worth making comes before any discard, and every other lay after.


@compiled
def peril(situation: Facts, weights: Facts) -> float:
    """The chance that the deal ends before the seat's next turn."""
    threat = weights.threat * situation.threat + weights.hidden_threat * situation.hidden_threat
    return min(1.0, max(situation.last_turn, threat + weights.stock_ending * situation.stock_ending, 0.0))


@compiled
def hand_change(effects: Facts, weights: Facts, risk: float) -> float:
    """What the hand gains for the turns to come, if they come."""
    hopes = (
        weights.ready * effects.ready
        + weights.with_wilds * effects.with_wilds
        + weights.promise * effects.promise
        + weights.outs * effects.outs
        + weights.paired * effects.paired
        + weights.wilds * effects.wilds
        + weights.loose_points * effects.loose_points
        + weights.cards * effects.cards
    )
    return (1 - risk) * hopes - risk * (effects.ready + effects.with_wilds + effects.loose_points)


@compiled
def closing_worth(situation: Facts, weights: Facts) -> float:
    """What closing now gains over playing on."""
    return situation.closing_gain + weights.close + weights.close_ahead * situation.lead


@compiled
def rate_getting(situation: Facts, effects: Facts, weights: Facts, risk: float) -> float:
    """What is taken can be laid in this same turn, so only the loose cards are at risk."""
    laid = effects.ready + weights.take_wilds * effects.with_wilds
    hopes = (
        weights.take_promise * effects.promise + weights.take_outs * effects.outs + weights.take_cards * effects.cards
    )
    burden = (weights.take_loose + weights.take_loose_at_risk * risk) * effects.loose_points
    denied = weights.deny * (situation.rival_haul - effects.rival_haul)
    closing = effects.goes_out * max(0.0, closing_worth(situation, weights)) * weights.take_to_close
    return laid + (1 - risk) * (hopes + weights.take_keeps_wilds * effects.wilds) - burden + denied + closing


@compiled
def rate_lay(state: State, verb: int, situation: Facts, effects: Facts, weights: Facts, risk: float) -> float:
    rating = effects.laid - weights.gift * effects.laid_by_others + hand_change(effects, weights, risk)
    rating += weights.new_meld * (verb == MELD) + weights.swap * (verb == SWAP) - weights.exposed * effects.exposed
    rating += (1 - risk) * weights.keep_reach * (effects.wild_reach - situation.wild_reach)
    rating -= weights.spoil * max(0.0, -effects.laid - effects.ready - effects.with_wilds)
    closing = closing_worth(situation, weights)
    if effects.goes_out and closing > 0:
        return rating + closing + 1
    if effects.nearly_empty == 0.5:  # One card left: the discard would close.
        return rating + closing
    rating -= (1 - risk) * weights.short_hand * effects.nearly_empty
    return rating + weights.opening * (not state.opened[state.to_move])


@compiled
def rate_discard(state: State, effects: Facts, weights: Facts, risk: float) -> float:
    attached = effects.rival_gain > 0
    takes = max(1.0 * attached, min(1.0, weights.rival_melds * effects.rival_melds))
    fed = (
        weights.feed * effects.rival_gain
        + weights.feed_haul * effects.rival_haul
        + weights.feed_reach * effects.rival_reach
    )
    fed += takes * (weights.feed_any + weights.feed_pile * 0.1 * state.pile_size + weights.feed_points * effects.points)
    own_reach = weights.reach * effects.reach + weights.wild_reach * effects.wild_reach
    hand = hand_change(effects, weights, risk * weights.shed)
    return hand + own_reach - fed - weights.discard_wild * (effects.joker + effects.pinella)


@compiled
def rate(state: State, action: int, situation: Facts, effects: Facts, weights: Facts) -> float:
    verb, risk = VERB[action], peril(situation, weights)
    if verb == DRAW:
        return weights.draw + weights.let_pile_grow * (1 - risk) * situation.reach
    if verb == TAKE:
        return rate_getting(situation, effects, weights, risk)
    if verb == DISCARD:
        return rate_discard(state, effects, weights, risk)
    rating = rate_lay(state, verb, situation, effects, weights, risk)
    return rating + (BEFORE_DISCARDS if rating > 0 else -BEFORE_DISCARDS)
