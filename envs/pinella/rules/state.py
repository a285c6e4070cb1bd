"""The state of a Pinella game, and the moving of single cards in and out of a hand."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State, side_of, state_type
from meldzoo.envs.pinella.rules.cards import EVERY_NATURAL, KINDS, NATURALS, PACK
from meldzoo.envs.pinella.rules.melds import MELD, MOST_MELDS, POKER, SESTA
from meldzoo.envs.pinella.rules.options import SMALLEST_OF_TWO_HANDS, Options
from meldzoo.envs.pinella.rules.points import POINT_BITS, point_planes, points_by_card

TALLIES: tuple[str, ...] = ("meld_points", "closings", "pile_takes", "cards_taken", "swaps", "sestas", "pokers")
MELD_POINTS, CLOSINGS, PILE_TAKES, CARDS_TAKEN, SWAPS, SESTAS_LAID, POKERS_LAID = range(len(TALLIES))

SCORE_ITEMS: tuple[str, ...] = ("melds", "closing", "hands")
FOR_MELDS, FOR_CLOSING, FOR_HANDS = range(len(SCORE_ITEMS))

MOST_SEATS = 4
MOST_IN_PILE = len(PACK.cards) - 2 * SMALLEST_OF_TWO_HANDS
MOST_DISCARDS = 200

STATE = state_type(
    [
        # Options.
        ("forced_opening", "?"),
        ("free_top_card", "?"),
        ("single_wild", "?"),
        ("double_penalty", "?"),
        ("swap_pinelle", "?"),
        ("cards_dealt", "i2"),
        ("sesta_length", "i2"),
        ("closing_bonus", "i2"),
        ("close_needs", "i2"),  # The bits SESTA and POKER.
        ("points", "i2", KINDS),
        ("point_planes", "i8", POINT_BITS),
        ("wild_points", "i2"),  # For estimates: between a joker's and a pinella's,
        ("mean_points", "i2"),  # and those of a natural.
        # The turn.
        ("laying", "?"),  # The seat to move has got its cards.
        ("just_opened", "?"),  # It opened in this turn.
        ("took", "i8"),  # How many it took from the pile. They still lie in `pile`, beyond its end.
        ("owed", "i8"),  # A card, or NO_CARD.
        ("freed_from", "i8"),  # The meld that an owed wild came out of, or NO_MELD.
        ("discards", "i8"),
        # The pile, bottom first.
        ("pile_size", "i8"),
        ("pile", "i1", MOST_IN_PILE),
        ("in_pile", "i1", KINDS),  # This and the other arrays by card count copies.
        # By seat.
        ("hand", "i1", (MOST_SEATS, KINDS)),
        ("held", "i8", MOST_SEATS),  # The set of cards in the hand.
        ("held_twice", "i8", MOST_SEATS),  # The set of cards of which it has two or more.
        ("hand_size", "i8", MOST_SEATS),
        ("known", "i1", (MOST_SEATS, KINDS)),  # What everybody knows to be in the hand.
        ("discarded", "u1", (MOST_SEATS, KINDS)),
        ("taken", "u1", (MOST_SEATS, KINDS)),
        ("last_discard", "i8", MOST_SEATS),
        ("opened", "i1", MOST_SEATS),
        # The melds, in the order laid.
        ("meld_count", "i8"),
        ("melds", MELD, MOST_MELDS),
        # By side. `laying.survey` keeps these in step with the melds.
        ("on_table", "i1", (MOST_SEATS, KINDS)),
        ("laid", "i8", MOST_SEATS),  # The points of its melds.
        ("wanted", "i8", MOST_SEATS),  # The set of naturals that it can attach.
        ("gain", "i2", (MOST_SEATS, KINDS)),  # The most points that attaching each card would add.
        ("wild_room", "i8", MOST_SEATS),  # Its melds that would take a wild, one bit each.
        ("under_joker", "i8", MOST_SEATS),  # The set of naturals that its jokers stand for.
        ("under_pinella", "i8", MOST_SEATS),  # The set of naturals that its pinelle stand for, if they can be freed.
        ("lacking", "i8", MOST_SEATS),  # What closing needs and it has not laid.
        ("finishing", "i8", MOST_SEATS),  # The set of naturals that it could attach so as to lack nothing.
    ],
    cards=len(PACK.cards),
    kinds=KINDS,
    most_sides=MOST_SEATS,
    tallies=len(TALLIES),
    score_items=len(SCORE_ITEMS),
)


def configure(state: State, options: Options) -> None:
    state.forced_opening = options.forced_opening
    state.free_top_card = options.free_top_card
    state.single_wild = options.single_wild
    state.double_penalty = options.no_meld_penalty == "double"
    state.swap_pinelle, state.cards_dealt = options.swap_pinelle, options.hand_size
    state.sesta_length, state.closing_bonus = options.sesta_length, options.closing_bonus
    state.close_needs = {"nothing": 0, "sesta": SESTA, "sesta_and_poker": SESTA | POKER}[options.close_needs]
    points = points_by_card(options)
    state.points, state.point_planes = points, point_planes(points)
    state.wild_points, state.mean_points = points[NATURALS:].sum() // 2, round(points[:NATURALS].mean())


@compiled
def own_side(state: State) -> int:
    return side_of(state, state.to_move)


@compiled
def naturals_held(state: State, seat: int) -> int:
    return state.held[seat] & EVERY_NATURAL


@compiled
def receive(state: State, seat: int, card: int) -> None:
    state.held_twice[seat] |= state.held[seat] & 1 << card
    state.held[seat] |= 1 << card
    state.hand[seat, card] += 1
    state.hand_size[seat] += 1


@compiled
def receive_openly(state: State, seat: int, card: int) -> None:
    receive(state, seat, card)
    state.known[seat, card] += 1


@compiled
def part_with(state: State, seat: int, card: int) -> None:
    """The others cannot tell twins apart, so they must suppose that it was the copy they knew of."""
    state.hand[seat, card] -= 1
    state.hand_size[seat] -= 1
    state.held[seat] &= ~(int(state.hand[seat, card] < 1) << card)
    state.held_twice[seat] &= ~(int(state.hand[seat, card] < 2) << card)
    state.known[seat, card] -= state.known[seat, card] > 0


@compiled
def unseen(state: State, seat: int, card: int) -> int:
    """The copies of a card whose place the seat does not know."""
    copies = state.copies[card] - state.in_pile[card] - state.hand[seat, card] + state.known[seat, card]
    for other in range(MOST_SEATS):
        copies -= state.known[other, card] + state.on_table[other, card]
    return copies


@compiled
def standing(state: State, side: int) -> int:
    return state.scores[side] + state.laid[side]
