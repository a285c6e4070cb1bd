"""What a benchmark found."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import InstanceOf, TypeAdapter, ValidationError

from meldzoo.arena.duplicate import Duel
from meldzoo.arena.statistics import Interval
from meldzoo.common.errors import BadInput
from meldzoo.common.files import read_json
from meldzoo.common.tables import Grid, as_latex, as_markdown
from meldzoo.common.upgrade import FORMATS, upgrade

RESULT, MOST_MEGABYTES = "result.json", 100


@dataclass(frozen=True)
class Pair:
    """How agent `a` did against agent `b`.

    `points_per_deal` is a's margin and `win_rate` its share of the games, each with its 95% interval. `verdict` says in
    a sentence whether either agent was shown to be stronger.
    """

    a: str
    b: str
    deals: int
    """Decks, each played from every side. With `match=True`, a deck is a whole match's."""
    points_per_deal: float
    """The points of a's side minus the mean of b's."""
    interval: Interval
    """Its 95% low and high."""
    win_rate: float
    """The share of the games that a won. A tie is shared."""
    win_interval: Interval
    within_noise: bool
    """Whether `best_interval` holds 0, or in matches whether `win_interval` holds a half."""
    deals_to_settle: int | None
    """If so, about how many deals or matches would show a lead of the size seen."""
    match: bool = False
    """Whether whole matches were played. Then wins decide, and not points."""
    unfinished: int = 0
    """The matches that were cut off at `max_deals`, counting each lineup's. Each goes to the side that was ahead."""
    faults: int = 0
    """The moves that `on_fault` had to make, for either agent."""
    adjusted: float | None = None
    """With `luck_adjusted`, another estimate of `points_per_deal`, with less luck in it."""
    adjusted_interval: Interval | None = None

    @property
    def best_interval(self) -> Interval:
        """That of the luck-adjusted margin if there is one, and else that of the plain margin."""
        return self.adjusted_interval or self.interval

    @property
    def lead(self) -> float:
        """How far a is ahead by the figure that decides: its best margin, or its share of matches over a half."""
        return self.win_rate - 0.5 if self.match else self.points_per_deal if self.adjusted is None else self.adjusted

    @property
    def verdict(self) -> str:
        """A sentence that names the stronger agent, or says that the difference is within the noise."""
        cut_off = f" {self.unfinished:,} of their matches were cut off." if self.unfinished else ""
        if not self.within_noise:
            return f"{self.a if self.lead > 0 else self.b} is stronger.{cut_off}"
        return f"The difference between {self.a} and {self.b} is {self.noise_advice()}.{cut_off}"

    def noise_advice(self) -> str:
        """For a difference within the noise, how many deals would settle it."""
        games = "matches" if self.match else "deals"
        return "within the noise" + (
            f": about {self.deals_to_settle:,} {games} would settle it" if self.deals_to_settle else ""
        )


@dataclass(frozen=True)
class Rating:
    """An `agent`'s `rating` on the Elo scale with its 95% `interval`, and statistics of its `play`."""

    agent: str
    rating: float
    """Bradley-Terry, from the wins, on the Elo scale. The anchor's is 0, or without one the agents' mean."""
    interval: Interval
    play: dict[str, float]
    """How the agent plays: counts for one of its sides, a deal, and rates such as its mean bid."""


@dataclass(frozen=True)
class Difference:
    """How much better a did than b against the same baseline, deck by deck."""

    a: str
    b: str
    points_per_deal: float
    interval: Interval


@dataclass(frozen=True)
class Result:
    """What `benchmark` found: a `Pair` in `pairs` for each two agents that met, and their `ratings`, strongest first.

    `notes` warns of anything that the numbers leave out. `as_json`, `as_markdown` and `as_latex` export it.
    """

    variant: str
    rules: dict[str, Any]
    seed: int
    pairs: list[Pair]
    ratings: list[Rating]
    """The strongest first."""
    duels: list[InstanceOf[Duel]] = field(repr=False, compare=False)
    given_away: dict[str, tuple[float, Interval]] = field(default_factory=dict)
    """By agent, what `arena.given_away` found, if the command was asked for it."""
    partnerships: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The members of each agent that is a partnership."""
    notes: list[str] = field(default_factory=list)
    """What the figures leave out."""
    by_search: Pair | None = None
    """From `exploit`: search on top of the frozen agent, against that agent."""
    differences: list[Difference] = field(default_factory=list)
    """With `against`, for every two of the other agents."""
    anchor: str | None = None
    """The agent whose rating is 0."""
    version: str | None = None
    """That of meldzoo. Not every stored result has it."""
    hashes: dict[str, str] = field(default_factory=dict)
    """By name, the SHA-256 of each bot file that played, and of each user's agent's code."""
    faults: dict[str, int] = field(default_factory=dict)
    """By agent, the moves that `on_fault` had to make for it, if there were any."""
    answers: dict[str, int] = field(default_factory=dict)
    """By text agent, how often it was called."""
    refusals: dict[str, int] = field(default_factory=dict)
    """By text agent, its answers that were refused and asked for again, if any. A move's last refusal is a fault."""
    seconds_per_move: dict[str, float] = field(default_factory=dict, compare=False)
    """By agent. These differ from run to run, so the JSON leaves them out."""

    @staticmethod
    def read(path: Path) -> "Result":
        """From a file with what `as_json` gave."""
        fields = upgrade("result", read_json(path, MOST_MEGABYTES, "result"), path)
        try:
            lost = {each["agent"]: (each["points_per_deal"], each["interval"]) for each in fields.get("given_away", [])}
            return TypeAdapter(Result).validate_python(fields | {"given_away": lost, "duels": []})
        except ValidationError as fault:
            error = fault.errors()[0]
            raise BadInput(f"{path} is damaged: {'.'.join(map(str, error['loc']))}: {error['msg']}") from None
        except (KeyError, TypeError):
            raise BadInput(f"{path} is damaged, or is not the result of a benchmark") from None

    @property
    def best_bound(self) -> Pair:
        """From `exploit`: the trained response or the search, whichever has the higher low end to its interval."""
        responses = filter(None, [self.pairs[0], self.by_search])
        return max(responses, key=lambda pair: pair.win_interval[0] if pair.match else pair.best_interval[0])

    @property
    def title(self) -> str:
        """The variant and the number of deals, as a heading."""
        counts = sorted({pair.deals for pair in self.pairs}) or [0]
        deals = f"{counts[0]:,}" + f" to {counts[-1]:,}" * (len(counts) > 1)
        return f"{self.variant}: {deals} duplicate {'matches' if self.rules['match'] else 'deals'}"

    def as_json(self) -> dict[str, Any]:
        """Plain data in the stored format, which `arena.load` reads back."""
        lists = {"pairs": [asdict(pair) for pair in self.pairs], "ratings": [asdict(each) for each in self.ratings]}
        if self.given_away:
            lists["given_away"] = [
                {"agent": name, "points_per_deal": mean, "interval": ends}
                for name, (mean, ends) in self.given_away.items()
            ]
        if self.differences:
            lists["differences"] = [asdict(each) for each in self.differences]
        names = ("partnerships", "notes", "anchor", "version", "hashes", "faults", "answers", "refusals")
        extras = {name: value for name in names if (value := getattr(self, name))}
        if self.by_search:
            extras |= {"by_search": asdict(self.by_search), "best_bound": asdict(self.best_bound)}
        head = {"format": FORMATS["result"], "variant": self.variant, "rules": self.rules, "seed": self.seed}
        return head | lists | extras

    def as_markdown(self) -> str:
        """The pairs, any differences and the ratings as tables, and under them the notes."""
        return as_markdown(self._grids(), self.notes)

    def as_latex(self) -> str:
        """The same, with each table as a `tabular`."""
        return as_latex(self._grids(), self.notes)

    def _grids(self) -> list[Grid]:
        pairs = [*self.pairs, *filter(None, [self.by_search])]
        lost = [[name, f"{mean:.1f}", span(ends)] for name, (mean, ends) in self.given_away.items()]
        endings = Grid(["Agent"], ["Given away in the ending", "95% interval"], lost)
        rankings = [pairs_grid(pairs), differences_grid(self.differences), ratings_grid(self.ratings)]
        return [*rankings, endings, answers_grid(self)]


def pairs_grid(pairs: list[Pair]) -> Grid:
    """A column that says nothing of any pair is left out."""
    columns = {
        "Decks": [f"{pair.deals:,}" for pair in pairs] if len({pair.deals for pair in pairs}) > 1 else [],
        "Points a deal": [f"{pair.points_per_deal:+.1f}" for pair in pairs],
        "95% interval": [span(pair.interval) for pair in pairs],
        "Luck-adjusted": [
            f"{pair.adjusted:+.1f} ({span(pair.adjusted_interval)})" if pair.adjusted_interval else "" for pair in pairs
        ],
        "Matches won" if any(pair.match for pair in pairs) else "Wins": [
            f"{pair.win_rate:.1%} ({100 * pair.win_interval[0]:.0f}-{100 * pair.win_interval[1]:.0f})" for pair in pairs
        ],
        "Faults": [f"{pair.faults:,}" if pair.faults else "" for pair in pairs],
    }
    kept = {title: cells for title, cells in columns.items() if any(cells)}
    rows = [[pair.a, pair.b, *(cells[row] for cells in kept.values())] for row, pair in enumerate(pairs)]
    return Grid(["Agent", "Against"], list(kept), rows)


def differences_grid(differences: list[Difference]) -> Grid:
    rows = [[each.a, each.b, f"{each.points_per_deal:+.1f}", span(each.interval)] for each in differences]
    return Grid(["Agent", "Less"], ["Paired difference", "95% interval"], rows)


def ratings_grid(ratings: list[Rating]) -> Grid:
    rows = [[each.agent, f"{each.rating:+.0f}", span(each.interval, digits=0)] for each in ratings]
    return Grid(["Agent"], ["Rating", "95% interval"], rows)


def answers_grid(result: Result) -> Grid:
    rows = [
        [name, *(f"{counts.get(name, 0):,}" for counts in (result.answers, result.refusals, result.faults))]
        for name in result.answers
    ]
    return Grid(["Agent"], ["Answers", "Refusals", "Faults"], rows)


def span(interval: Interval, digits: int = 1) -> str:
    return f"{interval[0]:+.{digits}f} to {interval[1]:+.{digits}f}"
