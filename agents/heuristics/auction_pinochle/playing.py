"""The play. A card is rated by what it brings in this trick, less what it was worth keeping."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord

BEYOND_ANY_CARD = 1000.0


@compiled
def rate_concession(position: FeatureRecord, weights: FeatureRecord) -> float:
    """A bid is hopeless if it needs a far larger share of the points than the hand should take."""
    share = weights.hope + weights.hope_winners * position.winners
    share += weights.hope_trumps * (position.trumps - position.rival_trumps)
    return BEYOND_ANY_CARD if position.needs_share > min(1.0, share) else -BEYOND_ANY_CARD


@compiled
def worth_keeping(features: FeatureRecord, weights: FeatureRecord) -> float:
    standing = 1 / (1 + 3 * features.above)
    if features.is_trump:
        return weights.keep_trump + weights.keep_top_trump * standing
    is_guarded = features.guards >= features.above
    later = weights.keep_master * (features.above == 0) + weights.keep_guarded * is_guarded * standing
    return later * (1 - features.rivals_ruff) + weights.keep_points * features.points


@compiled
def lead_merit(position: FeatureRecord, features: FeatureRecord, weights: FeatureRecord) -> float:
    """Drawing trumps while the opponents have any, forcing them out, and leading from length."""
    if features.is_trump:
        drawing = weights.draw_trumps * position.declaring + weights.draw_long * position.trumps
        drawing += weights.draw_high / (1 + 3 * features.above) - weights.draw_counter * features.points
        return min(1.0, 3 * position.rival_trumps) * drawing - weights.lead_trump
    merit = weights.lead_long * features.length + weights.lead_unplayed * features.length_out
    return merit + weights.lead_forces_trump * features.rivals_ruff + weights.lead_master * (features.above == 0)


@compiled
def rate_card(position: FeatureRecord, features: FeatureRecord, weights: FeatureRecord) -> float:
    wins = features.holds_up + (1 - features.holds_up) * weights.trust_partner * features.partner_rescues
    rating = features.stake + (wins - features.holds_up) * features.points
    rating += wins * (weights.trick + weights.save_meld * position.meld_at_stake)
    rating += weights.cheapest * features.cheapest - worth_keeping(features, weights)
    if not features.is_trump and position.trumps:
        rating += weights.toward_void / (1 + 3 * features.length)
    return rating + lead_merit(position, features, weights) if features.leads else rating
