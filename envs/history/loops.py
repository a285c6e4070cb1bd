"""The compiled loops that append the events of a batch's games to what each seat has watched."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from meldzoo.envs.core.contracts import Rules
from meldzoo.envs.core.events import DEAL, MOST_ROWS, SCORE, Log, log_event
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NO_CARD, NOBODY, Ints, States

MOST_KEPT = 4096  # Rows for each seat. After that the oldest make way.
# BEGINS marks an event's first row. For a move that the watcher saw, that row also has the ACTION and its NUMBER.
COLUMNS = SEAT, KIND, CARD, BEGINS, ACTION, NUMBER = range(6)
NO_ACTION = -1


class HistoryLoops(NamedTuple):
    append_deals: Callable[[States, Ints, Any, Ints, Ints], None]
    append_moves: Callable[[States, Ints, States, Any, Ints, Ints], None]


@compiled
def append(log: Log, action: int, watched: Ints, counts: Ints) -> None:
    """Give each watcher a row for each card that it sees, or one row for an event in which it sees none.

    A row for which there is no room is counted all the same, so that the caller can make room and try again.
    """
    for watcher in range(len(counts)):
        begins, seen_action = False, NO_ACTION
        for index in range(min(log.length, MOST_ROWS)):
            row = log.rows[index]
            sees = row.viewers >> watcher & 1 == 1
            if row.witnesses >> watcher & 1 == 0 or (row.card != NO_CARD and not sees):
                continue
            if row.card == NO_CARD:
                begins, seen_action = True, action if sees and index == 0 else NO_ACTION
                if sees and index + 1 < min(log.length, MOST_ROWS) and log.rows[index + 1].card != NO_CARD:
                    continue
            place = counts[watcher] % MOST_KEPT
            if place < watched.shape[1]:
                out = watched[watcher, place]
                out[SEAT], out[KIND], out[CARD], out[BEGINS] = row.seat, row.kind, row.card, begins
                out[ACTION], out[NUMBER] = seen_action, log.number * (seen_action != NO_ACTION)
            counts[watcher] += 1
            begins, seen_action = False, NO_ACTION


@cache
def history_loops(rules: Rules, title: str) -> HistoryLoops:
    compile_entry = entry(f"{title} history")

    @compile_entry
    def append_deals(states: States, rows: Ints, logs: Any, watched: Ints, counts: Ints) -> None:
        log = logs[0]
        for row in rows:
            log.length = 0
            log_event(log, states[row].dealer, DEAL)
            rules.log_deal(states[row], log)
            append(log, NO_ACTION, watched[row], counts[row])

    @compile_entry
    def append_moves(before: States, actions: Ints, after: States, logs: Any, watched: Ints, counts: Ints) -> None:
        log = logs[0]
        for row, action in enumerate(actions):
            log.length = log.number = 0
            rules.log_move(before[row], action, after[row], log)
            if after[row].to_move == NOBODY:
                log_event(log, NOBODY, SCORE)
            append(log, action, watched[row], counts[row])

    return HistoryLoops(append_deals, append_moves)
