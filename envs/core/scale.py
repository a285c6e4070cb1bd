"""The scale on which points are written for a person. Records, moves and all that an agent reads keep the full one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_unit = ContextVar("unit", default=1)


@contextmanager
def in_units_of(unit: int) -> Iterator[None]:
    """Meanwhile, so many points are written as 1. Ask no agent for a move within it."""
    token = _unit.set(unit)
    try:
        yield
    finally:
        _unit.reset(token)


def scaled(points: float) -> float:
    """It is an int where it can be, so that it is written without a fraction."""
    whole, rest = divmod(points, unit := _unit.get())
    return points / unit if rest else int(whole)


def decimals() -> int:
    """As many as show a tenth of a point of the full scale."""
    return len(str(_unit.get()))


def scaled_move(move: str) -> str:
    return re.sub(r"(?<=^bid )[0-9]+", lambda amount: str(scaled(int(amount[0]))), move)
