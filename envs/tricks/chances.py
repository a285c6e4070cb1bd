"""The chances in a trick, for any game that can say what another seat is likely to hold."""

from collections.abc import Callable
from typing import Any

from meldzoo.envs.core.bits import has
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, left_of, side_of
from meldzoo.envs.tricks.cards import RANKS, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating


def chances_from(
    chance_to_hold: Callable[[State, Any, int, int], float],
) -> tuple[Callable[[State, Any, int, int, int], float], Callable[[State, Any, int], tuple[float, float]]]:
    """Make `chance_to_ruff` and `chances_in_trick` from the chance that a seat holds any of a set of cards.

    Each passes on `knows`: what the seat to move knows, in the game's own form.
    """

    @compiled
    def chance_to_ruff(state: State, knows: Any, other: int, suit: int, trumps: int) -> float:
        """That `other` is out of a plain suit and holds one of a set of trumps."""
        if suit == state.trump:
            return 0.0
        return (1 - chance_to_hold(state, knows, other, suit_cards(suit))) * chance_to_hold(state, knows, other, trumps)

    @compiled
    def chance_to_beat(state: State, knows: Any, other: int, led: int, best: int) -> float:
        """That `other` can take the trick from `best` under the duty to follow."""
        winners = beating(best, state.trump)
        in_suit = chance_to_hold(state, knows, other, winners & suit_cards(suit_of(led)))
        return min(1.0, in_suit + chance_to_ruff(state, knows, other, suit_of(led), winners & suit_cards(state.trump)))

    @compiled
    def chances_in_trick(state: State, knows: Any, card: int) -> tuple[float, float]:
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
                holds_up *= 1 - chance_to_beat(state, knows, other, led, best)
            else:
                top = best if suit_of(best) != suit_of(led) else min(best, suit_of(led) * RANKS + 1)
                rescue = chance_to_beat(state, knows, other, led, top)
        return holds_up, rescue

    return chance_to_ruff, chances_in_trick
