"""Pinella's 50 different cards, and sets of them with one bit a card.

A suit's twelve bits run from the three to the ace and are read as a ring, since the ace lies next to both the king and
the three. Any three neighbours on the ring are a run, unless the ace is in the middle.
"""

import numpy as np

from meldzoo.envs.core.bits import marker
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import Ints

PACK = Pack("3456789TJQKA", 2, {"JK": 4, "PN": 4}, aliases={"2S": "PN", "2C": "PN"})
RANKS = 12
ACE = RANKS - 1
NATURALS = 4 * RANKS
JOKER, PINELLA = NATURALS, NATURALS + 1
KINDS = NATURALS + 2
COPIES = PACK.counts.astype(np.int8)

EVERY_NATURAL = (1 << NATURALS) - 1
WILDS = 1 << JOKER | 1 << PINELLA
THREES = sum(1 << RANKS * suit for suit in range(4))
ACES = THREES << ACE
MIDDLES = EVERY_NATURAL & ~ACES

mark = marker(NATURALS)


@compiled
def suit_of(card: int) -> int:
    return card // RANKS


@compiled
def rank_of(card: int) -> int:
    return card % RANKS


@compiled
def above(naturals: int) -> int:
    """The next card up the ring from each."""
    return (naturals & ~ACES) << 1 | (naturals & ACES) >> ACE


@compiled
def below(naturals: int) -> int:
    return (naturals & ~THREES) >> 1 | (naturals & THREES) << ACE


@compiled
def in_other_suits(naturals: int) -> tuple[int, int, int]:
    """The cards whose rank is among `naturals` one suit further on, two suits further on, and three."""
    first = naturals >> RANKS | (naturals & (1 << RANKS) - 1) << 3 * RANKS
    second = naturals >> 2 * RANKS | (naturals & (1 << 2 * RANKS) - 1) << 2 * RANKS
    third = naturals >> 3 * RANKS | (naturals & (1 << 3 * RANKS) - 1) << RANKS
    return first, second, third


@compiled
def completing(naturals: int) -> int:
    """The cards that make a meld with two of `naturals`."""
    up, down = above(naturals), below(naturals)
    runs = (up & down & MIDDLES) | above(naturals & up & MIDDLES) | below(naturals & down & MIDDLES)
    first, second, third = in_other_suits(naturals)
    return runs | (first & second) | (first & third) | (second & third)


@compiled
def pairing(naturals: int) -> int:
    """The cards that make a meld with one of `naturals` and a wild."""
    up, down = above(naturals), below(naturals)
    first, second, third = in_other_suits(naturals)
    return up | down | above(up & MIDDLES) | below(down & MIDDLES) | first | second | third


@compiled
def at_least(counts: Ints, copies: int) -> int:
    """The set of naturals of which there are so many `copies`."""
    cards = 0
    for card in range(NATURALS):
        cards |= int(counts[card] >= copies) << card
    return cards


def names_in(counts: Ints) -> list[str]:
    return PACK.write(np.repeat(np.arange(KINDS), counts))
