"""The pack of 48, its points, and bags of its cards.

A *set* of cards has one bit a card. A *bag* may hold both copies: its low 24 bits are the set of cards that it holds
at all, and the next 24 those that it holds twice. So `a | b` and `a & b` keep the larger and smaller count.

`AS AS TS` is `0b11 | 0b01 << 24`. Adding `TS` finds its bit set already, and carries it up: `0b11 | 0b11 << 24`.
"""

from collections.abc import Iterable

import numpy as np

from meldzoo.envs.core.bits import members
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.tricks.cards import EVERY_CARD, KINDS, RANK_NAMES

PACK = Pack(RANK_NAMES, copies=2)
POINTS = np.array([11, 10, 4, 3, 2, 0] * 4)
LAST_TRICK = 10


@compiled
def once(bag: int) -> int:
    return bag & EVERY_CARD


@compiled
def twice(bag: int) -> int:
    return bag >> KINDS


@compiled
def both_copies(cards: int) -> int:
    return cards | cards << KINDS


@compiled
def count(bag: int, card: int) -> int:
    return ((bag >> card) & 1) + ((bag >> KINDS + card) & 1)


@compiled
def plus(bag: int, other: int) -> int:
    return bag | other | once(bag & other) << KINDS


@compiled
def minus(bag: int, other: int) -> int:
    """What is left of `bag`, where `other` may name cards that it lacks."""
    return (once(bag & ~other) | twice(bag & ~other)) | (twice(bag) & ~other) << KINDS


@compiled
def holds(bag: int, other: int) -> bool:
    return other & ~bag == 0


def bag_of(cards: Iterable[int]) -> int:
    bag = 0
    for card in cards:
        bag = plus(bag, 1 << card)
    return bag


def names_in(bag: int) -> list[str]:
    return PACK.write(sorted(index % KINDS for index in members(bag)))
