"""What is written down beside the table: the score, each deal's recount, and the log."""

from meldzoo.common.validation import whole_number
from meldzoo.envs import Game
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.tabletop import Item, Recount
from meldzoo.envs.text.story import phrases
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.answers import ScoreSheet, SheetRow, ShownRecount
from meldzoo.play.web.frames import by_compass, seat_name, side_names

LOG_LINES = 80


def score_sheet(timeline: Timeline, number: int) -> ScoreSheet:
    """Its rows add up to its scores."""
    game, ends = timeline.position(number), [end for end in timeline.ends if end.number <= number]
    sides, total, rows = side_names(game), timeline.position(0).opening_scores, list[SheetRow]()
    if any(total):
        rows.append({"label": "Taken up at", "points": list(total), "deal": None})
    for deal, end in enumerate(ends, 1):
        scores = tuple(end.states["scores"][0, : len(sides)].tolist())
        rows.append({"label": f"Deal {deal}", "points": _gains(scores, total), "deal": deal})
        total = scores
    if game.scores != total:
        rows.append({"label": f"Deal {len(ends) + 1} so far", "points": _gains(game.scores, total), "deal": None})
    return {
        "sides": sides,
        "scores": list(game.scores),
        "target": game.rule_options.target if game.rule_options.match else None,
        "rows": rows,
        "deals": len(ends),
        "result": f"{'Nobody' if game.winner is None else sides[game.winner]} won" if game.over else None,
    }


def _gains(after: tuple[int, ...], before: tuple[int, ...]) -> list[int]:
    return [now - then for now, then in zip(after, before, strict=True)]


def recount_of(timeline: Timeline, deal: int, seat: int) -> ShownRecount:
    end = timeline.ends[whole_number("a finished deal's number", deal, 1, len(timeline.ends)) - 1]
    game, count = timeline.end_of_deal(end), timeline.spec.presentation.tabletop.recount
    story, items = count(end.states[0], timeline.events_in(end.entries, seat), seat) if count else _by_item(game)
    return {
        "story": [by_compass(game, line) for line in story],
        "sides": [
            {"name": name, "items": [(by_compass(game, label), points) for own, label, points in items if own == side]}
            for side, name in enumerate(side_names(game))
        ],
    }


def _by_item(game: Game) -> Recount:
    by_side = enumerate(game.table(0)["last_score"])
    return Recount(
        [], [Item(side, name.capitalize(), points) for side, items in by_side for name, points in items.items()]
    )


def log_of(timeline: Timeline, seat: int) -> list[str]:
    """Its latest lines, oldest first."""
    lines: list[str] = []
    for number in reversed(range(len(timeline.moves) + 1)):
        if len(lines) >= LOG_LINES:
            break
        lines[:0] = told(timeline, number, seat)
    return lines[-LOG_LINES:]


def told(timeline: Timeline, number: int, seat: int) -> list[str]:
    """What the seat has watched since the position before."""
    events, game = timeline.events(number, seat), timeline.position(number)
    dealt = next((at for at, event in enumerate(events) if event["kind"] == "deal"), len(events))
    lines = []
    if dealt:
        end = next((end for end in timeline.ends if end.number == number), None)
        ended = timeline.end_of_deal(end) if end else game
        lines += _lines(ended, events[:dealt])
        if end:
            gains = zip(side_names(game), _gains(ended.scores, ended.opening_scores), strict=True)
            lines.append(f"The deal is over: {', '.join(f'{side} {points:+}' for side, points in gains)}")
    if events[dealt:]:
        lines += _lines(game, [event for event in events[dealt:] if event["kind"] != "hand"])
        gains = zip(side_names(game), _gains(game.scores, game.opening_scores), strict=True)
        lines += [f"{side} scores {points} for the turned card" for side, points in gains if points]
    return lines


def _lines(game: Game, events: list[Event]) -> list[str]:
    told = phrases(game.spec, game.state_array[0], events)
    return [by_compass(game, f"{seat_name(game, seat)} {phrase}") for seat, phrase in told]
