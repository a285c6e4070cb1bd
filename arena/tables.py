"""A benchmark's result as tables in a terminal."""

from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from meldzoo.arena.results import Result


def _table(names: list[str], figures: list[str]) -> Table:
    return Table(
        *(Column(title, overflow="fold") for title in names),
        *(Column(title, justify="right", no_wrap=True) for title in figures),
        box=box.SIMPLE_HEAD,
        padding=(0, 0, 0, 1),
    )


def print_result(result: Result) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    pairs = _table(
        ["Agent", "Against"], ["Points a deal", "95% interval", "Matches won" if result.rules["match"] else "Wins"]
    )
    for pair in result.pairs:
        wins = f"{pair.win_rate:.1%} ({100 * pair.win_interval[0]:.0f}-{100 * pair.win_interval[1]:.0f})"
        interval = "{:+.1f} to {:+.1f}".format(*pair.interval)
        pairs.add_row(Text(pair.a), Text(pair.b), f"{pair.points_per_deal:+.1f}", interval, wins)
    console.print(result.title, pairs, sep="\n")
    for pair in result.pairs:
        if pair.within_noise:
            console.print(pair.verdict)
    ranking = _table(["Agent"], ["Rating", "95% interval"])
    for each in result.ratings:
        ranking.add_row(Text(each.agent), f"{each.rating:+.0f}", "{:+.0f} to {:+.0f}".format(*each.interval))
    console.print(ranking)
    for name, (mean, (low, high)) in result.given_away.items():
        console.print(f"{name} gives away {mean:.1f} points a deal in the ending ({low:.1f} to {high:.1f}).")
