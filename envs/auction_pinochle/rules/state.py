"""The state of a game. Bags and sets of cards are as `bags` describes them."""

from typing import Any, get_args

import numpy as np

from meldzoo.envs.auction_pinochle.rules.actions import DOUBLE_DECK_BIDS, MOST_BIDS, SINGLE_DECK_BIDS
from meldzoo.envs.auction_pinochle.rules.bags import DOUBLE_PACK, LAYERS, Bag, count, plus
from meldzoo.envs.auction_pinochle.rules.melds import AROUND, MELD_TABLE, meld_table
from meldzoo.envs.auction_pinochle.rules.options import COUNTERS, MeldNeeds, Options
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of, side_of, state_type
from meldzoo.envs.tricks.cards import NINE, RANKS
from meldzoo.envs.tricks.following import must_beat_code
from meldzoo.envs.tricks.trick import trick_fields

TALLIES: tuple[str, ...] = ("declares", "bid", "made", "conceded", "meld_points", "trick_points")
DECLARES, BID_POINTS, BIDS_MADE, BIDS_CONCEDED, MELD_POINTS, TRICK_POINTS = range(len(TALLIES))

SCORE_ITEMS: tuple[str, ...] = ("melds", "tricks", "forfeited", "set back")
FOR_MELDS, FOR_TRICKS, FORFEITED, SET_BACK = range(len(SCORE_ITEMS))

MOST_SEATS = 4
WIDOW = 3
NO_SUIT = -1
NOTHING, A_TRICK, A_COUNTER = range(3)  # What saves a side's meld.

PHASES = ("bidding", "naming", "giving", "putting away", "playing")
(
    BIDDING,
    NAMING,  # The declarer names trumps.
    GIVING,  # Its partner gives it cards.
    PUTTING_AWAY,  # The declarer gives as many back, or buries them.
    PLAYING,  # The melds have been shown.
) = range(len(PHASES))


def state_of(pack: Pack) -> np.dtype[Any]:
    return state_type(
        [
            # Options.
            ("min_bid", "i8"),
            ("exchange", "i8"),  # The cards that are passed each way, or buried.
            ("needs_marriage", "?"),
            ("counters", "i1", RANKS),
            ("last_trick_points", "i8"),
            ("deal_points", "i8"),  # All that the tricks are worth.
            ("meld_needs", "i8"),
            ("min_meld", "i8"),
            ("min_tricks", "i8"),
            ("meld_table", MELD_TABLE),
            # The auction. A level is an index among the bids.
            ("phase", "i8"),
            ("bid", "i8"),  # The highest, or 0.
            ("declarer", "i8"),  # Who made it, or NOBODY.
            ("next_level", "i8"),  # The lowest that may be bid.
            ("bidders", "i1", MOST_BIDS),  # By level, or NOBODY.
            ("first_bids", "i2", MOST_SEATS),
            ("last_bids", "i2", MOST_SEATS),
            ("jumps", "i2", MOST_SEATS),  # The most levels that a bid of the seat's has skipped.
            ("passed", "i8"),  # A bit for each seat.
            # The cards.
            ("hand", "i8", (MOST_SEATS, LAYERS)),
            ("shown", "i8", (MOST_SEATS, LAYERS)),
            ("played", "i8", (MOST_SEATS, LAYERS)),  # With the card in this trick.
            ("unplayed", "i8", LAYERS),
            ("received", "i8", LAYERS),  # What the declarer is given: the widow, or its partner's cards.
            ("put_away", "i8", LAYERS),  # What it gives back, or buries.
            ("lacks", "i8", MOST_SEATS),  # The set of cards that everybody knows not to be in the hand.
            *trick_fields(MOST_SEATS),
            # By side.
            ("melds", "i8", MOST_SEATS),  # 0 if under `min_meld`.
            ("trick_points", "i8", MOST_SEATS),  # Without the buried cards.
        ],
        cards=len(pack.cards),
        most_sides=MOST_SEATS,
        tallies=len(TALLIES),
        score_items=len(SCORE_ITEMS),
    )


DOUBLE_SIZE = len(DOUBLE_PACK.cards)
SINGLE_LEVELS, DOUBLE_LEVELS = np.array(SINGLE_DECK_BIDS), np.array(DOUBLE_DECK_BIDS)


def deal_points(options: Options, copies: int) -> int:
    return 4 * copies * sum(COUNTERS[options.counters]) + options.last_trick


def configure(state: State, options: Options) -> None:
    state.min_bid, state.exchange = options.min_bid, WIDOW if state.seats == 3 else options.pass_cards
    state.needs_marriage, state.must_beat = options.trump_needs_marriage, must_beat_code(options.must_beat)
    state.counters, state.last_trick_points = COUNTERS[options.counters], options.last_trick
    state.deal_points = deal_points(options, copies_in_pack(state))
    state.meld_needs = get_args(MeldNeeds).index(options.meld_needs)
    state.min_meld, state.min_tricks = options.min_meld, options.min_tricks
    state.meld_table = meld_table(options)


@compiled
def copies_in_pack(state: State) -> int:
    return 4 if len(state.deck) == DOUBLE_SIZE else 2


@compiled
def levels(state: State) -> int:
    return len(DOUBLE_LEVELS) if len(state.deck) == DOUBLE_SIZE else len(SINGLE_LEVELS)


@compiled
def bid_at(state: State, level: int) -> int:
    return DOUBLE_LEVELS[level] if len(state.deck) == DOUBLE_SIZE else SINGLE_LEVELS[level]


@compiled
def has_widow(state: State) -> bool:
    return state.seats == 3


@compiled
def hand_size(state: State) -> int:
    """As dealt, which is also the number of tricks."""
    return (len(state.deck) - WIDOW) // 3 if has_widow(state) else len(state.deck) // 4


@compiled
def partner_of(state: State, seat: int) -> int:
    """Without partners, the seat itself."""
    return left_of(state, seat, state.sides)


@compiled
def declarers(state: State) -> int:
    return side_of(state, state.declarer)


@compiled
def first_hand(state: State, seat: int) -> Bag:
    """What the seat held before the first lead."""
    return plus(state.hand[seat], state.played[seat])


@compiled
def points_in(state: State, bag: Bag) -> int:
    points = 0
    for rank in range(NINE):
        points += state.counters[rank] * count(bag, AROUND << rank)
    return points


@compiled
def standing(state: State, side: int) -> int:
    return state.scores[side] + (state.melds[side] + state.trick_points[side]) * (state.to_move != NOBODY)
