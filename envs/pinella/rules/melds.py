"""What a meld is, and what it wants.

A meld has a `line` and a set of `places`. A run's line is its suit, and its places are rungs of the ladder: 0 is the
low ace, 1 the three, 12 the high ace. A set's line is its rank, and its places are suits. `jokers` and `pinelle` are
the places that wilds fill.
"""

from typing import Any, TypeAlias

import numpy as np

from meldzoo.envs.core.bits import wide
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.pinella.rules.cards import ACE, RANKS, rank_of, suit_of
from meldzoo.envs.pinella.rules.options import SHORTEST_SESTA

Meld: TypeAlias = Any  # A record of MELD.
MELD = np.dtype(
    (np.record, [(name, "i2") for name in ("side", "kind", "line", "places", "jokers", "pinelle")]), align=True
)
MOST_MELDS = 34
NO_MELD = -1

KIND_NAMES = ("run", "set", "wilds")
RUN, SET, THREE_WILDS = range(len(KIND_NAMES))

RUNGS = 13
LADDER = (1 << RUNGS) - 1
BOTH_ACES = 1 | 1 << RUNGS - 1
EVERY_SUIT = 0b1111

SESTA, POKER = 1, 2  # What closing may need, as bits.


def _sesta_rungs(length: int) -> Any:
    """For each set of rungs, those that lie in a stretch of that length."""
    rungs, window = np.arange(LADDER + 1), (1 << length) - 1
    stretches = [(rungs >> low & window == window) * (window << low) for low in range(RUNGS - length + 1)]
    return np.bitwise_or.reduce(stretches).astype(np.int16)


SESTA_RUNGS = np.array([_sesta_rungs(SHORTEST_SESTA), _sesta_rungs(SHORTEST_SESTA + 1)])


@compiled
def rungs_of(naturals: int, suit: int) -> int:
    """The rungs that some cards could fill in a suit. An ace could fill either end."""
    ring = naturals >> RANKS * suit & (1 << RANKS) - 1
    return ring << 1 | ring >> ACE


@compiled
def cards_on(rungs: int, suit: int) -> int:
    return (rungs >> 1 | (rungs & 1) << ACE) << RANKS * suit


@compiled
def cards_at(meld: Meld, places: int) -> int:
    """The naturals that belong in some places of a run or a set."""
    if meld.kind == RUN:
        return cards_on(places, meld.line)
    return (
        (places & 1) | (places & 2) << RANKS - 1 | (places & 4) << 2 * RANKS - 2 | (places & 8) << 3 * RANKS - 3
    ) << meld.line


@compiled
def places_for(meld: Meld, card: int) -> int:
    """Where a natural belongs in a meld, if anywhere."""
    if meld.kind == RUN:
        return rungs_of(1 << card, meld.line)
    return int(meld.kind == SET and meld.line == rank_of(card)) << suit_of(card)


@compiled
def wild_places(meld: Meld) -> int:
    return wide(meld.jokers | meld.pinelle)


@compiled
def natural_places(meld: Meld) -> int:
    return meld.places & ~wild_places(meld)


@compiled
def beside(rungs: int) -> int:
    return (rungs << 1 | rungs >> 1) & ~rungs & LADDER


@compiled
def open_places(meld: Meld) -> int:
    """Where a natural may be attached."""
    if meld.kind == RUN:
        return beside(wide(meld.places))
    return 0 if wild_places(meld) else EVERY_SUIT & ~meld.places


@compiled
def open_to_wilds(meld: Meld, single_wild: bool) -> int:
    """Where a wild may be attached."""
    if meld.kind != RUN or (single_wild and wild_places(meld)):
        return 0
    return open_places(meld) & ~beside(wild_places(meld))


@compiled
def in_sestas(rungs: int, sesta_length: int) -> int:
    return wide(SESTA_RUNGS[sesta_length - SHORTEST_SESTA, rungs])


@compiled
def makes(meld: Meld, places: int, sesta_length: int) -> int:
    """Whether naturals in those places of the meld are a SESTA, a POKER, or neither."""
    if meld.kind == RUN:
        return SESTA if in_sestas(places, sesta_length) else 0
    return POKER if places == EVERY_SUIT else 0
