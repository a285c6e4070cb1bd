"""Playing a plan's pairs abreast, in parts that give the same result in any order and in any process."""

import heapq
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import AgentFault
from meldzoo.agents.base import with_inner_agents
from meldzoo.arena.duplicate import Duel, DuelBatch
from meldzoo.arena.plan import Entrants, Names, Plan, benchmark_streams
from meldzoo.arena.playing import Watcher
from meldzoo.arena.progress import Progress
from meldzoo.common.processes.pool import with_helpers
from meldzoo.envs import spec
from meldzoo.envs.seeds import Purpose, streams

SEEDS = 4  # For each part: the two agents', the stand-in's, and that of the luck adjustment.


class Part(NamedTuple):
    """The decks from `first` on, for two agents in the order of their names."""

    first: int
    names: Names
    starts: NDArray[np.uint64]
    seeds: list[int]


class Finished(NamedTuple):
    names: Names
    duel: Duel
    records: bytes
    transcript: bytes


class Tournament:
    def __init__(self, plan: Plan, entrants: Entrants) -> None:
        self._plan, self._entrants = plan, entrants
        self._starts = benchmark_streams(plan.seed, plan.deals)
        self._faults: dict[Names, AgentFault] = {}
        self.unfinished_transcripts: list[bytes] = []
        """Of the parts that a fault or Ctrl-C has cut short."""

    def play(self, played: Callable[[Names], int], processes: int) -> Generator[Finished | None, None, None]:
        """Each part beyond the decks that a pair has `played`, or None for one whose agent has failed.

        Users' agents play in this process. The others' parts are shared with helpers, and have no faults.
        """
        plan, firsts = self._plan, {(min(pair), max(pair)): played(pair) for pair in self._plan.pairs}
        portable = {name: player for name, player in self._entrants.players.items() if player.is_portable}
        shared = {names for names in firsts if portable.keys() >= set(names)}
        progress = Progress(sum(min(plan.deals, first) for first in firsts.values()), plan.deals * len(firsts))
        outcomes = with_helpers(
            heapq.merge(*(self._parts(names, first) for names, first in firsts.items()), key=lambda part: part[:2]),
            partial(self._play_here, [lambda batch, _: progress.add(moves=len(batch))]),
            processes if shared else 1,
            in_helpers=partial(_play_part, plan, Entrants(portable), (), []),
            is_shared=lambda part: part.names in shared,
        )
        with closing(outcomes), closing(progress):
            for part, finished in outcomes:
                progress.add(decks=len(part.starts) if finished else 0)
                yield finished

    def going_on(self) -> list[Names]:
        """The plan's pairs in which no agent has failed."""
        return [pair for pair in self._plan.pairs if not self._has_failed(pair)]

    def fault(self) -> AgentFault | None:
        """The first, with the messages of them all."""
        if first := next(iter(self._faults.values()), None):
            first.args = ("; ".join(map(str, self._faults.values())),)
        return first

    def _parts(self, names: Names, first: int) -> Iterator[Part]:
        """They end at each interim check, and have seeds that owe nothing to other parts."""
        size = min(self._entrants.players[name].decks_at_once for name in names)
        ends = {*self._plan.interim_checks(), *range(0, self._plan.deals, size)}
        for start, end in pairwise([first, *sorted(end for end in ends if end > first)]):
            number, offset = divmod(start, size)
            seeds = streams(Purpose.BENCHMARK, self._plan.seed, SEEDS * (offset + 1), branch=1 + number)[-SEEDS:]
            yield Part(start, names, self._starts[start:end], seeds.tolist())

    def _play_here(self, watchers: Sequence[Watcher], part: Part) -> Finished | None:
        if self._has_failed(part.names):
            return None
        try:
            return _play_part(self._plan, self._entrants, watchers, self.unfinished_transcripts, part)
        except AgentFault as fault:
            self._faults[part.names] = fault
            return None

    def _has_failed(self, pair: Names) -> bool:
        """Also if the stand-in has failed in it."""
        agents = [agent for name in pair for agent in with_inner_agents(self._entrants.players[name])]
        return any({*names} == {*pair} or fault.agent in agents for names, fault in self._faults.items())


def _play_part(
    plan: Plan, entrants: Entrants, watchers: Sequence[Watcher], unfinished: list[bytes], part: Part
) -> Finished | None:
    a, b = (entrants.players[name] for name in part.names)
    for agent, seed in zip(filter(None, (a, b, entrants.stand_in)), part.seeds, strict=False):
        agent.reseed(seed)
    game, luck_seed = spec(plan.variant), part.seeds[-1] if plan.luck_adjusted else None
    games = DuelBatch(game, game.options(plan.rules), (a, b), part.starts, entrants.stand_in, luck_seed, watchers)
    try:
        duel = games.play()
    except BaseException:
        unfinished.append(games.transcript(part.names, part.first))
        raise
    records = games.records(part.names) if plan.games else b""
    return Finished(part.names, duel, records, games.transcript(part.names, part.first))
