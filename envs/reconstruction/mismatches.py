"""Why a report cannot be true, from the events that the rules gave in the world that came nearest to it."""

from collections import Counter
from collections.abc import Sequence

from meldzoo.envs.core.events import Event
from meldzoo.envs.reconstruction.loops import OPTIONAL_KINDS
from meldzoo.envs.reconstruction.reports import BadEvent, Report, named


def first_mismatch(report: Report, logged: Sequence[Event], seat: int) -> BadEvent | None:
    """`logged` is what the seat would have watched."""
    left = {(event["seat"], event["kind"]): event for event in logged}
    numbers = next(({"penalties": event["penalties"]} for event in logged if "penalties" in event), {})
    numbers |= next(({"scores": event["scores"]} for event in logged if "scores" in event), {})
    for event in report.events:
        number = event["place"]
        if (true := left.pop((event["seat"], event["kind"]), None)) is None:
            instead = next((each for each in left.values() if each["kind"] == event["kind"]), None)
            return BadEvent(
                number, f"{named(event)} cannot come here" + (f": it is {named(instead)}" if instead else "")
            )
        if problem := _wrong_cards(event, true, seat):
            return BadEvent(number, problem)
        for name in ("scores", "penalties"):
            if name in event and event[name] != numbers.get(name):
                nearest = f"the nearest are {numbers[name]}" if name in numbers else "the deal does not end here"
                return BadEvent(number, f"no hands give the {name} {event[name]}: {nearest}")
    for event in left.values():
        is_needed = event["kind"] not in OPTIONAL_KINDS or (event["kind"] in ("hand", "show") and event["cards"])
        if is_needed:
            cards = ', with its "cards"' * bool(event["cards"])
            return BadEvent(report.next_number, f"{named(event)} must come here{cards}, and is missing")
    return None


def _wrong_cards(event: Event, true: Event, seat: int) -> str | None:
    given, seen = Counter[str](event["cards"]), Counter[str](true["cards"])
    if given == seen or (not given and may_omit_cards(event)):
        return None
    if event["kind"] == "show":
        if hidden := " ".join((seen - given).elements()):
            return f"a seat shows every meld that it holds, so seat {event['seat']} must also show {hidden}"
        return f"seat {event['seat']} cannot hold all of {' '.join(event['cards'])}, for the pack has too few copies"
    if not seen:
        return f"seat {seat} sees no cards in {named(event)}"
    if given.total() != seen.total():
        count = f"{seen.total()} card{'s' * (seen.total() > 1)}"
        return f'seat {seat} sees {count} in {named(event)}, not {given.total()}: send what it saw as "cards"'
    wrong, right = (" ".join(cards.elements()) for cards in (given - seen, seen - given))
    if event["kind"] in ("hand", "draw", "turn_up", "widow", "receive"):
        return f"{named(event)} cannot have {wrong}: every copy of it in the pack is known to lie elsewhere"
    return f"{named(event)} has {right} here, and not {wrong}"


def may_omit_cards(event: Event) -> bool:
    """A move's text names its cards, but for the one that is drawn. Those of a trick or a dix are known already."""
    return (event["move"] is not None and event["kind"] != "draw") or event["kind"] in ("trick", "dix")
