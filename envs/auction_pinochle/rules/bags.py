"""The two packs, and bags of their cards.

A *set* of cards has one bit a card. A *bag* is four sets: the cards that it holds at least once, twice, three times and
four times. So `AS AS TS` is `(0b11, 0b01, 0, 0)`. A state keeps a bag as an array, which these functions read as well.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

from meldzoo.envs.core.bits import Plane, members, size
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.tricks.cards import EVERY_CARD, RANK_NAMES, mark

Bag: TypeAlias = Any
LAYERS = 4
EMPTY = (0, 0, 0, 0)

# The cards are numbered alike in both, though the larger has no nines.
SINGLE_PACK = Pack(RANK_NAMES, copies=2)
DOUBLE_PACK = Pack(RANK_NAMES, copies=(4, 4, 4, 4, 4, 0))


@compiled
def stored_in(array: Bag) -> Bag:
    return array[0], array[1], array[2], array[3]


@compiled
def store(array: Bag, bag: Bag) -> None:
    array[0], array[1], array[2], array[3] = bag


@compiled
def with_cards(bag: Bag, cards: int) -> Bag:
    """One more copy of each card of a set."""
    return bag[0] | cards, bag[1] | bag[0] & cards, bag[2] | bag[1] & cards, bag[3] | bag[2] & cards


@compiled
def without(bag: Bag, cards: int) -> Bag:
    """One copy less of each card of a set, if it has any."""
    return bag[0] & ~cards | bag[1], bag[1] & ~cards | bag[2], bag[2] & ~cards | bag[3], bag[3] & ~cards


@compiled
def plus(bag: Bag, other: Bag) -> Bag:
    return with_cards(with_cards(with_cards(with_cards(bag, other[0]), other[1]), other[2]), other[3])


@compiled
def minus(bag: Bag, other: Bag) -> Bag:
    return without(without(without(without(bag, other[0]), other[1]), other[2]), other[3])


@compiled
def either(bag: Bag, other: Bag) -> Bag:
    """Of each card, the larger count."""
    return bag[0] | other[0], bag[1] | other[1], bag[2] | other[2], bag[3] | other[3]


@compiled
def only(bag: Bag, cards: int) -> Bag:
    return bag[0] & cards, bag[1] & cards, bag[2] & cards, bag[3] & cards


@compiled
def repeated(cards: int, times: int) -> Bag:
    return cards * (times > 0), cards * (times > 1), cards * (times > 2), cards * (times > 3)


@compiled
def count(bag: Bag, cards: int) -> int:
    """Its copies of any of a set of cards."""
    return size(bag[0] & cards) + size(bag[1] & cards) + size(bag[2] & cards) + size(bag[3] & cards)


@compiled
def total(bag: Bag) -> int:
    return count(bag, EVERY_CARD)


@compiled
def times_held(bag: Bag, cards: int) -> int:
    """How many times over it holds the whole of a set."""
    times = 0
    for layer in range(LAYERS):
        times += cards & ~bag[layer] == 0
    return times


@compiled
def mark_bag(plane: Plane, bag: Bag) -> None:
    for layer in range(LAYERS):
        if not bag[layer]:
            break
        mark(plane, bag[layer], 1.0)


def bag_of(cards: Iterable[int]) -> Bag:
    bag = EMPTY
    for card in cards:
        bag = with_cards(bag, 1 << card)
    return bag


def names_in(bag: Bag) -> list[str]:
    return SINGLE_PACK.write(sorted(card for layer in bag for card in members(layer)))
