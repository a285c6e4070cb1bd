"""What a benchmark found."""

import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from meldzoo.agents import Agent
from meldzoo.agents.partnership import Partnership
from meldzoo.arena.duplicate import Duel, lineups
from meldzoo.arena.statistics import Interval, decks_to_settle, mean_and_interval, rate_and_interval, ratings
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant

FORMAT = 1
FEWEST_TO_SETTLE = 10


@dataclass(frozen=True)
class Pair:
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
    """Whether `interval` holds 0, or in matches whether `win_interval` holds a half."""
    deals_to_settle: int | None
    """If so, about how many deals or matches would show a lead of the size seen."""
    match: bool = False
    """Whether whole matches were played. Then wins decide, and not points."""
    unfinished: int = 0
    """The matches that were cut off at `max_deals`, counting each lineup's. Each goes to the side that was ahead."""

    @property
    def lead(self) -> float:
        """How far a is ahead by the figure that decides: in points a deal, or in its share of matches over a half."""
        return self.win_rate - 0.5 if self.match else self.points_per_deal

    @property
    def verdict(self) -> str:
        cut_off = f" {self.unfinished:,} of their matches were cut off." if self.unfinished else ""
        if not self.within_noise:
            return f"{self.a if self.lead > 0 else self.b} is stronger.{cut_off}"
        return f"The difference between {self.a} and {self.b} is {self.noise_advice()}.{cut_off}"

    def noise_advice(self) -> str:
        games = "matches" if self.match else "deals"
        return "within the noise" + (
            f": about {self.deals_to_settle:,} {games} would settle it" if self.deals_to_settle else ""
        )


@dataclass(frozen=True)
class Rating:
    agent: str
    rating: float
    """Bradley-Terry, from the wins, on the Elo scale. The agents' mean is 0."""
    interval: Interval
    play: dict[str, float]
    """How the agent plays: counts for one of its sides, a deal, and rates such as its mean bid."""


@dataclass(frozen=True)
class Result:
    variant: str
    rules: dict[str, Any]
    seed: int
    pairs: list[Pair]
    ratings: list[Rating]
    """The strongest first."""
    duels: list[Duel] = field(repr=False, compare=False)
    given_away: dict[str, tuple[float, Interval]] = field(default_factory=dict)
    """By agent, what `arena.given_away` found, if the command was asked for it."""
    partnerships: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The members of each agent that is a partnership."""
    notes: list[str] = field(default_factory=list)
    """What the figures leave out."""
    by_search: Pair | None = None
    """From `exploit`: search on top of the frozen agent, against that agent."""

    @property
    def best_bound(self) -> Pair:
        """From `exploit`: the trained response or the search, whichever has the higher low end to its interval."""
        responses = filter(None, [self.pairs[0], self.by_search])
        return max(responses, key=lambda pair: pair.win_interval[0] if pair.match else pair.interval[0])

    @property
    def title(self) -> str:
        deals = self.pairs[0].deals if self.pairs else 0
        return f"{self.variant}: {deals:,} duplicate {'matches' if self.rules['match'] else 'deals'}"

    def as_json(self) -> dict[str, Any]:
        lists = {"pairs": [asdict(pair) for pair in self.pairs], "ratings": [asdict(each) for each in self.ratings]}
        if self.given_away:
            lists["given_away"] = [
                {"agent": name, "points_per_deal": mean, "interval": ends}
                for name, (mean, ends) in self.given_away.items()
            ]
        extras = {name: value for name in ("partnerships", "notes") if (value := getattr(self, name))}
        if self.by_search:
            extras |= {"by_search": asdict(self.by_search), "best_bound": asdict(self.best_bound)}
        return {"format": FORMAT, "variant": self.variant, "rules": self.rules, "seed": self.seed} | lists | extras


def result_of(
    variant: Variant, options: MatchOptions, seed: int, duels: dict[tuple[str, str], Duel], players: Mapping[str, Agent]
) -> Result:
    pairs = [pair_of(*names, duel, match=options.match) for names, duel in duels.items()]
    return Result(
        variant.name,
        options.model_dump(),
        seed,
        pairs,
        _ratings(variant, duels),
        list(duels.values()),
        partnerships={
            name: (player.members[0].name, player.members[1].name)
            for name, player in players.items()
            if isinstance(player, Partnership)
        },
        notes=[*_cut_off_notes(variant, options, pairs), *_caveats(variant, options, players), *_seed_notes(players)],
    )


def _cut_off_notes(variant: Variant, options: MatchOptions, pairs: list[Pair]) -> list[str]:
    if not (unfinished := sum(pair.unfinished for pair in pairs)):
        return []
    matches = sum(pair.deals for pair in pairs) * len(lineups(variant.sides))
    return [cut_off_note(f"{unfinished:,} of the {matches:,}", options)]


def cut_off_note(how_many: str, options: MatchOptions) -> str:
    return (
        f"{how_many} matches were cut off at max_deals={options.max_deals}, before a side had won. "
        "Each counts for the side that was ahead."
    )


def _caveats(variant: Variant, options: MatchOptions, players: Mapping[str, Agent]) -> list[str]:
    caveats = (caveat for player in players.values() for caveat in player.caveats(variant, options))
    return [f"{caveat}." for caveat in dict.fromkeys(caveats)]


def _seed_notes(players: Mapping[str, Agent]) -> list[str]:
    seeds_by_settings: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, player in players.items():
        if config := player.trained_with:
            seeds_by_settings[json.dumps({**config, "seed": None}, sort_keys=True)][name] = str(config.get("seed"))
    groups = [list(seeds) for seeds in seeds_by_settings.values() if len(set(seeds.values())) > 1]
    if not groups:
        return []
    more = (
        f", and so do {len(groups) - 1} more groups"
        if len(groups) > 2
        else ", and so does another group" * (len(groups) - 1)
    )
    return [
        f"{', '.join(groups[0][:-1])} and {groups[0][-1]} differ only in their seed{more}. These intervals are over "
        "deals: they compare the bots, and leave out how much training varies from seed to seed. To compare settings, "
        "use meldzoo study, whose intervals are over seeds."
    ]


def pair_of(a: str, b: str, duel: Duel, *, match: bool) -> Pair:
    points, wins = mean_and_interval(duel.margins), rate_and_interval(duel.wins)
    samples, level, (low, high) = (duel.wins, 0.5, wins[1]) if match else (duel.margins, 0, points[1])
    unsettled = low <= level <= high
    needed = decks_to_settle(samples - level) if unsettled else None
    if needed is not None and needed <= len(samples):  # A few sweeps have no spread to go by.
        needed = max(2 * len(samples), FEWEST_TO_SETTLE)
    return Pair(a, b, len(samples), *points, *wins, unsettled, needed, match, duel.unfinished)


def _ratings(variant: Variant, duels: dict[tuple[str, str], Duel]) -> list[Rating]:
    if not duels:
        return []
    names = sorted({name for pair in duels for name in pair})
    pairs = [(names.index(a), names.index(b)) for a, b in duels]
    found = []
    for name, rating in zip(
        names, ratings(pairs, np.array([duel.wins for duel in duels.values()]), len(names)), strict=True
    ):
        tallies = np.mean([duel.tallies[pair.index(name)] for pair, duel in duels.items() if name in pair], axis=0)
        found.append(Rating(name, *rating, variant.definition.play_figures(tallies.tolist())))
    return sorted(found, key=lambda each: -round(each.rating, 6))
