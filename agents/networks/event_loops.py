"""A deal's events as a fixed number of inputs, with nothing that depends on the game's rules."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.events import DEAL
from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import NO_CARD, Ints
from meldzoo.envs.history.loops import ACTION, BEGINS, CARD, KIND, MOST_KEPT, SEAT

FADING = 0.5  # At a half or less, the faded sums tell the order of the events (Zhang and others, 2015).
FAINTEST = 2.0**-8  # bfloat16 could not tell a fainter event beside a fresh one.


@entry("network's events", nogil=True)
def encode_events(
    watched: Ints,
    counts: Ints,
    games: Ints,
    seats: Ints,
    kinds: int,
    cards: int,
    first_bid: int,
    out: NDArray[np.float32],
) -> None:
    """Fill the zeroed `out` [games, 2, seats, symbols] for the seat to move in each of a `BatchHistory`'s `games`.

    A symbol is a kind of event with a card or with none, or else a bid. The first half counts each seat's symbols in
    the deal. The second adds them up, each faded once for every later event.
    """
    for index, game in enumerate(games):
        watcher, weight = seats[game], 1.0
        for place in range(counts[game, watcher] - 1, max(0, counts[game, watcher] - MOST_KEPT) - 1, -1):
            row = watched[game, watcher, place % MOST_KEPT]
            actor, symbol = (row[SEAT] - watcher) % out.shape[2], row[KIND] * (cards + 1) + row[CARD] - NO_CARD
            if row[ACTION] >= first_bid:
                symbol = kinds * (cards + 1) + row[ACTION] - first_bid
            out[index, 0, actor, symbol] += 1
            out[index, 1, actor, symbol] += weight * (weight >= FAINTEST)
            weight *= FADING if row[BEGINS] else 1
            if row[KIND] == DEAL:
                break
