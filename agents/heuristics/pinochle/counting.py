"""Counting cards: what another seat is likely to hold, from what the seat to move has seen."""

from meldzoo.envs.bits import size
from meldzoo.envs.jit import compiled
from meldzoo.envs.pinochle.cards import both_copies, suit_cards, suit_of
from meldzoo.envs.pinochle.tricks import beating
from meldzoo.envs.state import State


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


@compiled
def chance_to_ruff(state: State, unseen: int, other: int, suit: int, trumps: int) -> float:
    """That `other` is out of a plain suit and holds one of a set of trumps."""
    if suit == state.trump:
        return 0.0
    return (1 - chance_to_hold(state, unseen, other, suit_cards(suit))) * chance_to_hold(state, unseen, other, trumps)


@compiled
def chance_to_beat(state: State, unseen: int, other: int, led: int, best: int) -> float:
    """That `other` can take the trick from `best` under the duty to follow."""
    winners = beating(best, state.trump)
    in_suit = chance_to_hold(state, unseen, other, winners & suit_cards(suit_of(led)))
    return min(1.0, in_suit + chance_to_ruff(state, unseen, other, suit_of(led), winners & suit_cards(state.trump)))
