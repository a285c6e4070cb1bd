"""The compiled loops that arrange a batch's observations and features as `card-v0` reads them."""

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.jit import entry
from meldzoo.envs.core.state import NO_CARD, Ints

Floats = NDArray[np.float32]


@entry("network's inputs")
def split_by_suit(observations: Floats, cards: int, positions: Floats, suits: Floats, summary: Floats) -> None:
    """Regroup the planes by suit. The summary gets the cards without one, the observation's own, and the features."""
    n, suit_count, planes, ranks = suits.shape
    for row in range(n):
        seen, out, filled = observations[row], summary[row], 0
        for plane in range(planes):
            for suit in range(suit_count):
                source, target = seen[plane * cards + suit * ranks :], suits[row, suit, plane]
                for rank in range(ranks):
                    target[rank] = source[rank]
            for card in range(suit_count * ranks, cards):
                out[filled] = seen[plane * cards + card]
                filled += 1
        own = len(out) - filled - positions.shape[1]
        for index in range(own):
            out[filled + index] = seen[planes * cards + index]
        for index in range(positions.shape[1]):
            out[filled + own + index] = positions[row, index]


@entry("network's inputs")
def describe_actions(observations: Floats, cards: int, about: Ints, rows: Ints, features: Floats, out: Floats) -> None:
    """Each action's features, then the planes of the card that it is `about`."""
    known = features.shape[1]
    for choice, card in enumerate(about):
        seen, described = observations[rows[choice]], out[choice]
        for index in range(known):
            described[index] = features[choice, index]
        for plane in range(len(described) - known):
            described[known + plane] = 0 if card == NO_CARD else seen[plane * cards + card]
