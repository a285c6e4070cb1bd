"""A recorded game as a sequence of scenes, as one seat watched it."""

from typing import NamedTuple

from meldzoo.common.validation import whole_number
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.records import Record, positions


class Scene(NamedTuple):
    table: Table
    hands: list[list[str]] | None
    caption: str
    ends_deal: bool


def scenes(record: Record, seat: int, *, all_open: bool = False, deal: int | None = None) -> list[Scene]:
    """The table before the first move, and after each move that the seat notices, or with `all_open` after each."""
    found: list[Scene] = []
    before: Table = {}
    watched: dict[int, int] = {}  # How many events each seat has watched.
    for game in positions(record):
        table, seats = game.table(seat), range(game.spec.seats)
        news = [game.events(each, watched.get(each, 0)) for each in seats]
        watched = {each: watched.get(each, 0) + len(news[each]) for each in seats}
        events, caption = news[before["to_move"] if all_open and before else seat], ""
        if not before:
            caption = "The cards are dealt"
        elif events and (told := game.spec.presentation.narrate(events) or _as_said(events[0].get("move"))):
            caption = f"Seat {before['to_move']} {told}"
        if caption and deal in (None, table["deal"], before.get("deal")):
            hands = [game.hand(each) for each in seats] if all_open else None
            found.append(Scene(table, hands, caption, any(event["kind"] == "score" for event in events)))
        before = table
    whole_number("deal", 1 if deal is None else deal, 1, before["deal"])
    return found


def _as_said(move: str | None) -> str | None:
    return move and f"says {move}"
