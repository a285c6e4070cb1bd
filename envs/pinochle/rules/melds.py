"""The melds, their cards and points, and what a whole hand is worth."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import Ints
from meldzoo.envs.pinochle.rules.cards import PACK, bag_of, both_copies, holds, minus, twice
from meldzoo.envs.pinochle.rules.options import Options

TYPE_NAMES = ("marriage", "run", "around", "pinochle")
MARRIAGE, RUN, AROUND, PINOCHLE = range(len(TYPE_NAMES))
MELD_TYPES = len(TYPE_NAMES)

# A meld is an index into these. First come the marriages by suit. After them, each meld is followed by its double.
MARRIAGES = len(SUITS)
NAMES = (
    *(f"marriage {suit}" for suit in SUITS),
    *("run", "double_run"),
    *(prefix + rank for rank in ("aces", "kings", "queens", "jacks") for prefix in ("", "eight_")),
    *("pinochle", "double_pinochle"),
)
MELDS = len(NAMES)
TYPES = np.array([MARRIAGE] * 4 + [RUN] * 2 + [AROUND] * 8 + [PINOCHLE] * 2)
SINGLE_RUN = NAMES.index("run")


def _needs(trump: str) -> list[int]:
    def bag(names: Iterable[str]) -> int:
        return bag_of(PACK.read_all(names))

    singles = [bag(rank + trump for rank in "ATKQJ"), *(bag(rank + suit for suit in SUITS) for rank in "AKQJ")]
    singles.append(bag(["QS", "JD"]))
    marriages = [bag(["K" + suit, "Q" + suit]) for suit in SUITS]
    return marriages + [cards for single in singles for cards in (single, both_copies(single))]


NEEDS = np.array([_needs(trump) for trump in SUITS])  # By trump suit and meld, a bag.


def meld_values(options: Options) -> NDArray[np.int32]:
    """The points by trump suit and meld."""
    values = options.values
    table = np.array([[values[name.split()[0]] for name in NAMES]] * len(SUITS), np.int32)
    np.fill_diagonal(table, values["royal_marriage"])
    return table


@compiled
def is_double(meld: int) -> bool:
    return meld >= MARRIAGES and meld % 2 == 1


@compiled
def count_melds(hand: int, trump: int, values: Ints) -> tuple[int, int]:
    """The points of all the melds in a hand, dixes aside, and the bag of their cards."""
    points, cards, outside_runs = 0, 0, hand
    for single in range(MARRIAGES, MELDS, 2):
        meld = single + 1 if holds(hand, NEEDS[trump, single + 1]) else single
        if holds(hand, NEEDS[trump, meld]):
            points += values[trump, meld]
            cards |= NEEDS[trump, meld]
            if TYPES[meld] == RUN:
                outside_runs = minus(hand, NEEDS[trump, meld])
    for meld in range(MARRIAGES):
        couple = NEEDS[trump, meld]
        points += values[trump, meld] * (int(holds(outside_runs, couple)) + int(holds(twice(outside_runs), couple)))
        if holds(hand, couple):
            cards |= both_copies(couple) if holds(twice(hand), couple) else couple
    return points, cards


def widest_margin(options: Options) -> int:
    """Every trick, and every card in the best melds of each type."""
    values = meld_values(options)[0].tolist()
    doubles = sum(max(2 * values[single], values[single + 1]) for single in range(MARRIAGES, MELDS, 2))
    return int(250 + 2 * options.values["dix"] + 2 * sum(values[:MARRIAGES]) + doubles)
