"""What a seat knows of the cards that it does not hold. Given cards are known to two seats, and buried ones to one."""

from meldzoo.envs.auction_pinochle.rules.bags import EMPTY, Bag, either, minus, stored_in
from meldzoo.envs.auction_pinochle.rules.state import (
    BIDDING,
    GIVING,
    PLAYING,
    PUTTING_AWAY,
    declarers,
    has_widow,
    partner_of,
)
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State, side_of


@compiled
def is_declaring(state: State, seat: int) -> bool:
    return state.phase != BIDDING and side_of(state, seat) == declarers(state)


@compiled
def received_as_seen(state: State, seat: int) -> Bag:
    is_on_its_way = state.phase == GIVING and seat == state.declarer
    sees = has_widow(state) or (is_declaring(state, seat) and not is_on_its_way)
    return stored_in(state.received) if sees else EMPTY


@compiled
def put_away_as_seen(state: State, seat: int) -> Bag:
    sees = is_declaring(state, seat) and (seat == state.declarer or state.phase == PLAYING)
    return stored_in(state.put_away) if sees else EMPTY


@compiled
def face_down(state: State) -> tuple[Bag, int]:
    """The cards that are in no hand, being buried or on their way to a partner, and the one seat that knows them."""
    if state.phase == GIVING:
        return stored_in(state.received), partner_of(state, state.declarer)
    if state.phase == PUTTING_AWAY or (state.phase == PLAYING and has_widow(state)):
        return stored_in(state.put_away), state.declarer
    return EMPTY, NOBODY


@compiled
def known(state: State, seat: int, other: int) -> Bag:
    """The cards that the seat knows to be in another's hand. For its own, those that everybody knows."""
    if state.phase != PLAYING:
        return EMPTY
    cards = stored_in(state.shown[other])
    if other != seat and is_declaring(state, seat) and is_declaring(state, other):
        given = minus(state.received, state.put_away) if other == state.declarer else stored_in(state.put_away)
        cards = either(cards, given)
    return minus(cards, state.played[other])


@compiled
def outside(state: State, seat: int) -> Bag:
    """The cards that have not been played, and that the seat neither holds nor has put face down."""
    cards, (lying, knower) = minus(state.unplayed, state.hand[seat]), face_down(state)
    return minus(cards, lying) if knower == seat else cards


@compiled
def unseen(state: State, seat: int) -> Bag:
    """The cards whose place the seat does not know."""
    cards = outside(state, seat)
    for other in range(state.seats):
        if other != seat:
            cards = minus(cards, known(state, seat, other))
    return cards
