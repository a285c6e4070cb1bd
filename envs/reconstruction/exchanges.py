"""Cards that are given or buried move one at a time, but a program may report them together."""

from collections.abc import Sequence

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.reconstruction.reports import BadEvent, Report


def one_by_one(variant: Variant, seat: int, run: Sequence[Report], due: int, *, is_last: bool) -> list[Report]:
    """The `run` has one seat's face-down moves, and `due` is how many cards it must part with. `seat` watches."""
    first, last = run[0].first, run[-1]
    if first["seat"] == seat:
        return [part for report in run for part in _split(report, _named(variant, report))]
    cards = [card for report in run for card in _named(variant, report)]
    if len(cards) == due and (first["seat"] - seat) % variant.sides == 0:  # The partner's, which the seat receives.
        told = [event for event in last.events if event["kind"] == "receive"]
        if told and sorted(told[0]["cards"]) != sorted(cards):
            raise BadEvent(told[0]["place"], f"the cards received must be those that were given, {' '.join(cards)}")
        arrival = [first | {"seat": seat, "kind": "receive", "cards": cards, "move": None}] * (not told)
        return _split(Report([*last.events, *arrival]), [None] * due)
    stands_for_all = len(run) == 1 and not cards and (len(last.events) > 1 or not is_last)
    return _split(last, [None] * due) if stands_for_all else list(run)


def _named(variant: Variant, report: Report) -> list[str]:
    event = report.first
    try:
        in_move = variant.pack.write(map(variant.pack.read, (event["move"] or "").split()[1:]))
    except BadInput as fault:
        raise BadEvent(report.number, fault) from None
    if in_move and event["cards"] and sorted(in_move) != sorted(event["cards"]):
        raise BadEvent(report.number, f"its move has {' '.join(in_move)}, and its cards are {' '.join(event['cards'])}")
    return in_move or event["cards"]


def _split(report: Report, cards: Sequence[str | None]) -> list[Report]:
    """A move for each card. What followed the report follows the last of them."""
    if len(cards) < 2 and None not in cards:
        return [report]
    moves: list[Event] = [report.first | {"cards": [card] if card else [], "move": None} for card in cards]
    return [*(Report([move]) for move in moves[:-1]), Report([moves[-1], *report.events[1:]])]
