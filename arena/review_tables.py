"""Reviews as tables in a terminal."""

from collections.abc import Sequence

from meldzoo.arena.reviewing import Decision, KindLoss
from meldzoo.arena.statistics import Interval
from meldzoo.common.tables import print_table, say

MOST_WORST = 3


def print_decisions(decisions: Sequence[Decision]) -> None:
    rows = [
        [str(each.number), each.move, *([each.best, f"{each.loss:.1f}", _span(each.interval)] if each.loss else [])]
        for each in decisions
    ]
    print_table(["Move", "Played", "Better"], ["Points lost", "95% interval"], rows)
    worst = sorted((each for each in decisions if each.interval[0] > 0), key=lambda each: -each.loss)[:MOST_WORST]
    named = "; ".join(f"move {each.number}, {each.move} ({each.loss:.0f} points)" for each in worst)
    say(f"The worst: {named}." if worst else "No move is a mistake beyond the noise.")


def print_kinds(kinds: Sequence[KindLoss]) -> None:
    rows = [[each.kind, f"{each.decisions:.1f}", f"{each.loss:.1f}", _span(each.interval)] for each in kinds]
    print_table(["Kind of move"], ["Decisions a game", "Points lost a game", "95% interval"], rows)


def _span(interval: Interval | None) -> str:
    if interval is None:
        return ""
    return "" if interval[0] == interval[1] else "{:.1f} to {:.1f}".format(*interval)
