"""Two hands, while there is a stock: keeping meld prospects, and winning tricks in order to declare them."""

from meldzoo.envs.core.bits import has, lowest, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord
from meldzoo.envs.core.state import NOBODY, State, stock_size
from meldzoo.envs.pinochle.features.counting import chance_to_hold, chances_to_declare, melds_waiting
from meldzoo.envs.pinochle.rules.actions import DIX, FIRST_MELD, PASS
from meldzoo.envs.pinochle.rules.cards import POINTS, both_copies, count, holds, minus, once
from meldzoo.envs.pinochle.rules.declaring import declarable, usable
from meldzoo.envs.pinochle.rules.melds import MARRIAGES, MELDS, NEEDS, SINGLE_RUN, TYPES, is_double
from meldzoo.envs.pinochle.rules.state import concealed, unseen
from meldzoo.envs.tricks.cards import ACE, RANKS, TEN, nine_of, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating


@compiled
def prospect(state: State, meld: int, ready: int, hidden: int, weights: FeatureRecord) -> float:
    """A meld's points times the chance of completing and declaring it, given the bag that is `ready` for it."""
    missing = minus(NEEDS[state.trump, meld], ready)
    tricks = chances_to_declare(state)
    points = float(state.meld_values[state.trump, meld])
    if not missing:
        return points * weights.keep_complete
    if not holds(hidden | 1 << state.upcard, missing):
        return 0.0
    drawn = max(0.0, tricks - 1 - weights.draws_too_late) / size(hidden)
    while missing:
        card = lowest(once(missing))
        if card == state.upcard and has(concealed(state, state.to_move), nine_of(state.trump)):
            points *= weights.upcard_by_dix
        else:
            points *= 1 - (1 - drawn) ** (count(hidden, card) + 1 - count(missing, card))
            points *= weights.keep_per_missing
        missing = minus(missing, 1 << card)
    return points * weights.keep_prospect


@compiled
def prospects_lost(state: State, card: int, hidden: int, weights: FeatureRecord) -> float:
    seat, lost = state.to_move, 0.0
    for meld in range(MELDS):
        if has(NEEDS[state.trump, meld], card):
            ready = usable(state, seat, TYPES[meld])
            if not has(state.spent[seat, TYPES[meld]], card):  # Else the copy that would be played has served.
                lost += prospect(state, meld, ready, hidden, weights)
                lost -= prospect(state, meld, minus(ready, 1 << card), hidden, weights)
    if card == nine_of(state.trump) and not has(state.laid[seat], card):
        lost += weights.keep_dix * state.dix_value + weights.keep_dix_for_upcard * (state.upcard != card)
    return lost


@compiled
def worth_in_ending(state: State, card: int, weights: FeatureRecord) -> float:
    """What the card is worth in the tricks to come, which counts for more as the duty to follow draws near."""
    rank, late = card % RANKS, 1 - stock_size(state) / 23
    worth = weights.keep_points * POINTS[card]
    if suit_of(card) == state.trump:
        return worth + weights.keep_trump + weights.keep_trump_late * late + weights.keep_high_trump * (RANKS - rank)
    if rank == ACE:
        return worth + weights.keep_ace + weights.keep_ace_late * late
    if rank == TEN:
        return worth + weights.keep_ten + weights.keep_ten_late * late
    return worth + weights.keep_long_suit * size(state.hand[state.to_move] & both_copies(suit_cards(suit_of(card))))


@compiled
def worth_of_winning(state: State, card: int, weights: FeatureRecord) -> float:
    """The right to declare, the more urgent the fewer chances are left; and keeping it from the opponent."""
    seat = state.to_move
    left = minus(state.hand[seat], 1 << card)
    best, waiting = melds_waiting(state, declarable(state, seat), left)
    dix = has(minus(left, state.laid[seat]), nine_of(state.trump))
    tricks = chances_to_declare(state)
    worth = weights.win + weights.win_late / tricks + (weights.win_to_meld if waiting else 0.0)
    return worth + (best * waiting**0.5 + dix * state.dix_value) * (weights.meld_now + weights.meld_urgent / tricks)


@compiled
def rate_with_stock(state: State, card: int, weights: FeatureRecord) -> float:
    seat, trump = state.to_move, state.trump
    hidden = unseen(state, seat)
    points = POINTS[card]
    if state.taker != NOBODY:
        wins = 1.0 * has(beating(state.trick[state.taker], trump), card)
        points += POINTS[state.trick[state.taker]]
    else:
        winners = beating(card, trump)
        in_suit = chance_to_hold(state, hidden, 1 - seat, winners & suit_cards(suit_of(card)))
        ruff = 0.0 if suit_of(card) == trump else chance_to_hold(state, hidden, 1 - seat, suit_cards(trump))
        wins = 1 - in_suit * min(1.0, weights.lead_is_topped + weights.rich_lead_is_topped * points / 10)
        wins *= 1 - ruff * min(1.0, weights.lead_is_ruffed + weights.rich_lead_is_ruffed * points / 10)
    gain = (2 * wins - 1) * points + wins * worth_of_winning(state, card, weights)
    return gain - prospects_lost(state, card, hidden, weights) - worth_in_ending(state, card, weights)


@compiled
def rate_declaration(state: State, action: int, weights: FeatureRecord) -> float:
    """The dix first, since a meld may follow it. Then the best meld, unless laying it spoils a better one."""
    if action in (DIX, PASS):
        return 1e9 if action == DIX else 0.0
    seat, meld = state.to_move, action - FIRST_MELD
    points = float(state.meld_values[state.trump, meld])
    if (
        meld == state.trump
        and has(declarable(state, seat), SINGLE_RUN)
        and chances_to_declare(state) > weights.run_waits
    ):
        # A marriage may grow into a run, but not the reverse.
        return points + state.meld_values[state.trump, SINGLE_RUN]
    if meld >= MARRIAGES and not is_double(meld):
        ready = usable(state, seat, TYPES[meld])
        points -= weights.wait_for_double * prospect(state, meld + 1, ready, unseen(state, seat), weights)
    return points
