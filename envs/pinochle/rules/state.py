"""The state of a Pinochle game. Bags and sets of cards are integers, as `cards` describes."""

import numpy as np

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, side_of, state_type
from meldzoo.envs.pinochle.rules.cards import PACK, bag_of, minus
from meldzoo.envs.pinochle.rules.melds import MELD_TYPES, MELDS, meld_values
from meldzoo.envs.pinochle.rules.options import Options, TwoHandOptions
from meldzoo.envs.tricks.following import must_beat_code
from meldzoo.envs.tricks.trick import trick_fields

TALLIES: tuple[str, ...] = ("meld_points", "trick_points")
SCORE_ITEMS: tuple[str, ...] = ("melds", "tricks")
MELD_POINTS, TRICK_POINTS = range(len(TALLIES))

MOST_SEATS = 4

# The phases. Three or four hands have only the last.
(
    FREE_PLAY,  # There is a stock, and any card may be played.
    DECLARING,  # The seat to move has won a trick, and may declare before the draw.
    FOLLOWING,  # The duty to follow holds.
) = range(3)

# Both forms of the game keep the same record, so that their features and their heuristic can be the same code.
STATE = state_type(
    [
        ("phase", "i8"),
        *trick_fields(MOST_SEATS),
        ("pack", "i8"),  # A bag.
        ("cards_dealt", "i4"),  # To each seat.
        ("dix_value", "i4"),
        ("meld_values", "i4", (4, MELDS)),  # By trump suit and meld.
        ("turned", "i8"),  # The card that named trumps.
        ("hand", "i8", MOST_SEATS),  # A bag, with the laid cards.
        ("played", "i8", MOST_SEATS),  # A bag, with the card in this trick.
        ("known", "i8", MOST_SEATS),  # The bag of cards that everybody knows to be in the hand.
        ("deal_score", "i4", (MOST_SEATS, len(SCORE_ITEMS))),  # By side.
        # Two hands.
        ("dix_declared", "?"),  # The seat to move has already declared a dix for the trick that it won.
        ("upcard", "i8"),  # The card that lies face up under the stock, or NO_CARD.
        ("laid", "i8", MOST_SEATS),  # The bag that lies face up.
        # By seat and type of meld, the laid copies that cannot serve in it. The low 24 bits are for the earliest laid
        # copy of each card, and the next 24 for the later one.
        ("spent", "i8", (2, MELD_TYPES)),
        # Three or four hands.
        ("partners_pool", "?"),
        ("dix_giver", "i8"),  # The seat that gave the dealer a nine for the turned card, or NOBODY.
        ("lacks", "i8", MOST_SEATS),  # The set of cards that everybody knows not to be in the hand.
        ("shown", "i8", MOST_SEATS),  # The bag shown after the first lead.
        ("pending", "i8", MOST_SEATS),  # By side, the meld points that wait for its first trick.
    ],
    cards=len(PACK.cards),
    kinds=len(PACK.names),
    most_sides=MOST_SEATS,
    tallies=len(TALLIES),
    score_items=len(SCORE_ITEMS),
)


def configure(state: State, options: Options) -> None:
    state.pack = bag_of(np.repeat(range(len(state.copies)), state.copies).tolist())
    state.cards_dealt = options.hand_size if isinstance(options, TwoHandOptions) else len(PACK.cards) // state.seats
    state.must_beat = must_beat_code(options.must_beat)
    state.partners_pool = options.partners_pool and state.sides < state.seats
    state.dix_value = options.values["dix"]
    state.meld_values = meld_values(options)


@compiled
def first_card_led(state: State) -> bool:
    return state.played[state.leader] != 0 or state.tricks > 0


@compiled
def concealed(state: State, seat: int) -> int:
    return minus(state.hand[seat], state.laid[seat])


@compiled
def in_other_hands_or_stock(state: State, seat: int) -> int:
    """The bag of cards that the seat neither holds, nor has seen played, nor sees as the upcard."""
    bag = minus(state.pack, state.hand[seat])
    for other in range(state.seats):
        bag = minus(bag, state.played[other])
    return bag if state.upcard == NO_CARD else minus(bag, 1 << state.upcard)


@compiled
def unseen(state: State, seat: int) -> int:
    """The bag of cards whose place the seat does not know."""
    bag = in_other_hands_or_stock(state, seat)
    for other in range(state.seats):
        if other != seat:
            bag = minus(bag, state.known[other])
    return bag


@compiled
def score(state: State, seat: int, points: int, tally: int) -> None:
    """Points count at once, and the first side to reach the target has won the match."""
    side = side_of(state, seat)
    state.scores[side] += points
    state.tallies[side, tally] += points
    state.deal_score[side, tally] += points
    if state.match and state.winner == NOBODY and state.scores[side] >= state.target:
        state.winner = side


@compiled
def end_deal(state: State) -> None:
    state.to_move = NOBODY
    for side in range(state.sides):
        for item in range(len(SCORE_ITEMS)):
            state.last_score[side, item] = state.deal_score[side, item]


@compiled
def standing(state: State, side: int) -> int:
    return state.scores[side]
