"""A game's moves in words: the log, and what the bids have told."""

from meldzoo.envs import Game
from meldzoo.envs.core.events import Event
from meldzoo.envs.text.story import phrases
from meldzoo.play.conventions import what_it_tells, with_message
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.frames import by_compass, seat_name, side_names
from meldzoo.play.web.sheets import gains

LOG_LINES = 80


def log_of(timeline: Timeline, seat: int) -> list[str]:
    """Its latest lines, oldest first. They reach back at least to the start of the latest deal that has had a move."""
    lines, moves = list[str](), len(timeline.moves)
    for number in reversed(range(moves + 1)):
        lines[:0] = told(timeline, number, seat)
        if len(lines) >= LOG_LINES and number <= _start_of_deal(timeline, moves - 1):
            break
    return lines


def told(timeline: Timeline, number: int, seat: int) -> list[str]:
    """What the seat has watched since the position before."""
    events, game = timeline.events(number, seat), timeline.position(number)
    dealt = next((at for at, event in enumerate(events) if event["kind"] == "deal"), len(events))
    lines = []
    if dealt:
        end = next((end for end in timeline.ends if end.number == number), None)
        ended = timeline.end_of_deal(end) if end else game
        lines += _lines(ended, events[:dealt])
        lines[:1] = [with_message(line, _message(timeline, number)) for line in lines[:1]]
        if end:
            won = zip(side_names(game), gains(ended.scores, ended.opening_scores), strict=True)
            lines.append(f"The deal is over: {', '.join(f'{side} {points:+}' for side, points in won)}")
    if events[dealt:]:
        lines += _lines(game, [event for event in events[dealt:] if event["kind"] != "hand"])
        won = zip(side_names(game), gains(game.scores, game.opening_scores), strict=True)
        lines += [f"{side} scores {points} for the turned card" for side, points in won if points]
    return lines


def messages(timeline: Timeline, number: int) -> list[str]:
    """While the auction is on, what each seat's bids have told by its convention."""
    game, by_seat = timeline.position(number), dict[int, dict[str, None]]()
    if not any(timeline.biddings) or game.over or "pass" not in game.legal_moves():
        return []
    for each in range(_start_of_deal(timeline, number) + 1, number + 1):
        if message := _message(timeline, each):
            by_seat.setdefault(timeline.position(each - 1).to_move or 0, {})[message] = None
    return [f"{seat_name(game, seat)}: {'; '.join(said)}" for seat, said in by_seat.items()]


def _start_of_deal(timeline: Timeline, number: int) -> int:
    return max((end.number for end in timeline.ends if end.number <= number), default=0)


def _message(timeline: Timeline, number: int) -> str | None:
    """That of the move which led to a position."""
    if not (number and any(timeline.biddings) and (move := timeline.moves[number - 1]).startswith("bid ")):
        return None
    before = timeline.position(number - 1)
    return what_it_tells(before, move, timeline.biddings[before.to_move or 0])


def _lines(game: Game, events: list[Event]) -> list[str]:
    told = phrases(game.spec, game.state_array[0], events)
    return [by_compass(game, f"{seat_name(game, seat)} {phrase}") for seat, phrase in told]
