"""The index of every action. It names cards and a kind of move, never a place in the hand, the pile or the table.

Where several melds could be meant, consecutive indices mean the first, second, ... such meld in the order laid. Four
are enough for a run's end, since one of its two outermost cards is a natural and there are two copies of each. Two
are enough for a poker, and four for a swap, since there are four wilds of a kind.
"""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from meldzoo.envs.core.bits import members
from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.pinella.rules.cards import ACE, COPIES, JOKER, KINDS, NATURALS, PINELLA, RANKS
from meldzoo.envs.pinella.rules.melds import EVERY_SUIT, RUN, RUNGS, SET, THREE_WILDS, cards_on

VERBS = ("discard", "draw", "take", "meld", "attach to a run", "attach to a set", "swap")
DISCARD, DRAW, TAKE, MELD, EXTEND, FILL, SWAP = range(len(VERBS))
LOW, HIGH = range(2)
WILD_CHOICES = (NO_CARD, JOKER, PINELLA)

# A new meld has one of these shapes, around a card. A run is around its middle card: three naturals, or a wild low, in
# the middle or high. A set is around the suit that it lacks, or the suit that its wild stands for.
SHAPES = 8


class Action(NamedTuple):
    verb: int
    card: int = NO_CARD  # The card that it is about. For a wild in a run or set, the natural that it stands for.
    wild: int = NO_CARD  # The wild that it lays or frees.
    ordinal: int = 0  # Which copy from the top of the pile, or which of the melds that fit.
    needs: int = 0  # The set of cards that it takes out of the hand.
    end: int = LOW
    shape: int = 0
    kind: int = RUN  # This and the rest are as in a meld.
    line: int = 0
    places: int = 0
    wild_places: int = 0


def _card_on(rung: int, suit: int) -> int:
    return suit * RANKS + (rung + ACE) % RANKS


def _runs() -> Iterator[Action]:
    for suit, low in product(range(4), range(RUNGS - 2)):
        run = Action(MELD, _card_on(low + 1, suit), kind=RUN, line=suit, places=0b111 << low)
        yield run._replace(needs=cards_on(run.places, suit))
        for offset, wild in product(range(3), (JOKER, PINELLA)):
            place = 1 << low + offset
            needs = cards_on(run.places & ~place, suit) | 1 << wild
            yield run._replace(wild=wild, needs=needs, shape=1 + offset, wild_places=place)


def _sets() -> Iterator[Action]:
    for rank, suit in product(range(RANKS), range(4)):
        tris = Action(MELD, suit * RANKS + rank, kind=SET, line=rank)
        forms = [
            (4, NO_CARD, suit),
            *((4 + step, wild, (suit + step) % 4) for step in (1, 2, 3) for wild in (JOKER, PINELLA)),
        ]
        for shape, wild, lacking in forms:
            places, place = EVERY_SUIT ^ 1 << lacking, 0 if wild == NO_CARD else 1 << suit
            needs = sum(1 << other * RANKS + rank for other in members(places & ~place)) | (place and 1 << wild)
            yield tris._replace(wild=wild, needs=needs, shape=shape, places=places, wild_places=place)
    for wild in (JOKER, PINELLA):
        yield Action(MELD, wild, wild, needs=1 << wild, kind=THREE_WILDS, places=0b111, wild_places=0b111)


def _extensions() -> Iterator[Action]:
    for suit, end, step, wild, ordinal in product(range(4), (LOW, HIGH), range(RUNGS - 3), WILD_CHOICES, range(4)):
        rung = step + 3 * end
        card = _card_on(rung, suit)
        yield Action(EXTEND, card, wild, ordinal, 1 << max(card, wild), end, line=suit, places=1 << rung)


ALL_ACTIONS = (
    *(Action(DISCARD, card, needs=1 << card) for card in range(KINDS)),
    Action(DRAW),
    *(Action(TAKE, card, ordinal=copy) for card in range(KINDS) for copy in range(COPIES[card])),
    *_runs(),
    *_sets(),
    *_extensions(),
    *(Action(FILL, card, NO_CARD, ordinal, 1 << card) for card in range(NATURALS) for ordinal in range(2)),
    *(Action(SWAP, *each, 1 << each[0]) for each in product(range(NATURALS), (JOKER, PINELLA), range(4))),
)
ACTIONS = len(ALL_ACTIONS)
DRAW_ACTION = ALL_ACTIONS.index(Action(DRAW))

# The same by column, where compiled code can read it.
_columns = np.array(ALL_ACTIONS).T
VERB, CARD, WILD, ORDINAL, NEEDS, END, _, KIND, LINE, PLACES, WILD_PLACES = map(np.ascontiguousarray, _columns)


def _first_actions(verb: int, shape: tuple[int, ...], key: Any) -> Any:
    """From the `key` of an action with that verb to its index, for the first ordinal."""
    indices = np.zeros(shape, np.int16)
    for index, action in enumerate(ALL_ACTIONS):
        if action.verb == verb and action.ordinal == 0:
            indices[key(action, WILD_CHOICES.index(action.wild))] = index
    return indices


TAKES = _first_actions(TAKE, (KINDS,), lambda action, wild: action.card)
MELDS = _first_actions(MELD, (3, SHAPES, KINDS), lambda action, wild: (wild, action.shape, action.card))
EXTENSIONS = _first_actions(
    EXTEND, (3, 2, 4, RUNGS), lambda action, wild: (wild, action.end, action.line, action.places.bit_length() - 1)
)
FILLS = _first_actions(FILL, (NATURALS,), lambda action, wild: action.card)
SWAPS = _first_actions(SWAP, (3, NATURALS), lambda action, wild: (wild, action.card))
