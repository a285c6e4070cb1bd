"""What a hand melds, and the cards that it shows for that."""

from typing import Any, TypeAlias

import numpy as np

from meldzoo.envs.auction_pinochle.rules.bags import LAYERS, Bag, count, either, only, repeated, times_held
from meldzoo.envs.auction_pinochle.rules.options import BY_MULTIPLE, MULTIPLES, Options
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.tricks.cards import ACE, JACK, KING, QUEEN, RANKS, nine_of

# The melds that count by their multiples are numbered as in `BY_MULTIPLE`.
MELDS = len(BY_MULTIPLE)
RUN, PINOCHLE = range(2)

AROUND = sum(1 << RANKS * suit for suit in range(4))  # The aces. Shifted, it is any other rank.
QUEEN_OF_SPADES, JACK_OF_DIAMONDS = QUEEN, 2 * RANKS + JACK
CARDS_OF = np.array(  # By trump suit and meld, a set.
    [
        [
            0b11111 << RANKS * trump,
            1 << QUEEN_OF_SPADES | 1 << JACK_OF_DIAMONDS,
            *(AROUND << rank for rank in (ACE, KING, QUEEN, JACK)),
        ]
        for trump in range(4)
    ]
)

MeldTable: TypeAlias = Any  # A record of MELD_TABLE.
SINGLES = ("royal_marriage", "marriage", "dix")
MELD_TABLE = np.dtype(
    (np.record, [("multiples", "i4", (MELDS, LAYERS + 1)), *((name, "i4") for name in (*SINGLES, "run_extras"))])
)


def meld_table(options: Options) -> MeldTable:
    values = options.values
    multiples = [[0, *(values[prefix + meld] for prefix in MULTIPLES)] for meld in BY_MULTIPLE]
    return np.array([(multiples, *(values[name] for name in SINGLES), options.run_extras)], MELD_TABLE)[0]


@compiled
def couple(suit: int) -> int:
    return (1 << KING | 1 << QUEEN) << RANKS * suit


@compiled
def married_suits(hand: Bag) -> int:
    """A bit for each suit."""
    suits = 0
    for suit in range(4):
        suits |= int(couple(suit) & ~hand[0] == 0) << suit
    return suits


@compiled
def count_melds(hand: Bag, trump: int, table: MeldTable) -> tuple[int, Bag]:
    """The points of all the melds in a hand, and the fewest cards that prove them."""
    shown = only(hand, 1 << nine_of(trump))
    points, runs = count(hand, shown[0]) * table.dix, times_held(hand, CARDS_OF[trump, RUN])
    for meld in range(MELDS):
        times = times_held(hand, CARDS_OF[trump, meld])
        points += table.multiples[meld, times]
        shown = either(shown, repeated(CARDS_OF[trump, meld], times))
    for suit in range(4):
        times = times_held(hand, couple(suit))
        shown = either(shown, repeated(couple(suit), times))
        if suit != trump:
            points += times * table.marriage
        elif runs and table.run_extras:
            points += (count(hand, couple(suit)) - 2 * runs) * table.royal_marriage
            shown = either(shown, only(hand, couple(suit)))
        else:
            points += (times - runs) * table.royal_marriage
    return points, shown


def most_melded(options: Options, copies: int) -> int:
    """No side can meld more from a pack with so many copies of each card."""
    values = options.values
    each = [max(values[MULTIPLES[times] + meld] / (times + 1) for times in range(copies)) for meld in BY_MULTIPLE]
    return round(copies * (sum(each) + 2 * values["royal_marriage"] + 3 * values["marriage"] + values["dix"]))
