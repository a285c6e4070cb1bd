"""Some cards, with the wilds counted alike."""

from typing import NamedTuple

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.pinella.rules.cards import NATURALS


class Bag(NamedTuple):
    once: int  # The set of its naturals,
    twice: int  # and those of which it has both.
    wilds: int


@compiled
def plus(bag: Bag, card: int) -> Bag:
    if card >= NATURALS:
        return Bag(bag.once, bag.twice, bag.wilds + 1)
    return Bag(bag.once | 1 << card, bag.twice | bag.once & 1 << card, bag.wilds)


@compiled
def minus(bag: Bag, naturals: int) -> Bag:
    return Bag(bag.once & ~naturals | bag.twice, bag.twice & ~naturals, bag.wilds)
