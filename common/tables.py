"""Tables for a terminal, for Markdown and for LaTeX. Users' text stays text."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

UNBOUNDED = 10_000
IN_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {
        letter: f"{{{letter}}}" for letter in "[*"
    }  # At the start of a row, the line break would take these for its own.
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "±": r"$\pm$"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)


class Grid(NamedTuple):
    """Columns of names, and then columns of figures."""

    names: Sequence[str]
    figures: Sequence[str]
    rows: Sequence[Sequence[str]]

    def as_markdown(self) -> str:
        head, *rows = self._escaped(_in_markdown)
        rule = ["---"] * len(self.names) + ["---:"] * len(self.figures)
        return "".join(f"| {' | '.join(row)} |\n" for row in [head, rule, *rows])

    def as_latex(self) -> str:
        """It needs no package."""
        head, *rows = (" & ".join(row) + r" \\" for row in self._escaped(_in_latex))
        columns = "l" * len(self.names) + "r" * len(self.figures)
        return "\n".join(
            [rf"\begin{{tabular}}{{{columns}}}", r"\hline", head, r"\hline", *rows, r"\hline", "\\end{tabular}\n"]
        )

    def _escaped(self, escape: Callable[[str], str]) -> list[list[str]]:
        return [[escape(cell) for cell in row] for row in [[*self.names, *self.figures], *self.rows]]


def as_markdown(grids: Iterable[Grid], notes: Iterable[str]) -> str:
    """The tables that have rows, and under them a paragraph for each note."""
    tables = [grid.as_markdown() for grid in grids if grid.rows]
    return "\n".join([*tables, *(f"Note: {_in_markdown(note)}\n" for note in notes)])


def as_latex(grids: Iterable[Grid], notes: Iterable[str]) -> str:
    """As `as_markdown`, with a `tabular` for each table."""
    tables = [grid.as_latex() for grid in grids if grid.rows]
    return "\n".join([*tables, *(f"Note: {_in_latex(note)}\n" for note in notes)])


def _in_markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", " ".join(text.split()))


def _in_latex(text: str) -> str:
    return " ".join(text.split()).translate(IN_LATEX)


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
