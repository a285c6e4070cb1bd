"""The state of a Pinochle game. Bags and sets of cards are integers, as `cards` describes."""

from meldzoo.envs.jit import compiled
from meldzoo.envs.pinochle.cards import PACK, WHOLE_PACK, minus
from meldzoo.envs.pinochle.melds import MELD_TYPES, MELDS, meld_values
from meldzoo.envs.pinochle.options import Options
from meldzoo.envs.state import MOST_SEATS, NO_CARD, NOBODY, State, side_of, state_type, stock_size

TALLIES: tuple[str, ...] = ("meld_points", "trick_points")
SCORE_ITEMS: tuple[str, ...] = ("melds", "tricks")
MELD_POINTS, TRICK_POINTS = range(len(TALLIES))

STATE = state_type(
    len(PACK.cards),
    len(TALLIES),
    len(SCORE_ITEMS),
    [
        # Options.
        ("must_beat", "i8"),
        ("dix_value", "i8"),
        ("meld_values", "i4", (4, MELDS)),  # By trump suit and meld.
        ("partners_pool", "?"),
        # The deal.
        ("declaring", "?"),  # Two hands: the seat to move has won a trick, and may declare before the draw.
        ("dix_declared", "?"),  # It has already declared a dix for that trick.
        ("trump", "i8"),
        ("turned", "i8"),  # The card that named trumps.
        ("upcard", "i8"),  # Two hands: the card that lies face up under the stock, or NO_CARD.
        ("dix_giver", "i8"),  # Three or four: the seat that gave the dealer a nine for the turned card, or NOBODY.
        # The trick.
        ("tricks", "i8"),  # How many are complete.
        ("leader", "i8"),
        ("taker", "i8"),  # The seat that takes the trick as it stands, or NOBODY before the lead.
        ("trick", "i8", MOST_SEATS),  # By seat, or NO_CARD.
        ("last_leader", "i8"),
        ("last_trick", "i8", MOST_SEATS),
        # By seat.
        ("hand", "i8", MOST_SEATS),  # A bag, with the laid cards.
        ("played", "i8", MOST_SEATS),  # A bag, with the card in this trick.
        ("known", "i8", MOST_SEATS),  # The bag of cards that everybody knows to be in the hand.
        ("lacks", "i8", MOST_SEATS),  # Three or four: the set of cards that everybody knows not to be.
        ("shown", "i8", MOST_SEATS),  # Three or four: the bag shown after the first lead.
        ("laid", "i8", MOST_SEATS),  # Two hands: the bag that lies face up.
        # Two hands: by seat and type, the laid copies that cannot serve in it. The low 24 bits are for the earliest
        # laid copy of each card, and the next 24 for the later one.
        ("spent", "i8", (2, MELD_TYPES)),
        # By side.
        ("deal_score", "i4", (MOST_SEATS, len(SCORE_ITEMS))),
        ("tricks_won", "i8", MOST_SEATS),
        ("pending", "i8", MOST_SEATS),  # Three or four: meld points that wait for the side's first trick.
    ],
)


def configure(state: State, options: Options) -> None:
    state.must_beat = options.duty
    state.partners_pool = options.partners_pool and state.sides < state.seats
    state.dix_value = options.values["dix"]
    state.meld_values = meld_values(options)


@compiled
def must_follow(state: State) -> bool:
    return stock_size(state) == 0


@compiled
def first_card_led(state: State) -> bool:
    return state.played[state.leader] != 0 or state.tricks > 0


@compiled
def concealed(state: State, seat: int) -> int:
    return minus(state.hand[seat], state.laid[seat])


@compiled
def in_other_hands_or_stock(state: State, seat: int) -> int:
    """The bag of cards that the seat neither holds, nor has seen played, nor sees as the upcard."""
    bag = minus(WHOLE_PACK, state.hand[seat])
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
