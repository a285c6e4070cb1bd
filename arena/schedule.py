"""The pairs of a benchmark, in parts that give the same result in any order and in any process."""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np
from numpy.typing import NDArray

from meldzoo.agents import Agent, AgentFault
from meldzoo.agents.partnership import Partnership
from meldzoo.arena.duplicate import Duel, duel, joined
from meldzoo.common.processes.sharing import shared_map
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.seeds import Purpose, streams

Names = tuple[str, str]
Part = tuple[str, str, int]  # Two agents, and the number of a part of the decks.


@dataclass(frozen=True)
class Schedule:
    variant: Variant
    options: MatchOptions
    seed: int
    starts: NDArray[np.uint64]
    players: dict[str, Agent]

    def parts(self, a: str, b: str) -> list[Part]:
        return [(a, b, number) for number in range(ceil(len(self.starts) / self._size(a, b)))]

    def play(self, part: Part) -> Duel:
        """In the order of the names, and from the part's own seeds, so that the result owes nothing to other parts."""
        a, b, number = part
        if a > b:
            return self.play((b, a, number)).reversed()
        for name, seed in zip((a, b), streams(Purpose.BENCHMARK, self.seed, 2, branch=1 + number), strict=True):
            self.players[name].reseed(int(seed))
        starts = self.starts[number * self._size(a, b) :][: self._size(a, b)]
        return duel(self.variant, self.options, self.players[a], self.players[b], starts)

    def _size(self, a: str, b: str) -> int:
        return min(self.players[name].decks_at_once for name in (a, b))


def play_pairs(schedule: Schedule, pairs: list[Names], processes: int) -> tuple[dict[Names, Duel], list[AgentFault]]:
    """Users' agents play in this process. After one has failed, its other pairs are left out."""
    players, played, faults = schedule.players, dict[Part, Duel](), list[AgentFault]()
    portable = {name: player for name, player in players.items() if player.is_portable}
    for pair in pairs:
        at_table = [each for name in pair for each in _members(players[name])]
        if not portable.keys() >= set(pair) and not any(fault.agent in at_table for fault in faults):
            try:
                played |= {part: schedule.play(part) for part in schedule.parts(*pair)}
            except AgentFault as fault:
                faults.append(fault)
    parts = [part for pair in pairs if portable.keys() >= set(pair) for part in schedule.parts(*pair)]
    played |= zip(parts, shared_map(replace(schedule, players=portable).play, parts, processes), strict=True)
    return {
        pair: joined([played[part] for part in schedule.parts(*pair)]) for pair in pairs if (*pair, 0) in played
    }, faults


def _members(player: Agent) -> tuple[Agent, ...]:
    return player.members if isinstance(player, Partnership) else (player,)
