"""What a seat knows, laid out by card. Seats and sides are counted from the observer's own."""

from meldzoo.envs.auction_pinochle.rules.bags import mark_bag, minus, total
from meldzoo.envs.auction_pinochle.rules.knowledge import known, outside, put_away_as_seen, received_as_seen
from meldzoo.envs.auction_pinochle.rules.state import BIDDING, NO_SUIT, PHASES, PLAYING, hand_size
from meldzoo.envs.core.bits import has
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
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, left_of, side_after
from meldzoo.envs.tricks.cards import KINDS, RANKS, mark, masters, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating

MOST_JUMP = 8


def layout_of(seats: int, sides: int, *, copies: int, bids: int) -> Layout:
    return Layout(
        planes=[
            Part("hand", (2, KINDS), "the cards held; then the further copies of each", copies),
            Part("trumps", (KINDS,), "the trump suit, once it is named"),
            Part("unseen", (KINDS,), "copies whose place the seat does not know", copies),
            Part("received", (KINDS,), "the widow, or the cards given to the declarer, if the seat saw them", copies),
            Part("put_away", (KINDS,), "the cards given back or buried, if the seat saw them", copies),
            Part("played", (seats, KINDS), "copies that each seat has played, in this trick too", copies),
            Part(
                "known", (seats, KINDS), "copies that the seat knows to be in each hand; in its own, all know", copies
            ),
            Part("lacks", (seats, KINDS), "cards that all know not to be in each hand: voids and more"),
            Part("trick", (seats, KINDS), "each seat's card in this trick"),
            Part("led", (KINDS,), "the suit led"),
            Part("beating", (KINDS,), "cards that would take the trick as it stands"),
            Part("masters", (KINDS,), "cards above which their suit has none left outside the hand"),
        ],
        summary=[
            *common_parts(seats, sides),
            Part("phase", (len(PHASES),), "; ".join(PHASES)),
            Part("bid", (1,), "the highest bid, in thousands", MOST_UNITS),
            Part("declarer", (seats,), "1 at the declarer, or in the auction at the highest bidder"),
            Part("passed", (seats,), "1 for each seat that has passed"),
            Part("has_bid", (seats,), "1 for each seat that has bid"),
            Part("first_bids", (seats,), "each seat's first bid, in thousands", MOST_UNITS),
            Part("last_bids", (seats,), "its last", MOST_UNITS),
            Part("jumps", (seats,), f"the most bids that it has skipped at once, up to {MOST_JUMP}, over 4", 2),
            Part("exchanged", (2,), "how many cards the declarer has been given, and has put away, over 4"),
            Part("leader", (seats,), "1 at the seat that leads this trick"),
            Part("taker", (seats,), "1 at the seat that takes the trick as it stands"),
            Part("in_trick", (1,), "the points in this trick, over 20", 2),
            Part("tricks_left", (1,), "the share of the deal's tricks that are not yet complete"),
            Part("melds", (sides,), "each side's meld, in thousands", MOST_UNITS),
            Part("trick_points", (sides,), "the share of the deal's trick points that each side has won"),
            Part("has_trick", (sides,), "1 for each side that has won a trick"),
        ],
        details=[
            Part("shown", (seats, KINDS), "copies that each seat showed for its melds", copies),
            Part("auction", (bids,), "for each bid that was made, its seat plus 1, over 4"),
        ],
    )


@compiled
def observe_auction(state: State, seat: int, out: Segments) -> None:
    out.phase[state.phase], out.bid[0] = 1, in_thousands(state.bid)
    for place in range(len(out.passed)):
        other = left_of(state, seat, place)
        out.declarer[place], out.passed[place] = other == state.declarer, has(state.passed, other)
        out.has_bid[place], out.jumps[place] = state.last_bids[other] > 0, min(MOST_JUMP, state.jumps[other]) * 0.25
        out.first_bids[place] = in_thousands(state.first_bids[other])
        out.last_bids[place] = in_thousands(state.last_bids[other])
    for level in range(state.next_level):
        place = state.bidders[level] - seat
        out.auction[level] = (1 + place + state.seats * (place < 0)) * (state.bidders[level] != NOBODY) * 0.25


@compiled
def observe_play(state: State, seat: int, out: Segments) -> None:
    if state.taker != NOBODY:
        mark(out.led, suit_cards(suit_of(state.trick[state.leader])), 1.0)
        mark(out.beating, beating(state.trick[state.taker], state.trump), 1.0)
    for place in range(len(out.leader)):
        other = left_of(state, seat, place)
        mark_bag(out.played[place], state.played[other])
        mark_bag(out.shown[place], state.shown[other])
        mark(out.lacks[place], state.lacks[other], 1.0)
        out.leader[place], out.taker[place] = other == state.leader, other == state.taker
        if state.trick[other] != NO_CARD:
            out.trick[place, state.trick[other]] = 1
            out.in_trick[0] += state.counters[state.trick[other] % RANKS] * 0.05
    for place in range(len(out.melds)):
        side = side_after(state, seat, place)
        out.melds[place], out.has_trick[place] = in_thousands(state.melds[side]), state.tricks_won[side] > 0
        out.trick_points[place] = state.trick_points[side] / state.deal_points


@compiled
def observe(state: State, seat: int, out: Segments) -> None:
    observe_common(state, seat, out)
    observe_auction(state, seat, out)
    hand, hidden = state.hand[seat], outside(state, seat)
    mark(out.hand[0], hand[0], 1.0)
    mark_bag(out.hand[1], (hand[1], hand[2], hand[3], 0))
    mark(out.masters, masters(hidden[0]), 1.0)
    if state.phase != BIDDING:
        mark_bag(out.received, received_as_seen(state, seat))
        mark_bag(out.put_away, put_away_as_seen(state, seat))
        out.exchanged[0], out.exchanged[1] = total(state.received) * 0.25, total(state.put_away) * 0.25
    if state.trump != NO_SUIT:
        mark(out.trumps, suit_cards(state.trump), 1.0)
    if state.phase == PLAYING:
        observe_play(state, seat, out)
        for place in range(len(out.leader)):
            cards = known(state, seat, left_of(state, seat, place))
            mark_bag(out.known[place], cards)
            hidden = minus(hidden, cards) if place else hidden
    mark_bag(out.unseen, hidden)
    out.tricks_left[0] = 1 - state.tricks / hand_size(state)


@compiled
def reveal(state: State, seat: int, out: Segments) -> None:
    reveal_common(state, seat, out)
    for place in range(state.seats):
        mark_bag(out.hands[place], state.hand[left_of(state, seat, place)])
