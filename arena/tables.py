"""A benchmark's result as tables in a terminal."""

from itertools import pairwise
from statistics import median_high

from meldzoo.arena.matrices import cross_play, head_to_head
from meldzoo.arena.results import Result, answers_grid, differences_grid, pairs_grid, ratings_grid
from meldzoo.common.tables import print_table, say

MOST_VERDICTS = 3
SLOW_SECONDS = 0.01
MOST_PAIRS = 10  # Of a round robin. With more, the ranking sums them up.


def print_result(result: Result) -> None:
    say(result.title)
    is_large = len(result.pairs) > max(MOST_PAIRS, len(result.ratings))
    if not is_large:
        print_table(*pairs_grid(result.pairs))
        _print_noise(result)
    if result.differences:
        _print_differences(result)
    _print_ranking(result, with_noise=is_large)
    if is_large:
        _print_noise(result)
        say("--report and --json have every pair.")
    if partners := cross_play(result):
        caption, matrix = partners
        say(f"{caption}:")
        rows = [
            [f"{number} {row}", *(" ".join(matrix.figures(row, column)) for column in matrix.names)]
            for number, row in enumerate(matrix.names, 1)
        ]
        print_table(["Agent"], [str(number + 1) for number in range(len(rows))], rows)
    for name, (mean, (low, high)) in result.given_away.items():
        say(f"{name} gives away {mean:.1f} points a deal in the ending ({low:.1f} to {high:.1f}).")
    if result.answers:
        print_table(*answers_grid(result))
    _print_slow_agents(result)
    for note in result.notes:
        say(note)


def _print_differences(result: Result) -> None:
    """Of many, only those between neighbours in the ranking."""
    places = {each.agent: place for place, each in enumerate(result.ratings) if each.agent != result.pairs[0].b}
    neighbours = [set(each) for each in pairwise(places)]
    is_large = len(result.differences) > MOST_PAIRS
    print_table(
        *differences_grid([each for each in result.differences if not is_large or {each.a, each.b} in neighbours])
    )


def _print_slow_agents(result: Result) -> None:
    for name, seconds in result.seconds_per_move.items():
        if seconds >= SLOW_SECONDS:
            say(f"{name} took {seconds:.2g} seconds a move.")


def _print_noise(result: Result) -> None:
    unsettled = [pair for pair in result.pairs if pair.within_noise]
    if len(unsettled) <= MOST_VERDICTS:
        for pair in unsettled:
            say(pair.verdict)
        return
    needed = [pair.deals_to_settle for pair in unsettled if pair.deals_to_settle]
    games = "matches" if result.rules["match"] else "deals"
    advice = f": about {median_high(needed):,} {games} would settle half of them" if needed else ""
    say(f"{len(unsettled)} of the {len(result.pairs)} pairs are within the noise{advice}.")


def _print_ranking(result: Result, *, with_noise: bool) -> None:
    grid = ratings_grid(result.ratings)
    if not with_noise:
        print_table(*grid)
        return
    rows = list(map(list, grid.rows))
    cells = head_to_head(result).cells
    for row in rows:
        met = [cell for (name, _), cell in cells.items() if name == row[0]]
        leads = [cell.lead for cell in met if not cell.within_noise]
        row += map(str, [sum(lead > 0 for lead in leads), len(met) - len(leads), sum(lead < 0 for lead in leads)])
    print_table(grid.names, [*grid.figures, "Beats", "In the noise", "Loses to"], rows)
