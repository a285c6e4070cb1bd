"""Every way in which a small pack can be dealt."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import comb, prod

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import deal_game

MOST_CARDS, MOST_DEALS = 16, 200_000


def distinct_deals(variant: Variant, options: MatchOptions) -> tuple[NDArray[np.int8], NDArray[np.float64], int] | None:
    """A deck [deals, cards] for each set of hands and turned card, its chance, and how many cards are dealt.

    The stock lies in the order of its cards. With more than MOST_CARDS or MOST_DEALS, the result is None.
    """
    cards = variant.pack_under(options).cards.tolist()
    if len(cards) > MOST_CARDS:
        return None
    groups = _places_dealt_together(variant, options)
    found = list(islice(_ways(cards, [len(group) for group in groups]), MOST_DEALS + 1))
    if len(found) > MOST_DEALS:
        return None
    dealt = [place for group in groups for place in group]
    decks = np.empty((len(found), len(cards)), np.int8)
    decks[:, [*dealt, *range(len(dealt), len(cards))]] = [order for order, _ in found]
    return decks, np.array([chance for _, chance in found]), len(dealt)


def _places_dealt_together(variant: Variant, options: MatchOptions) -> list[list[int]]:
    """The places in a deck of each hand, and then those of the turned cards, one by one.

    The rules are asked, by dealing the full pack with another card in each place.
    """
    pack, full = variant.pack, options.model_copy(update={"pack": None})
    deck = np.r_[np.arange(len(pack.names)), np.repeat(np.arange(len(pack.names)), pack.counts - 1)].astype(np.int8)
    game = deal_game(variant, full, 0, deck[None], dealer=0)
    hands = [pack.read_all(game.hand(seat)) for seat in range(variant.seats)]
    return [*hands, *([place] for place in range(game.dealt_so_far()[1]) if not any(place in hand for hand in hands))]


def _ways(cards: list[int], sizes: Sequence[int]) -> Iterator[tuple[list[int], float]]:
    """To take groups of those `sizes` from the cards: each as the groups and then the rest, with its chance."""
    if not sizes:
        yield cards, 1.0
        return
    copies = Counter(cards)
    for group in dict.fromkeys(combinations(cards, sizes[0])):
        taken = Counter(group)
        chance = prod(comb(copies[card], count) for card, count in taken.items()) / comb(len(cards), len(group))
        for rest, then in _ways(sorted((copies - taken).elements()), sizes[1:]):
            yield [*group, *rest], chance * then
