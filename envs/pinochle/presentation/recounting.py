"""Melds by name, and a deal's score line by line."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from meldzoo.envs.core.cards import SUIT_NAMES
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.state import NOBODY, State
from meldzoo.envs.core.tabletop import Item, Recount
from meldzoo.envs.pinochle.rules.cards import LAST_TRICK, POINTS, count, plus
from meldzoo.envs.pinochle.rules.melds import MARRIAGES, MELDS, NAMES, count_melds
from meldzoo.envs.tricks.cards import nine_of
from meldzoo.envs.tricks.presentation import last_trick_told, meld_name, trick_items


def melds_shown(state: State, seat: int) -> list[tuple[str, int]]:
    """With three or four hands. Pooled melds go to the partner who is first from the dealer's left."""
    trump, dealer, shown = int(state.trump), int(state.dealer), int(state.shown[seat])
    dixes = count(shown, nine_of(trump)) + (state.dix_giver != NOBODY) * (
        int(seat == state.dix_giver) - (seat == dealer)
    )
    if state.partners_pool:
        shown = plus(shown, int(state.shown[(seat + 2) % 4])) if (seat - dealer) % 4 in (1, 2) else 0
    melds = [_named(state, meld, times) for meld, times in enumerate(_times_held(shown, trump)) if times]
    return melds + [(meld_name("dix", dixes), int(dixes * state.dix_value))] * bool(dixes)


@lru_cache
def _times_held(hand: int, trump: int) -> list[int]:
    """By meld, as the rules count it when it is worth 1 and every other meld nothing."""
    return [int(count_melds(hand, trump, np.tile(values, (4, 1)))[0]) for values in np.eye(MELDS, dtype=np.int64)]


def _named(state: State, meld: int, times: int = 1) -> tuple[str, int]:
    key = NAMES[meld] if meld >= MARRIAGES else f"marriage in {'trumps' if meld == state.trump else SUIT_NAMES[meld]}"
    return meld_name(key, times), int(times * state.meld_values[state.trump, meld])


def _melded(state: State, move: Event) -> tuple[str, int]:
    return _named(state, NAMES.index(move["move"].removeprefix("meld ")))


def points_declared(state: State, move: Event) -> int | None:
    return _melded(state, move)[1] if move["kind"] == "meld" else None


def recount(state: State, events: Sequence[Event], seat: int) -> Recount:
    sides, is_played_out = int(state.sides), not state.hand.any()
    items = _declared(state, events) if state.seats == 2 else _counted(state)
    story = [*last_trick_told(events), "All the cards have been played."]
    if state.match and state.winner != NOBODY:
        reached = f"Seat {state.winner}'s side" if sides < state.seats else f"Seat {state.winner}"
        story = [
            *story[:-1] * is_played_out,
            f"{reached} was the first to reach {state.target}, and so wins the match.",
        ]
    return Recount(story, items + trick_items(events, sides, POINTS.tolist(), LAST_TRICK * is_played_out))


def _declared(state: State, events: Sequence[Event]) -> list[Item]:
    items = [Item(int(state.dealer), "The turned card, a dix", int(state.dix_value))] * bool(
        state.turned == nine_of(state.trump)
    )
    for event in events:
        if event["kind"] == "dix":
            items.append(Item(event["seat"], "Dix", int(state.dix_value)))
        elif event["kind"] == "meld":
            name, points = _melded(state, event)
            items.append(Item(event["seat"], name.capitalize(), points))
    return items


def _counted(state: State) -> list[Item]:
    sides, items = int(state.sides), []
    for seat in range(state.seats):
        owner = f" (seat {seat})" * bool(sides < state.seats and not state.partners_pool)
        items += [Item(seat % sides, name.capitalize() + owner, points) for name, points in melds_shown(state, seat)]
    lost = enumerate(state.pending[:sides].tolist())
    return items + [
        Item(side, "It won no trick, so its melds do not count", -points) for side, points in lost if points
    ]
