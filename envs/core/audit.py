"""Counting every card of many games, in plain NumPy and apart from the rules, to show that none is lost or doubled."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.contracts import Definition
from meldzoo.envs.core.state import Ints, States


def counted(cards: Ints, there: NDArray[np.bool_], kinds: int) -> Ints:
    """[games, kinds]: copies of each card among those of `cards` [games, ...] that are `there`."""
    rows = np.nonzero(there)[0]
    return np.bincount(rows * kinds + cards[there], minlength=len(cards) * kinds).reshape(-1, kinds)


def among_first(cards: Ints, counts: Ints) -> NDArray[np.bool_]:
    """[games, places]: which places are among the first `counts` [games]."""
    return np.arange(cards.shape[1]) < counts[:, None]


def all_cards_are_there(definition: Definition, states: States) -> bool:
    pack = definition.rules.PACK
    stock = counted(states["deck"], ~among_first(states["deck"], states["drawn"]), len(pack.names))
    copies = states["copies"] if states["copies"].size else pack.counts
    return bool((stock + definition.count_cards(states) == copies).all())
