"""Counting cards: what another seat is likely to hold, from what the seat to move has seen."""

from meldzoo.envs.core.bits import lowest, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State, stock_size
from meldzoo.envs.pinochle.rules.cards import both_copies, holds
from meldzoo.envs.pinochle.rules.melds import NEEDS
from meldzoo.envs.tricks.cards import suit_cards
from meldzoo.envs.tricks.chances import chances_from


@compiled
def length(bag: int, suit: int) -> int:
    return size(bag & both_copies(suit_cards(suit)))


@compiled
def chance_to_hold(state: State, unseen: int, other: int, cards: int) -> float:
    """That `other` holds any of a set of cards, its unknown cards being drawn from those that it may still have."""
    if state.known[other] & cards:
        return 1.0
    possible = unseen & ~both_copies(state.lacks[other])
    pool, places = size(possible), size(state.hand[other]) - size(state.known[other])
    none = 1.0
    for taken in range(size(possible & both_copies(cards))):
        none *= max(0, pool - places - taken) / (pool - taken)
    return 1 - none


chance_to_ruff, chances_in_trick = chances_from(chance_to_hold)


@compiled
def chances_to_declare(state: State) -> int:
    """The tricks after which a meld may still be declared, this one included."""
    return (stock_size(state) + 1) // 2


@compiled
def melds_waiting(state: State, melds: int, left: int) -> tuple[int, int]:
    """Of the seat's declarable `melds`, the points of the best that the bag `left` holds, and how many it holds."""
    best, waiting = 0, 0
    while melds:
        meld = lowest(melds)
        if holds(left, NEEDS[state.trump, meld]):
            best, waiting = max(best, state.meld_values[state.trump, meld]), waiting + 1
        melds &= melds - 1
    return best, waiting
