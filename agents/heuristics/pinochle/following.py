"""Play under the duty to follow: all of the game for three or four, and the last twelve tricks for two."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, left_of, side_of
from meldzoo.envs.pinochle.features.counting import chance_to_hold, chance_to_ruff, length
from meldzoo.envs.pinochle.rules.cards import POINTS, both_copies, minus
from meldzoo.envs.pinochle.rules.state import in_other_hands_or_stock, unseen
from meldzoo.envs.tricks.cards import RANKS, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating


@compiled
def worth_keeping(state: State, card: int, hidden: int, weights: FeatureRecord) -> float:
    """What the card should bring in a later trick."""
    seat, suit = state.to_move, suit_of(card)
    hand, outside = state.hand[seat], in_other_hands_or_stock(state, seat)
    above = size(outside & both_copies(beating(card, suit)))
    guards = size(hand & both_copies(suit_cards(suit) & ~beating(card, suit))) - 1
    if suit == state.trump:
        wins = (
            weights.trump_wins + weights.top_trump_wins / (1 + above) + weights.guarded_trump_wins * (guards >= above)
        )
        return POINTS[card] * (weights.trump_points + wins) + weights.trump_trick * wins
    # It comes into its own once the cards above it have gone, if the opponents can still follow suit by then.
    rounds = (length(outside, suit) / (state.seats - 1)) - size(hand & both_copies(beating(card, suit)))
    safe = 1.0
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        if side_of(state, other) != side_of(state, seat):
            safe *= 1 - chance_to_ruff(state, hidden, other, suit, suit_cards(state.trump))
    wins = weights.master_wins if above == 0 else weights.guarded_wins * (guards >= above) / above
    wins *= safe * min(1.0, max(0.0, weights.suit_lasts + weights.suit_lasts_per_round * (rounds - above)))
    return POINTS[card] * (weights.plain_points + 2 * wins) + weights.plain_trick * wins


@compiled
def lead_merit(state: State, card: int, hidden: int, weights: FeatureRecord) -> float:
    """What a lead does beyond its own trick: drawing trumps, forcing them out, catching tens, making a void."""
    seat, suit = state.to_move, suit_of(card)
    hand, outside = state.hand[seat], in_other_hands_or_stock(state, seat)
    if suit == state.trump:
        surplus = length(hand, suit) - length(outside, suit) / (state.seats - 1)
        return weights.lead_trump + weights.lead_long_trump * surplus
    merit = weights.lead_long * length(hand, suit) + weights.lead_unplayed * length(outside, suit)
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        ruff = chance_to_ruff(state, hidden, other, suit, suit_cards(state.trump))
        if side_of(state, other) == side_of(state, seat):
            merit += weights.lead_partner_ruffs * ruff
        else:
            ace = chance_to_hold(state, hidden, other, 1 << suit * RANKS)
            merit += weights.lead_forces_trump * ruff + weights.lead_into_ace * ace
    return merit


@compiled
def rate_under_duty(state: State, card: int, features: FeatureRecord, weights: FeatureRecord) -> float:
    seat = state.to_move
    hidden = unseen(state, seat)
    points, to_come = POINTS[card], state.seats - 1
    for other in range(state.seats):
        if state.trick[other] != NO_CARD:
            points += POINTS[state.trick[other]]
            to_come -= 1
    wins = features.holds_up + (1 - features.holds_up) * weights.trust_partner * features.partner_rescues
    prize = weights.trick + weights.later_card * to_come + weights.first_trick * state.pending[side_of(state, seat)]
    rating = (2 * wins - 1) * points + wins * prize - worth_keeping(state, card, hidden, weights)
    left = minus(state.hand[seat], 1 << card)
    if suit_of(card) != state.trump and left & suit_cards(state.trump):
        rating += weights.toward_void / (1 + length(left, suit_of(card)))
    rating += weights.low_card * (card % RANKS)
    return rating + lead_merit(state, card, hidden, weights) if state.taker == NOBODY else rating
