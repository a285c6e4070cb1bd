"""Events as sentences."""

from collections.abc import Iterator, Sequence

from meldzoo.envs.core.events import Event
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import State
from meldzoo.envs.core.variant import Variant

# For the events that a move's narration leaves out, where the seat saw their cards.
SHOWN = {"hand": "is dealt", "turn_up": "turns up", "draw": "draws", "receive": "receives", "show": "shows"}
AT_THE_DEAL = {"dix": "gives the dealer", "take": "takes"}


def current_deal(events: Sequence[Event]) -> list[Event]:
    return list(events[max((index for index, event in enumerate(events) if event["kind"] == "deal"), default=0) :])


def phrases(variant: Variant, state: State, events: Sequence[Event]) -> Iterator[tuple[int, str]]:
    """Each has a seat and what it did, like "leads AS". The `state` is one of their deal's, and values the melds."""
    tabletop = variant.presentation.tabletop
    for first, *following in _by_move(variant, events):
        is_deal = first["kind"] == "deal"
        if is_deal:
            yield first["seat"], "deals"
        elif first["kind"] == "draw" and first["cards"]:
            following.insert(0, first)
        elif narration := variant.presentation.narrate([first, *following]):
            points = tabletop.points_declared(state, first)
            yield first["seat"], narration + f", for {points} points: {' '.join(first['cards'])}" * (points is not None)
        for event in following:
            if event["cards"] and (verb := (SHOWN | AT_THE_DEAL if is_deal else SHOWN).get(event["kind"])):
                melds = tabletop.melds_shown(state, event["seat"]) if event["kind"] == "show" else []
                named = ", ".join(f"{name} {scaled(points)}" for name, points in melds)
                yield event["seat"], f"{verb} {' '.join(event['cards'])}" + f": {named}" * bool(named)


def _by_move(variant: Variant, events: Sequence[Event]) -> list[list[Event]]:
    reconstruction, groups = variant.definition.reconstruction, list[list[Event]]()
    for event in events:
        if (
            not groups
            or "move" in event
            or event["kind"] in ("deal", *(reconstruction.move_kinds if reconstruction else ()))
        ):
            groups.append([])
        groups[-1].append(event)
    return groups
