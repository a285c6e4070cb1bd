"""Version 0 of the features. Points are in units of the reward, and lengths are over a quarter of a hand."""

from math import log1p

from meldzoo.envs.auction_pinochle.features.counting import (
    chance_to_hold,
    chance_to_ruff,
    chances_in_trick,
    expected_copies,
    place_cards,
)
from meldzoo.envs.auction_pinochle.features.valuing import Value, value_of, worth
from meldzoo.envs.auction_pinochle.rules.actions import BID, CARD, CONCEDE, FIRST, PLAY, TRUMP, VERB, VERBS
from meldzoo.envs.auction_pinochle.rules.bags import count, stored_in, without
from meldzoo.envs.auction_pinochle.rules.knowledge import outside
from meldzoo.envs.auction_pinochle.rules.melds import AROUND, CARDS_OF, PINOCHLE
from meldzoo.envs.auction_pinochle.rules.moves import suits_to_name
from meldzoo.envs.auction_pinochle.rules.scoring import buried_points, meld_is_saved
from meldzoo.envs.auction_pinochle.rules.state import (
    BIDDING,
    GIVING,
    NAMING,
    PLAYING,
    bid_at,
    declarers,
    hand_size,
    has_widow,
    levels,
    partner_of,
    points_in,
)
from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import FeatureRecord, features_type
from meldzoo.envs.core.match_features import RACE, best_rival, note_opening, note_race
from meldzoo.envs.core.state import NO_CARD, NOBODY, Ints, State, States, left_of, side_of
from meldzoo.envs.tricks.cards import RANKS, masters, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating

ACTION_CARDS = CARD

JUMPS = 4
LEAST_PRIOR, PRIOR_A_JUMP, PRIOR_TO_CONCEDE = -12.0, -1.2, -2.0

_VALUE = ("meld", "prospects", "trumps", "winners")  # As in `Value`.
POSITION_FEATURES = features_type(
    *_VALUE,  # With the trumps that were named, or in the auction with the best that the seat could name.
    "aces",
    "declaring",  # The seat's side has the contract, or so far the highest bid.
    "bid",  # The contract, or the lowest bid that is open.
    # The auction.
    "can_name",  # The seat could name trumps as its hand stands.
    "margin",  # What the hand is worth beyond the bid.
    "least_meld",  # With the worst trumps: what the hand is sure to add for a partner.
    "short_of_meld",  # How far the hand is under `min_meld`.
    "rivals_left",  # The opponents that have not passed.
    "partner_left",
    "partner_has_bid",
    "partner_is_stuck",  # The partner deals, and nobody has bid.
    # The play.
    "needs",  # The trick points that the declarers still need,
    "needs_share",  # and that as a share of those left, up to 2.
    "spare",  # The trick points that they can still lose.
    "is_made",
    "is_set",
    "points_left",
    "points_held",
    "meld_at_stake",  # The side's meld, while it is not yet saved,
    "rival_meld_at_stake",  # and the opponents'.
    "short_of_tricks",  # How far the side is under `min_tricks`,
    "rival_short_of_tricks",  # and the next side.
    "masters",  # The cards held that nothing left in their suit beats.
    "top_trumps",
    "rival_trumps",  # What the opponent with the most is expected to hold,
    "partner_trumps",  # and the partner.
    ("match_opening", RACE),  # By the scores before the deal,
    ("match_made", RACE),  # by those if the bid is just made,
    ("match_set", RACE),  # and by those if it is not.
)
ACTION_FEATURES = features_type(
    "prior",  # Log-odds for a policy to begin from, or it would bid absurdly and learn only to pass.
    ("verb", len(VERBS)),
    # A bid.
    ("jump", JUMPS),  # The levels that it skips: none, one, two, or more.
    "log_jump",
    "margin",
    # Trumps have their `Value`, and a card that is given or buried has the change in it.
    *_VALUE,
    # A card.
    ("rank", RANKS),
    "is_trump",
    "points",
    "length",  # Of its suit in the hand, without it.
    "above",  # Copies of higher cards of its suit outside the hand.
    "guards",  # Lower cards of its suit in the hand.
    "for_pinochle",  # It is given, and is half of a pinochle.
    "given_already",  # So has its twin been.
    # A card that is played.
    "leads",
    "takes",  # It would take the trick as it stands.
    "holds_up",  # This and the next are as `chances_in_trick` gives them.
    "partner_rescues",
    "stake",  # The points in the trick with it, over 20, for or against by `holds_up`.
    "cheapest",  # It is the lowest card of its suit in the hand that does as much in this trick.
    "length_out",  # Of its suit outside the hand.
    "rivals_ruff",  # The chance that an opponent can trump its suit,
    ("ruffs", 3),  # and that each seat to the left can.
    ("tops", 3),  # For each seat to the left, the chance that it has a higher card of the suit.
)


@compiled
def in_rewards(state: State, points: float) -> float:
    return max(-4.0, min(4.0, points / state.points_per_reward))


@compiled
def in_quarters(state: State, cards: float) -> float:
    return cards * 4 / hand_size(state)


@compiled
def note_value(state: State, value: Value, sign: int, out: FeatureRecord) -> None:
    out.meld += sign * in_rewards(state, value.meld)
    out.prospects += sign * in_rewards(state, value.prospects)
    out.trumps += sign * in_quarters(state, value.trumps)
    out.winners += sign * in_quarters(state, value.winners)


@compiled
def note_auction(state: State, out: FeatureRecord) -> float:
    """Returns what the hand is worth."""
    seat, partner = state.to_move, partner_of(state, state.to_move)
    suits, hand = suits_to_name(state, seat), stored_in(state.hand[seat])
    best, least = Value(0, 0.0, 0, 0.0), 1 << 30
    for suit in range(4):
        value = value_of(state, hand, suit, state.exchange)
        least = min(least, value.meld)
        if (has(suits, suit) or not suits) and worth(state, value) > worth(state, best):
            best = value
    note_value(state, best, 1, out)
    out.can_name, out.least_meld = suits != 0, in_rewards(state, least)
    out.margin = in_rewards(state, worth(state, best) - contract(state))
    out.short_of_meld = in_rewards(state, max(0, state.min_meld - best.meld))
    for other in range(state.seats):
        out.rivals_left += side_of(state, other) != side_of(state, seat) and not has(state.passed, other)
    if partner != seat:
        out.partner_left, out.partner_has_bid = not has(state.passed, partner), state.last_bids[partner] > 0
        out.partner_is_stuck = partner == state.dealer and state.declarer == NOBODY
    return worth(state, best)


@compiled
def contract(state: State) -> int:
    return bid_at(state, min(state.next_level, levels(state) - 1)) if state.phase == BIDDING else state.bid


@compiled
def note_contract(state: State, out: FeatureRecord) -> None:
    side, left, won = side_of(state, state.to_move), state.deal_points, state.trick_points[declarers(state)]
    for other in range(state.sides):
        left -= state.trick_points[other]
        at_stake = not meld_is_saved(state, other) or state.trick_points[other] < state.min_tricks
        out.meld_at_stake += in_rewards(state, state.melds[other]) * (at_stake and other == side)
        out.rival_meld_at_stake += in_rewards(state, state.melds[other]) * (at_stake and other != side)
    buried = buried_points(state) * (state.to_move == state.declarer)
    needs, left = max(state.bid - state.melds[declarers(state)], state.min_tricks) - won - buried, left - buried
    out.needs, out.needs_share = in_rewards(state, max(0, needs)), min(2.0, max(0, needs) / max(1, left))
    out.spare, out.points_left = in_rewards(state, max(0, left - max(0, needs))), in_rewards(state, left)
    out.is_made, out.is_set = needs <= 0, needs > left
    rivals = side_of(state, left_of(state, state.to_move, 1))
    out.short_of_tricks = in_rewards(state, max(0, state.min_tricks - state.trick_points[side]))
    out.rival_short_of_tricks = in_rewards(state, max(0, state.min_tricks - state.trick_points[rivals]))


@compiled
def note_holdings(state: State, view: State, out: FeatureRecord) -> None:
    seat, trumps = state.to_move, suit_cards(state.trump)
    hand, best = state.hand[seat], masters(outside(state, seat)[0])
    out.points_held = in_rewards(state, points_in(state, hand))
    out.masters, out.top_trumps = in_quarters(state, count(hand, best)), in_quarters(state, count(hand, best & trumps))
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        held = in_quarters(state, expected_copies(state, view, other, trumps))
        if other == partner_of(state, seat):
            out.partner_trumps = held
        else:
            out.rival_trumps = max(out.rival_trumps, held)


@compiled
def note_match(state: State, out: FeatureRecord) -> None:
    """In the auction, the bid is the seat's own."""
    side, rival, bid = side_of(state, state.to_move), best_rival(state, state.scores), contract(state)
    bidders = side if state.phase == BIDDING else declarers(state)
    own = state.scores[side] + (state.melds[side] + state.trick_points[side]) * (side != bidders)
    rivals = state.scores[rival] + (state.melds[rival] + state.trick_points[rival]) * (rival != bidders)
    note_opening(state, out.match_opening)
    note_race(state, own + bid * (side == bidders), rivals + bid * (rival == bidders), out.match_made)
    note_race(state, own - bid * (side == bidders), rivals - bid * (rival == bidders), out.match_set)


@compiled
def note_bid(state: State, level: int, hand_worth: float, out: FeatureRecord) -> None:
    jump = level - state.next_level
    out.prior = max(LEAST_PRIOR, PRIOR_A_JUMP * (jump + 0.5))
    out.jump[min(jump, JUMPS - 1)], out.log_jump = 1, log1p(jump) * 0.5
    out.margin = in_rewards(state, hand_worth - bid_at(state, level))


@compiled
def note_card(state: State, card: int, out: FeatureRecord) -> None:
    seat, suit, higher = state.to_move, suit_cards(suit_of(card)), beating(card, suit_of(card))
    left, rest = without(state.hand[seat], 1 << card), outside(state, seat)
    out.rank[card % RANKS], out.is_trump = 1, suit_of(card) == state.trump
    out.points = state.counters[card % RANKS] * 0.1
    out.length, out.length_out = in_quarters(state, count(left, suit)), in_quarters(state, count(rest, suit))
    out.above = in_quarters(state, count(rest, higher))
    out.guards = in_quarters(state, count(left, suit & ~higher & ~(1 << card)))


@compiled
def note_exchange(state: State, card: int, before: Value, out: FeatureRecord) -> None:
    note_value(state, value_of(state, without(state.hand[state.to_move], 1 << card), state.trump, 0), 1, out)
    note_value(state, before, -1, out)
    if not has_widow(state):
        out.for_pinochle = has(CARDS_OF[state.trump, PINOCHLE], card)
        out.given_already = has(state.received[0] if state.phase == GIVING else state.put_away[0], card)


@compiled
def note_play(state: State, view: State, card: int, out: FeatureRecord) -> None:
    seat, suit, higher = state.to_move, suit_of(card), beating(card, suit_of(card))
    winning = -1 if state.taker == NOBODY else beating(state.trick[state.taker], state.trump)
    out.leads, out.takes = state.taker == NOBODY, has(winning, card)
    lower = suit_cards(suit) & ~higher & ~(1 << card)
    out.cheapest = not state.hand[seat, 0] & lower & (winning if has(winning, card) else -1)
    out.holds_up, out.partner_rescues = chances_in_trick(state, view, card)
    points = 1.0 * state.counters[card % RANKS]
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        points += 0 if state.trick[other] == NO_CARD else state.counters[state.trick[other] % RANKS]
        out.ruffs[places - 1] = ruffs = chance_to_ruff(state, view, other, suit, suit_cards(state.trump))
        out.tops[places - 1] = chance_to_hold(state, view, other, higher)
        out.rivals_ruff += (1 - out.rivals_ruff) * ruffs * (other != partner_of(state, seat))
    out.stake = (2 * out.holds_up - 1) * points * 0.05


@compiled
def compute_features(
    state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
) -> None:
    seat, view, hand = state.to_move, spare[0], stored_in(state.hand[state.to_move])
    value, hand_worth = Value(0, 0.0, 0, 0.0), 0.0
    position.aces, position.bid = in_quarters(state, count(hand, AROUND)), in_rewards(state, contract(state))
    position.declaring = state.declarer != NOBODY and side_of(state, seat) == declarers(state)
    if state.phase == BIDDING:
        hand_worth = note_auction(state, position)
    elif state.phase != NAMING:
        value = value_of(state, hand, state.trump, 0)
        note_value(state, value, 1, position)
    if state.phase == PLAYING:
        position.meld = 0
        place_cards(state, view)
        note_contract(state, position)
        note_holdings(state, view, position)
    if state.match:
        note_match(state, position)

    for index, action in enumerate(actions):
        out, verb, card = by_action[index], VERB[action], CARD[action]
        out.verb[verb] = 1
        if verb == BID:
            note_bid(state, action - FIRST[BID], hand_worth, out)
        elif verb == CONCEDE:
            out.prior = PRIOR_TO_CONCEDE
        elif verb == TRUMP:
            note_value(state, value_of(state, hand, suit_of(card), state.exchange * (not has_widow(state))), 1, out)
        elif card != NO_CARD:
            note_card(state, card, out)
            if verb == PLAY:
                note_play(state, view, card, out)
            else:
                note_exchange(state, card, value, out)
