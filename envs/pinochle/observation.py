"""What a seat knows, laid out by card. Seats and sides are counted from the observer's own."""

from meldzoo.envs.core.bits import Plane, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import (
    MOST_UNITS,
    Layout,
    Part,
    Segments,
    common_parts,
    in_thousands,
    observe_common,
    reveal_common,
)
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, left_of, side_after, stock_size
from meldzoo.envs.pinochle.rules.cards import POINTS, holds, once, plus, twice
from meldzoo.envs.pinochle.rules.declaring import spent_cards, usable
from meldzoo.envs.pinochle.rules.melds import MARRIAGE, MARRIAGES, MELD_TYPES, MELDS, NEEDS, RUN, TYPES
from meldzoo.envs.pinochle.rules.state import DECLARING, FOLLOWING, in_other_hands_or_stock, unseen
from meldzoo.envs.tricks.cards import KINDS, mark, masters, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating


def layout(seats: int, sides: int) -> Layout:
    two, more = int(seats == 2), int(seats > 2)
    return Layout(
        planes=[
            Part("hand", (2, KINDS), "the cards held, laid ones included; then those held twice"),
            Part("trumps", (KINDS,), "the trump suit"),
            Part("unseen", (KINDS,), "copies whose place the seat does not know", 2),
            Part("played", (seats, KINDS), "copies that each seat has played, in this trick too", 2),
            Part("known", (seats, KINDS), "copies that all know to be in each hand", 2),
            Part("lacks", (more * seats, KINDS), "cards that all know not to be in each hand: voids and more"),
            Part("trick", (seats, KINDS), "each seat's card in this trick"),
            Part("led", (more, KINDS), "the suit led"),
            Part("beating", (KINDS,), "cards that would take the trick as it stands"),
            Part("masters", (KINDS,), "cards above which their suit has none left outside the hand"),
            Part("upcard", (two, KINDS), "the card under the stock"),
            Part("laid", (two * seats, KINDS), "copies that each seat has face up", 2),
            Part(
                "prospects",
                (two * MELD_TYPES, KINDS),
                "for the marriage, run, around and pinochle that a card belongs to, the squared share of it that the "
                "seat holds unspent; 0 once it is out of reach",
            ),
            Part("double_prospects", (two, KINDS), "the same, summed over the card's doubles and eights", 3),
        ],
        summary=[
            *common_parts(seats, sides),
            Part("leader", (seats,), "1 at the seat that leads this trick"),
            Part("taker", (seats,), "1 at the seat that takes the trick as it stands"),
            Part("trick_points", (1,), "the points in this trick, over 22", 2),
            Part("tricks_left", (1,), "the share of the deal's tricks that are not yet complete"),
            Part("stock", (two,), "the cards in the stock, over 23, up to 1"),
            Part("phase", (two * 3,), "the duty to follow holds; this seat is declaring; it has declared a dix"),
            Part("has_trick", (more * sides,), "1 for each side that has won a trick"),
            Part("pending", (more * sides,), "meld points waiting for a side's first trick, in thousands", MOST_UNITS),
        ],
        details=[
            Part("spent", (two * seats, MELD_TYPES, KINDS), "laid copies that can no longer serve in each type", 2),
            Part("shown", (more * seats, KINDS), "copies that each seat showed after the first lead", 2),
        ],
    )


@compiled
def mark_bag(plane: Plane, bag: int) -> None:
    mark(plane, once(bag), 1.0)
    mark(plane, twice(bag), 1.0)


@compiled
def mark_prospect(plane: Plane, needs: int, ready: int, to_come: int) -> None:
    share = size(needs & ready) * holds(plus(ready, to_come), needs) * (1 / size(needs))
    mark(plane, once(needs), share * share)


@compiled
def observe_prospects(state: State, seat: int, out: Segments) -> None:
    to_come = plus(unseen(state, seat), 1 << state.upcard)
    for meld in range(MARRIAGES):
        mark_prospect(out.prospects[MARRIAGE], NEEDS[0, meld], usable(state, seat, MARRIAGE), to_come)
    for meld in range(MARRIAGES, MELDS, 2):
        meld_type = TYPES[meld]
        # No other meld's cards depend on trumps, so they compile to constants.
        trump = state.trump if meld_type == RUN else 0
        ready = usable(state, seat, meld_type)
        mark_prospect(out.prospects[meld_type], NEEDS[trump, meld], ready, to_come)
        mark_prospect(out.double_prospects[0], NEEDS[trump, meld + 1], ready, to_come)


@compiled
def observe_both_forms(state: State, seat: int, out: Segments) -> None:
    observe_common(state, seat, out)
    mark(out.hand[0], once(state.hand[seat]), 1.0)
    mark(out.hand[1], twice(state.hand[seat]), 1.0)
    mark(out.trumps, suit_cards(state.trump), 1.0)
    mark_bag(out.unseen, unseen(state, seat))
    mark(out.masters, masters(in_other_hands_or_stock(state, seat)), 1.0)
    if state.taker != NOBODY:
        mark(out.beating, beating(state.trick[state.taker], state.trump), 1.0)
    for place in range(len(out.leader)):
        other = left_of(state, seat, place)
        mark_bag(out.played[place], state.played[other])
        mark_bag(out.known[place], state.known[other])
        out.leader[place], out.taker[place] = other == state.leader, other == state.taker
        card, there = max(0, state.trick[other]), state.trick[other] != NO_CARD
        out.trick[place, card] = there
        out.trick_points[0] += POINTS[card] * there / 22
    out.tricks_left[0] = 1 - state.tricks * len(out.leader) / size(state.pack)


@compiled
def observe_two_hand(state: State, seat: int, out: Segments) -> None:
    observe_both_forms(state, seat, out)
    if state.phase != FOLLOWING:
        mark(out.upcard[0], 1 << state.upcard, 1.0)
        observe_prospects(state, seat, out)
    for place in range(2):
        other = left_of(state, seat, place)
        if state.laid[other]:
            mark_bag(out.laid[place], state.laid[other])
            for meld_type in range(MELD_TYPES):
                mark_bag(out.spent[place, meld_type], spent_cards(state, other, meld_type))
    declaring = state.phase == DECLARING and seat == state.to_move
    out.stock[0] = min(1.0, stock_size(state) / 23)
    out.phase[0], out.phase[1], out.phase[2] = state.phase == FOLLOWING, declaring, declaring and state.dix_declared


@compiled
def observe_three_or_four(state: State, seat: int, out: Segments) -> None:
    observe_both_forms(state, seat, out)
    if state.taker != NOBODY:
        mark(out.led[0], suit_cards(suit_of(state.trick[state.leader])), 1.0)
    for place in range(state.seats):
        other = left_of(state, seat, place)
        mark(out.lacks[place], state.lacks[other], 1.0)
        mark_bag(out.shown[place], state.shown[other])
    for place in range(state.sides):
        side = side_after(state, seat, place)
        out.has_trick[place] = state.tricks_won[side] > 0
        out.pending[place] = in_thousands(state.pending[side])


@compiled
def reveal(state: State, seat: int, out: Segments) -> None:
    reveal_common(state, seat, out)
    for place in range(state.seats):
        mark_bag(out.hands[place], state.hand[left_of(state, seat, place)])
