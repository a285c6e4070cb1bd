"""Events: the one account of what has happened in a game, and of who saw it.

Compiled code appends them to a log, with a row for each card. Only those who ask for events pay for them, since they
are worked out from the states before and after a move, and not by the move itself.
"""

from typing import Any, TypeAlias

import numpy as np

from meldzoo.envs.core.jit import compiled
from meldzoo.envs.core.state import NO_CARD

Event = dict[str, Any]
Log: TypeAlias = Any  # A record of `LOG`.

COMMON_KINDS = ("deal", "hand", "draw", "receive", "score")
DEAL, HAND, DRAW, RECEIVE, SCORE = range(len(COMMON_KINDS))

# Sets of seats have a bit for each.
EVERYONE = -1
MOST_ROWS = 256

ROW = np.dtype(
    [
        ("seat", "i8"),  # Who acts, or NOBODY.
        ("kind", "i8"),
        ("card", "i8"),  # NO_CARD in the row that begins an event.
        ("witnesses", "i8"),  # The seats that notice the event.
        ("viewers", "i8"),  # The seats that also see its cards.
    ]
)
LOG = np.dtype((np.record, [("length", "i8"), ("number", "i8"), ("rows", ROW, MOST_ROWS)]))


@compiled
def _append(log: Log, seat: int, kind: int, card: int, witnesses: int, viewers: int) -> None:
    if log.length < MOST_ROWS:  # The reader reports an overflow.
        row = log.rows[log.length]
        row.seat, row.kind, row.card, row.witnesses, row.viewers = seat, kind, card, witnesses, viewers
    log.length += 1


@compiled
def log_event(log: Log, seat: int, kind: int) -> None:
    """Begin an event that all see. Its cards follow by `log_card`."""
    _append(log, seat, kind, NO_CARD, EVERYONE, EVERYONE)


@compiled
def log_face_down(log: Log, seat: int, kind: int, viewers: int) -> None:
    """Begin an event that all notice, but whose cards only a set of seats can see."""
    _append(log, seat, kind, NO_CARD, EVERYONE, viewers)


@compiled
def log_unnoticed(log: Log, seat: int, kind: int) -> None:
    """Begin an event that only its own seat knows of."""
    _append(log, seat, kind, NO_CARD, 1 << seat, 1 << seat)


@compiled
def log_card(log: Log, card: int) -> None:
    last = log.rows[min(log.length, MOST_ROWS) - 1]
    _append(log, last.seat, last.kind, card, last.witnesses, last.viewers)


@compiled
def log_number(log: Log, number: int) -> None:
    """Note the number in the move's text, as `Presentation.move_number` gives it. It must be under 32,768."""
    log.number = number
