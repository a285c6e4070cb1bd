"""The 24 different cards, suit by suit from the ace down, and sets of them with one bit a card."""

from typing import Annotated

from pydantic import Field

from meldzoo.envs.core.bits import marker
from meldzoo.envs.core.jit import compiled

RANK_NAMES = "ATKQJ9"
RANKS = len(RANK_NAMES)
KINDS = 4 * RANKS
ACE, TEN, KING, QUEEN, JACK, NINE = range(RANKS)
EVERY_CARD = (1 << KINDS) - 1

MeldPoints = Annotated[int, Field(ge=0, le=100_000)]

mark = marker(KINDS)


@compiled
def suit_of(card: int) -> int:
    return card // RANKS


@compiled
def suit_cards(suit: int) -> int:
    return ((1 << RANKS) - 1) << RANKS * suit


@compiled
def nine_of(suit: int) -> int:
    return suit * RANKS + NINE


@compiled
def masters(outside: int) -> int:
    """The set of cards that no card of their own suit in the set `outside` beats.

    `x ^ (x - 1)` sets every bit up to the lowest of `x`. With a king and a jack outside, 0b10100 gives 0b00111: the
    ace, the ten and the other king.
    """
    cards = 0
    for suit in range(4):
        rivals = outside & suit_cards(suit)
        cards |= (rivals ^ (rivals - 1)) & suit_cards(suit)
    return cards
