"""What a seat knows, laid out by card. Seats and sides are counted from the observer's own."""

import numpy as np

from meldzoo.envs.core.bits import Plane, lowest, size, wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.layout import Layout, Part, Segments, common_parts, observe_common, reveal_common
from meldzoo.envs.core.state import NO_CARD, Ints, State, left_of, side_after, side_of, stock_size
from meldzoo.envs.pinella.rules.cards import KINDS, NATURALS, completing, mark, pairing
from meldzoo.envs.pinella.rules.melds import LADDER, MOST_MELDS, NO_MELD, RUNGS
from meldzoo.envs.pinella.rules.state import MOST_DISCARDS, MOST_IN_PILE, naturals_held, unseen

HAND_SIZE = 13  # The unit, whatever is dealt.
NEARNESS = (4 / (3 + np.arange(MOST_IN_PILE + 1))).astype(np.float32)  # By depth.


def layout(seats: int, sides: int) -> Layout:
    return Layout(
        planes=[
            Part("hand", (KINDS,), "copies held", 4),
            Part("unseen", (KINDS,), "copies whose place the seat does not know", 4),
            Part("known", (seats, KINDS), "copies that all know to be in each hand: taken cards and freed wilds", 4),
            Part("pile", (2, KINDS), "for the top two copies in the pile, 4 / (3 + depth): 1 at the top"),
            Part("table", (sides, KINDS), "copies in each side's melds", 4),
            Part("attachable", (sides, KINDS), "the most points that each side would add by attaching it, over 50", 4),
            Part("frees_joker", (KINDS,), "a joker stands for it"),
            Part("frees_pinella", (sides, KINDS), "a pinella that each side may free stands for it"),
            Part("discarded", (seats, KINDS), "times that each seat has discarded it, up to 4", 4),
            Part("owed", (KINDS,), "the card owed"),
            Part("completes", (KINDS,), "it makes a meld with two naturals of the hand"),
            Part("pairs", (KINDS,), "it makes a meld with one natural of the hand and a wild"),
        ],
        summary=[
            *common_parts(seats, sides),
            Part("hand_sizes", (seats,), "each seat's cards, over 13", 8),
            Part("opened", (seats,), "1 for each seat that has opened"),
            Part("laid", (sides,), "the points of each side's melds, over 500", 4),
            Part("stock", (1,), "the cards in the stock, over 77, up to 1"),
            Part("pile_size", (1,), "the cards in the pile, over 13", 6),
            Part("discards", (1,), "the discards so far, over 200"),
            Part("phase", (3,), "the seat to move has got its cards; owes one; opened in this turn"),
        ],
        details=[
            Part("deep_wilds", (2, 2), "as `pile`, for the third and fourth copies of `JK` and `PN`"),
            Part("taken", (seats, KINDS), "times that each seat has taken it from the pile, up to 4", 4),
            Part("last_discard", (seats,), "each seat's last discard: its index plus 1, over 50"),
            Part(
                "melds",
                (MOST_MELDS, 8),
                "a row for each meld in the order laid: side plus 1, over 4; kind (run 0, set 0.5, wilds 1); suit or "
                "rank, over 12; lowest place, over 12; cards, over 13; then the places filled, those of jokers and "
                "those of pinelle, each as a binary number over 8191",
            ),
            Part("freed_from", (1,), "the number of the meld that an owed wild came out of, over 34"),
        ],
    )


@compiled
def copy_counts(plane: Plane, counts: Ints, scale: float) -> None:
    for card in range(KINDS):
        plane[card] = min(np.float32(4), np.float32(counts[card]) * np.float32(scale))


@compiled
def observe_pile(state: State, out: Segments) -> None:
    for depth in range(1, state.pile_size + 1):
        card = state.pile[state.pile_size - depth]
        if out.pile[1, card] == 0:
            out.pile[int(out.pile[0, card] > 0), card] = NEARNESS[depth]
        else:
            out.deep_wilds[int(out.deep_wilds[0, card - NATURALS] > 0), card - NATURALS] = NEARNESS[depth]
    out.pile_size[0] = min(6, state.pile_size * (1 / HAND_SIZE))


@compiled
def observe_melds(state: State, seat: int, out: Segments) -> None:
    for number in range(state.meld_count):
        meld, row = state.melds[number], out.melds[number]
        place, places = meld.side - side_of(state, seat), wide(meld.places)
        row[0] = (1 + place + state.sides * (place < 0)) * 0.25
        row[1], row[2] = meld.kind * 0.5, meld.line * (1 / 12)
        row[3], row[4] = lowest(places) * (1 / 12), size(places) * (1 / RUNGS)
        row[5], row[6], row[7] = places * (1 / LADDER), meld.jokers * (1 / LADDER), meld.pinelle * (1 / LADDER)
    under_jokers = 0
    for place in range(len(out.laid)):
        side = side_after(state, seat, place)
        copy_counts(out.table[place], state.on_table[side], 1)
        copy_counts(out.attachable[place], state.gain[side], 1 / 50)
        mark(out.frees_pinella[place], state.under_pinella[side], 1.0)
        under_jokers |= state.under_joker[side]
        out.laid[place] = min(4, state.laid[side] * (1 / 500))
    mark(out.frees_joker, under_jokers, 1.0)


@compiled
def observe(state: State, seat: int, out: Segments) -> None:
    observe_common(state, seat, out)
    observe_pile(state, out)
    observe_melds(state, seat, out)
    copy_counts(out.hand, state.hand[seat], 1)
    for card in range(KINDS):
        out.unseen[card] = np.int8(unseen(state, seat, card))
    mark(out.completes, completing(naturals_held(state, seat)), 1.0)
    mark(out.pairs, pairing(naturals_held(state, seat)), 1.0)
    for place in range(len(out.opened)):
        other = left_of(state, seat, place)
        copy_counts(out.known[place], state.known[other], 1)
        copy_counts(out.discarded[place], state.discarded[other], 1)
        copy_counts(out.taken[place], state.taken[other], 1)
        out.hand_sizes[place], out.opened[place] = state.hand_size[other] * (1 / HAND_SIZE), state.opened[other]
        out.last_discard[place] = (state.last_discard[other] + 1) * (1 / KINDS)
    if state.owed != NO_CARD:
        out.owed[state.owed] = 1
    out.freed_from[0] = (state.freed_from - NO_MELD) * (1 / MOST_MELDS)
    out.stock[0], out.discards[0] = min(1, stock_size(state) * (1 / 77)), state.discards * (1 / MOST_DISCARDS)
    out.phase[0], out.phase[1], out.phase[2] = state.laying, state.owed != NO_CARD, state.just_opened


@compiled
def reveal(state: State, seat: int, out: Segments) -> None:
    reveal_common(state, seat, out)
    for place in range(state.seats):
        copy_counts(out.hands[place], state.hand[left_of(state, seat, place)], 1)
