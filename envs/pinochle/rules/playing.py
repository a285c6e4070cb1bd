"""Playing a card, and scoring the trick that it completes, in both forms."""

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import State
from meldzoo.envs.pinochle.rules.cards import LAST_TRICK, POINTS, minus, plus
from meldzoo.envs.pinochle.rules.state import TRICK_POINTS, score
from meldzoo.envs.tricks.trick import add_to_trick, gather_trick


@compiled
def play_card(state: State, card: int) -> bool:
    """Returns whether that completed the trick. If so it has been scored, and its winner is to lead."""
    seat = state.to_move
    state.hand[seat] = minus(state.hand[seat], 1 << card)
    state.known[seat] = minus(state.known[seat], 1 << card)
    state.played[seat] = plus(state.played[seat], 1 << card)
    if not add_to_trick(state, card):
        return False
    points = 0 if state.hand[seat] else LAST_TRICK
    for other in range(state.seats):
        points += POINTS[state.trick[other]]
    score(state, state.taker, points, TRICK_POINTS)
    gather_trick(state)
    return True
