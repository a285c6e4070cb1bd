"""A result as matrices: agent against agent, and agent beside agent."""

from typing import NamedTuple

from meldzoo.arena.results import Result


class Cell(NamedTuple):
    lead: float
    reach: float
    """Half of the 95% interval."""
    within_noise: bool


class Matrix(NamedTuple):
    names: list[str]
    cells: dict[tuple[str, str], Cell]
    unit: str
    """`points` a deal, the share of `matches` over a half, or `rating`."""

    def figures(self, row: str, column: str) -> tuple[str, str]:
        """A cell and its reach as text, which is empty if that pair was not played."""
        if (cell := self.cells.get((row, column))) is None:
            return "", ""
        if self.unit == "matches":
            return f"{0.5 + cell.lead:.1%}", f"± {100 * cell.reach:.1f}"
        digits = int(self.unit == "points")
        return f"{cell.lead:+.{digits}f}", f"± {cell.reach:.{digits}f}"


def head_to_head(result: Result) -> Matrix:
    cells = {}
    for pair in result.pairs:
        low, high = pair.win_interval if pair.match else pair.best_interval
        cells[pair.a, pair.b] = Cell(pair.lead, (high - low) / 2, pair.within_noise)
        cells[pair.b, pair.a] = Cell(0 - pair.lead, (high - low) / 2, pair.within_noise)
    return Matrix([each.agent for each in result.ratings], cells, "matches" if result.rules["match"] else "points")


def cross_play(result: Result) -> tuple[str, Matrix] | None:
    """How each two members do as partners, with a caption. An agent that entered by itself is its own partner.

    The figure is the lead over an opponent that all of them met, or if there is none their rating.
    """
    duels = head_to_head(result)
    teams = {name: members for name, members in result.partnerships.items() if name in duels.names}
    if not teams:
        return None
    members = list(dict.fromkeys(member for each in teams.values() for member in each))
    # With one baseline, that is the last pair's second agent.
    others = [name for name in [result.pairs[-1].b, *duels.names] if all((team, name) in duels.cells for team in teams)]
    baseline = next((name for name in others if name not in members), others[0] if others else None)
    if baseline is None:
        caption, unit = "The rating of the row and the column as partners", "rating"
        by_team = {each.agent: Cell(each.rating, each.interval[1] - each.rating, False) for each in result.ratings}
    else:
        figure = "Matches won by" if duels.unit == "matches" else "Points a deal for"
        caption, unit = f"{figure} the row and the column as partners, against {baseline}", duels.unit
        by_team = {team: cell for (team, opponent), cell in duels.cells.items() if opponent == baseline}
    teams = {name: (name, name) for name in members if name in by_team} | teams
    mirrored = {(b, a): by_team[team] for team, (a, b) in teams.items()}
    return caption, Matrix(members, mirrored | {pair: by_team[team] for team, pair in teams.items()}, unit)
