"""Planning a benchmark: the agents that enter it, and what they are to play, as plain data."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from importlib.metadata import version
from itertools import combinations, count
from math import ceil
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from meldzoo.agents import Agent, load
from meldzoo.agents.partnership import Partnership
from meldzoo.arena.luck import why_not_adjustable
from meldzoo.common.errors import BadInput, within_memory
from meldzoo.common.upgrade import FORMATS
from meldzoo.common.validation import Settings, unknown, validated, whole_number
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import Purpose, checked_seed, streams

MOST_DEALS = 10**8
FIRST_CHECK, CHECK_GROWTH = 32, 1.2
CHECK_STEP = 8  # Checks fall on multiples of this, so that they cut none of a slow agent's parts.

Names = tuple[str, str]


class Entrants(NamedTuple):
    players: dict[str, Agent]
    """Clones by name. A repeated name has got a number."""
    baseline: str | None = None
    stand_in: Agent | None = None

    @classmethod
    def of(cls, agents: Sequence[Any], against: Any = None, on_fault: Any = None, *, cross_play: bool = False) -> Self:
        baselines = [against] if against is not None else ["heuristic"] * bool(cross_play)
        if isinstance(agents, str) or not isinstance(agents, Sequence) or len(agents) + len(baselines) < 2:
            raise BadInput("a benchmark needs a list of at least two agents, or of one and a baseline to play against")
        players: dict[str, Agent] = {}
        for player in (load(agent).clone() for agent in [*agents, *baselines]):
            names = (f"{player.name} ({number})" if number > 1 else player.name for number in count(1))
            player.name = next(name for name in names if name not in players)
            players[player.name] = player
        baseline = [*players][-1] if baselines else None
        if cross_play and len(agents) < 2:
            raise BadInput("cross-play needs at least two agents")
        for a, b in combinations([*players][:-1] if cross_play else [], 2):
            if (team := f"{a}+{b}") in players:
                raise BadInput(f"cross-play makes the partnership {team} itself, so leave it out of the agents")
            players[team] = Partnership(team, (players[a], players[b]), 0)
        return cls(players, baseline, None if on_fault in (None, "stop") else load(on_fault).clone())

    def pairs(self) -> list[Names]:
        if self.baseline is None:
            return list(combinations(self.players, 2))
        return [(name, self.baseline) for name in self.players if name != self.baseline]


class Plan(Settings):
    """With the decks that were played, it gives the result. A journal keeps it as `journal.json`."""

    kind: Literal["journal"] = "journal"
    format: int = FORMATS["journal"]
    version: str
    """That of meldzoo."""
    variant: str
    rules: dict[str, Any]
    seed: int
    deals: int
    matchups: list[list[str]]
    against: str | None
    on_fault: str | None
    luck_adjusted: bool
    anchor: str | None = None
    precision: float | None = Field(default=None, gt=0)
    until_clear: bool = False
    games: str | None = None
    """The file of records. A journal has its path from the journal's own folder."""
    partnerships: dict[str, list[str]]
    hashes: dict[str, dict[str, str]]
    """By agent, those of its files."""
    identities: dict[str, list[str]] = Field(default={})
    """In a journal, by agent, the marks that another must have to be taken for it."""
    stand_in_identity: list[str] = Field(default=[])
    bold_levels: list[str] = Field(default=[])
    """The agents that began their decks under release 0.3, and whose levels play as they did then."""
    notes: list[str]

    @property
    def pairs(self) -> list[Names]:
        return [(a, b) for a, b in self.matchups]

    @property
    def may_stop_early(self) -> bool:
        return self.until_clear or self.precision is not None

    def interim_checks(self) -> Iterator[int]:
        """The numbers of decks at which the benchmark may stop. The last is `deals`."""
        decks = FIRST_CHECK
        while self.may_stop_early and decks < self.deals:
            yield decks
            decks = CHECK_STEP * ceil(decks * CHECK_GROWTH / CHECK_STEP)
        yield self.deals


def planned(game: Variant, rules: MatchOptions, entrants: Entrants, deals: int, seed: int, **asked: Any) -> Plan:
    """`asked` has any other fields of the plan. Whatever can be refused is refused here, before anything is written."""
    players, pairs, stand_in = entrants.players, entrants.pairs(), entrants.stand_in
    for player in filter(None, [*players.values(), stand_in]):
        player.check(game, rules)
    asked = {name: os.fsdecode(value) if isinstance(value, os.PathLike) else value for name, value in asked.items()}
    if asked.get("anchor") not in (None, *players):
        raise BadInput(f"the anchor must be one of the agents: {unknown('agent', asked['anchor'], players)}")

    caveats = dict.fromkeys(caveat for player in players.values() for caveat in player.caveats(game, rules))
    notes = [f"{caveat}." for caveat in caveats] + _seed_notes(players)
    no_luck = why_not_adjustable(game, rules)
    if asked.get("luck_adjusted"):
        by_chance = [(a, b) for a, b in pairs if not (players[a].is_deterministic or players[b].is_deterministic)]
        why = "have no luck-adjusted margin, since neither is the heuristic or a bot that plays by no chance."
        notes += [no_luck] if no_luck else [f"{a} and {b} {why}" for a, b in by_chance]
    teams = {name: player.members for name, player in players.items() if isinstance(player, Partnership)}
    fields = {
        "version": version("meldzoo"),
        "variant": game.name,
        "rules": rules.model_dump(),
        "seed": checked_seed(seed),
        "deals": whole_number("deals", deals, 2, MOST_DEALS),
        "matchups": list(map(list, pairs)),
        "against": entrants.baseline,
        "on_fault": stand_in and stand_in.name,
        "luck_adjusted": asked.get("luck_adjusted", False) and not no_luck,
        "partnerships": {name: [member.name for member in members] for name, members in teams.items()},
        "hashes": {name: player.hashes(game) for name, player in players.items()},
        "notes": notes,
    }
    return validated(Plan, asked | fields, "argument")


def _seed_notes(players: Mapping[str, Agent]) -> list[str]:
    seeds_by_settings: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for name, player in players.items():
        if config := player.trained_with:
            seeds_by_settings[json.dumps({**config, "seed": None}, sort_keys=True)][name] = str(config.get("seed"))
    if not (groups := [list(seeds) for seeds in seeds_by_settings.values() if len(set(seeds.values())) > 1]):
        return []
    *names, last = groups[0]
    return [
        f"{', '.join(names)} and {last} differ only in their seed{', as do others' * bool(groups[1:])}. "
        "These intervals are over deals: they compare the bots, and leave out how much training varies from seed to "
        "seed. To compare settings, use meldzoo study, whose intervals are over seeds."
    ]


def room_for(deals: int) -> AbstractContextManager[None]:
    return within_memory(f"a benchmark of {deals:,} deals", "lower deals")


def benchmark_streams(seed: int, deals: int) -> NDArray[np.uint64]:
    """The random stream of each deck."""
    with room_for(whole_number("deals", deals, 2, MOST_DEALS)):
        return streams(Purpose.BENCHMARK, seed, deals)
