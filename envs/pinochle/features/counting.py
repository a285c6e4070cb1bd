"""Counting cards: what another seat is likely to hold, from what the seat to move has seen."""

from meldzoo.envs.core.bits import has, lowest, size
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of, side_of, stock_size
from meldzoo.envs.pinochle.rules.cards import both_copies, holds
from meldzoo.envs.pinochle.rules.declaring import declarable
from meldzoo.envs.pinochle.rules.melds import NEEDS
from meldzoo.envs.tricks.cards import RANKS, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating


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


@compiled
def chances_in_trick(state: State, unseen: int, card: int) -> tuple[float, float]:
    """If the seat plays `card`: that its side is then on top and no opponent can beat it, and that a partner who is
    still to play has an ace or a trump that would win.
    """
    seat, side = state.to_move, side_of(state, state.to_move)
    led = best = card
    holds_up, rescue = 1.0, 0.0
    if state.taker != NOBODY:
        led = state.trick[state.leader]
        if not has(beating(state.trick[state.taker], state.trump), card):
            best, holds_up = state.trick[state.taker], 1.0 * (side_of(state, state.taker) == side)
    for places in range(1, state.seats):
        other = left_of(state, seat, places)
        if other == state.leader:
            break
        if side_of(state, other) != side:
            holds_up *= 1 - chance_to_beat(state, unseen, other, led, best)
        else:
            top = best if suit_of(best) != suit_of(led) else min(best, suit_of(led) * RANKS + 1)
            rescue = chance_to_beat(state, unseen, other, led, top)
    return holds_up, rescue


@compiled
def chances_to_declare(state: State) -> int:
    """The tricks after which a meld may still be declared, this one included."""
    return (stock_size(state) + 1) // 2


@compiled
def melds_waiting(state: State, left: int) -> tuple[int, int]:
    """The points of the best meld that the seat to move could declare from the bag `left`, and how many it could."""
    melds, best, waiting = declarable(state, state.to_move), 0, 0
    while melds:
        meld = lowest(melds)
        if holds(left, NEEDS[state.trump, meld]):
            best, waiting = max(best, state.meld_values[state.trump, meld]), waiting + 1
        melds &= melds - 1
    return best, waiting
