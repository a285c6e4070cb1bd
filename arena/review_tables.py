"""Reviews as tables in a terminal."""

from collections.abc import Sequence

from meldzoo.arena.reviewing import Decision, KindLoss
from meldzoo.arena.statistics import Interval
from meldzoo.common.tables import print_table, say
from meldzoo.envs.core.scale import decimals, scaled, scaled_move

MOST_WORST = 3


def print_decisions(decisions: Sequence[Decision]) -> None:
    rows = [[str(each.number), scaled_move(each.move), *_better(each)] for each in decisions]
    print_table(["Move", "Played", "Better"], ["Points lost", "95% interval"], rows)
    worst = sorted((each for each in decisions if each.interval[0] > 0), key=lambda each: -each.loss)[:MOST_WORST]
    named = "; ".join(f"move {each.number}, {scaled_move(each.move)} ({_points(each.loss)} points)" for each in worst)
    say(f"The worst: {named}." if worst else "No move is a mistake beyond the noise.")


def print_kinds(kinds: Sequence[KindLoss]) -> None:
    rows = [[each.kind, f"{each.decisions:.1f}", _points(each.loss), _span(each.interval)] for each in kinds]
    print_table(["Kind of move"], ["Decisions a game", "Points lost a game", "95% interval"], rows)


def _better(decision: Decision) -> list[str]:
    return [scaled_move(decision.best), _points(decision.loss), _span(decision.interval)] if decision.loss else []


def _points(points: float) -> str:
    return f"{scaled(points):.{decimals()}f}"


def _span(interval: Interval | None) -> str:
    return " to ".join(map(_points, interval)) if interval and interval[0] != interval[1] else ""
