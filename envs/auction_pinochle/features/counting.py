"""Counting cards: what another seat is likely to hold, from what the seat to move has seen."""

from meldzoo.envs.auction_pinochle.rules.bags import count, either, minus, only, plus, store, total
from meldzoo.envs.auction_pinochle.rules.knowledge import face_down, known, unseen
from meldzoo.envs.auction_pinochle.rules.state import has_widow
from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NOBODY, State
from meldzoo.envs.tricks.chances import chances_from


@compiled
def place_cards(state: State, view: State) -> None:
    """Write what the seat to move makes of the other hands into `view.hand`, and the rest into `view.unplayed`.

    A card that all the others lack is with the one that does not. The widow is taken to be with the declarer still.
    """
    seat, hidden = state.to_move, unseen(state, state.to_move)
    for other in range(state.seats):
        if other == seat:
            continue
        cards, others_lack = known(state, seat, other), -int(face_down(state)[1] in (seat, NOBODY))
        for third in range(state.seats):
            others_lack &= -1 if third in (seat, other) else state.lacks[third]
        found = only(hidden, others_lack & ~state.lacks[other])
        if has_widow(state) and other == state.declarer:
            found = either(found, minus(minus(state.received, state.played[other]), cards))
        store(view.hand[other], only(plus(cards, found), ~state.lacks[other]))
        hidden = minus(hidden, found)
    store(view.unplayed, hidden)


@compiled
def pool_and_places(state: State, view: State, other: int) -> tuple[int, int]:
    """How many unplaced cards `other` may have, and how many it does have."""
    pool = count(view.unplayed, ~state.lacks[other])
    return pool, min(pool, max(0, total(state.hand[other]) - total(view.hand[other])))


@compiled
def chance_to_hold(state: State, view: State, other: int, cards: int) -> float:
    """That `other` holds any of a set of cards."""
    if view.hand[other, 0] & cards:
        return 1.0
    (pool, places), none = pool_and_places(state, view, other), 1.0
    for left in range(pool, pool - count(view.unplayed, cards & ~state.lacks[other]), -1):
        none *= max(0, left - places) / left
    return 1 - none


@compiled
def expected_copies(state: State, view: State, other: int, cards: int) -> float:
    pool, places = pool_and_places(state, view, other)
    return count(view.hand[other], cards) + count(view.unplayed, cards & ~state.lacks[other]) * places / max(1, pool)


chance_to_ruff, chances_in_trick = chances_from(chance_to_hold)
