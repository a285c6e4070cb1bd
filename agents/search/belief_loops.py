"""The compiled loop that describes hands for the beliefs."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.jit import compiled, entry

Floats = NDArray[np.float32]

SUIT_COUNT = len(SUITS)
GROUPS = 3  # Of a card: its suit, its rank, and its neighbours in its suit.
RUN_LENGTH = 5  # From the top, in Pinochle.


def shape_size(ranks: int) -> int:
    return 3 * ranks + 2


@compiled
def describe_shape(hand: Floats, ranks: int, lengths: Floats, out: Floats) -> None:
    """Counts that melds rest on, and that favour no suit. `lengths` gets those of the suits.

    They are each rank's copies, those that it has in every suit, the pairs of neighbours, the runs, and the lengths of
    the two longest suits.
    """
    runs = longest = second = np.float32(0)
    for rank in range(ranks):
        out[ranks + rank] = hand[rank]
    for suit in range(SUIT_COUNT):
        first, length, run = suit * ranks, np.float32(0), hand[suit * ranks]
        for rank in range(ranks):
            copies = hand[first + rank]
            length += copies
            out[rank] += copies
            out[ranks + rank] = min(out[ranks + rank], copies)
            if rank:
                out[2 * ranks + rank - 1] += min(copies, hand[first + rank - 1])
            if rank < RUN_LENGTH:
                run = min(run, copies)
        lengths[suit], runs = length, max(runs, run)
        longest, second = max(longest, length), max(second, min(longest, length))
    out[3 * ranks - 1], out[3 * ranks], out[3 * ranks + 1] = runs, longest, second


@entry("beliefs", nogil=True)
def describe_hands(hands: Floats, ranks: int, lengths: Floats, out: Floats) -> None:
    """For each of the `hands` [n, cards], fill a zeroed row of `out`. `lengths` is room for a number for each suit.

    A row has the copies of each card; for each group, those copies times the mean copies in the card's group; and the
    shape of the hand.
    """
    cards = hands.shape[1]
    for index, hand in enumerate(hands):
        row = out[index]
        shape = row[(1 + GROUPS) * cards :]
        describe_shape(hand, ranks, lengths, shape)
        for card in range(cards):
            row[card] = hand[card]
        for suit in range(SUIT_COUNT):
            in_suit = lengths[suit] / np.float32(ranks)
            for rank in range(ranks):
                card = suit * ranks + rank
                lower, higher = card - 1 if rank else card + 1, card + 1 if rank < ranks - 1 else card - 1
                row[cards + card] = hand[card] * in_suit
                row[2 * cards + card] = hand[card] * shape[rank] * np.float32(1 / SUIT_COUNT)
                row[3 * cards + card] = hand[card] * (hand[lower] + hand[higher]) * np.float32(0.5)
