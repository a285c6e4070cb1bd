"""Results on standard output. Users' text stays text."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

UNBOUNDED = 10_000


def say(sentence: str) -> None:
    _console().print(sentence)


def print_table(names: Sequence[str], figures: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Columns of names, and then columns of figures."""
    table = Table(
        *(Column(title, overflow="fold") for title in names),
        *(Column(title, justify="right", no_wrap=True) for title in figures),
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
    )
    for row in rows:
        table.add_row(*map(Text, row))
    _console().print(table)


def _console() -> Console:
    """Only a terminal has an edge at which names must be folded."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = UNBOUNDED
    return console
