"""What the seat to move knows of the cards that it does not hold."""

from typing import NamedTuple

from meldzoo.envs.core.bits import has, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD
from meldzoo.envs.pinella.features.bags import Bag
from meldzoo.envs.pinella.features.v0 import PARTNERS


class Knowledge(NamedTuple):
    unseen: Bag
    live: Bag  # The unseen cards and the pile.
    known: Bag  # In the rival's hand.
    partners: int  # The set of naturals in the partner's.
    share: float  # The chance that the rival holds a given unseen card.
    rival_ready: float


@compiled
def copies(bag: Bag, naturals: int) -> int:
    return size(bag.once & naturals) + size(bag.twice & naturals)


@compiled
def chance_to_meld(card: int, certain: int, knows: Knowledge) -> float:
    """That the rival has a pair for a natural, among the set `certain` and its concealed cards."""
    none = 1.0
    for index in range(PARTNERS.shape[1]):
        if PARTNERS[card, index, 0] == NO_CARD:
            break
        both = 1.0
        for other in PARTNERS[card, index]:
            both *= 1.0 if has(certain, other) else min(1.0, knows.share * copies(knows.unseen, 1 << other))
        none *= 1 - both
    return 1 - none
