"""Events as another program reports them, grouped by the move or the deal that they follow.

All that can be checked without knowing a hidden card is checked here, before any search.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, is_whole, unknown, whole_number
from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.contracts import Reconstruction
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.variant import LOWEST_SCORE, Variant

FOR_EACH_SEAT = ("hand", "draw", "show")  # Any other consequence comes once at most.
FACE_UP = ("turn_up", "widow", "take")


class BadEvent(BadInput):
    def __init__(self, number: int, problem: object) -> None:
        super().__init__(f"event {number}: {problem}")

    def __reduce__(self) -> tuple[Any, ...]:
        return BadInput, self.args


class Report(NamedTuple):
    """A move or a deal, and the events that follow from it. Each has its `place` in the request, counted from 1."""

    events: list[Event]

    @property
    def first(self) -> Event:
        return self.events[0]

    @property
    def number(self) -> int:
        return int(self.first["place"])

    @property
    def next_number(self) -> int:
        return int(max(event["place"] for event in self.events)) + 1


def reports(variant: Variant, pack: Pack, game: Reconstruction, seat: int, events: Sequence[Any]) -> list[Report]:
    found, played = list[Report](), 0
    for place, given in enumerate(events, 1):
        try:
            event = _checked(variant, given) | {"place": place}
            if not found and event["kind"] != "deal":
                raise BadInput(f"the events begin with a deal, and not with a {event['kind']}")
            if event["kind"] == "play" and "lead" in game.consequences and played % variant.seats == 0:
                event["kind"] = "lead"
            played = 0 if event["kind"] == "deal" else played + (event["kind"] in ("lead", "play"))
            if event["kind"] in game.consequences:
                found.append(Report([]))
            else:
                _check_consequence(game, found[-1], event, is_mid_trick=played % variant.seats > 0)
            found[-1].events.append(event)
            _check_cards(pack, game, seat, found[-1])
        except BadInput as fault:
            raise BadEvent(place, fault) from None
    return found


def named(event: Event) -> str:
    return f"a {event['kind']}" + ("" if event["seat"] is None else f" by seat {event['seat']}")


def _check_consequence(game: Reconstruction, report: Report, event: Event, *, is_mid_trick: bool) -> None:
    """And drop its `move`, which only a move has."""
    event["move"], kind = None, event["kind"]
    if kind not in game.consequences[report.first["kind"]]:
        raise BadInput(f"{named(event)} cannot come here, after a {report.first['kind']}")
    if is_mid_trick and kind in ("trick", "draw", "score"):
        raise BadInput(f"{named(event)} cannot come here, before each seat has played to the trick")
    for earlier in report.events:
        if earlier["kind"] == kind and (earlier["seat"] == event["seat"] or kind not in FOR_EACH_SEAT):
            raise BadInput(f"{named(event)} cannot come here, since event {earlier['place']} is that {kind}")


def _check_cards(pack: Pack, game: Reconstruction, seat: int, report: Report) -> None:
    """Those of the report's last event."""
    event = report.events[-1]
    kind, is_own = event["kind"], event["seat"] == seat
    if event["cards"]:
        if kind in ("deal", "score") or (kind == "hand" and not is_own):
            raise BadInput(f"seat {seat} sees no cards in {named(event)}")
        pack.read_all([card for each in report.events if each["kind"] == kind for card in each["cards"]])
    elif (kind in FACE_UP and kind not in game.consequences) or (is_own and kind in ("hand", "draw", "receive")):
        raise BadInput(f'seat {seat} sees the cards in {named(event)}: send them, like "cards": ["AS"]')


def _checked(variant: Variant, given: Any) -> Event:
    """A copy with every field, and with its cards spelt as the pack spells them. Other fields are ignored."""
    if not isinstance(given, Mapping) or "kind" not in given:
        raise BadInput(f"an event is a mapping with a seat and a kind, not {brief(given)}")
    kind, seat, cards, move = given["kind"], given.get("seat"), given.get("cards"), given.get("move")
    if not isinstance(kind, str) or kind not in variant.event_kinds:
        raise BadInput(unknown("kind", kind, variant.event_kinds))
    if move is not None and not isinstance(move, str):
        raise BadInput(f"its move is text, not {brief(move)}")
    if cards is not None and (not isinstance(cards, list | tuple) or len(cards) > len(variant.pack.cards)):
        raise BadInput(f"its cards are a list, like ['AS', 'TH'], and no more than the pack has, not {brief(cards)}")
    event = {
        "seat": None if kind == "score" else whole_number("its seat", seat, 0, variant.seats - 1),
        "kind": kind,
        "cards": variant.pack.write(map(variant.pack.read, cards or ())),
        "move": move or None,
    }
    if (card_field := variant.presentation.card_field) and given.get(card_field) is not None:
        event["number"] = 1 + variant.pack.read(given[card_field])
    for name in ("scores", "penalties"):
        if (points := given.get(name)) is not None:
            is_list = isinstance(points, list | tuple) and len(points) == variant.sides
            if not is_list or not all(is_whole(each) and abs(each) <= -2 * LOWEST_SCORE for each in points):
                raise BadInput(f"its {name} are {variant.sides} whole numbers, one for each side, not {brief(points)}")
            event[name] = list(points)
    return event
