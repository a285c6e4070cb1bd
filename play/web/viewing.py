"""A game that is looked at and not played: a record, or a game between agents that goes on as it is watched."""

import threading
import time
from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np

from meldzoo import arena, envs
from meldzoo.agents import Agent, MatchEquity
from meldzoo.arena.reviewing import judge, reviewer
from meldzoo.common.validation import whole_number
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.records import record_json
from meldzoo.envs.text.prompt import rules_in_force
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.answers import RecordFile, Review, ShownDecision, ShownRecount, Thoughts, Values, ViewingFrame
from meldzoo.play.web.frames import scene, seat_name
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.offers import single_moves, weighed
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.sheets import recount_of, score_sheet, told

SLICE_SECONDS = 0.3  # Slow work is done in slices, a request each. So it shows progress, and stops when the page goes.
VALUED_AT_ONCE = 512
ALL_BUT_DECIDED = 0.05  # A chance of winning, or of losing, under which a match is so.


class Viewing:
    def __init__(
        self, game: envs.Game, players: Sequence[str | None], roster: Roster, agents: Sequence[Agent] = ()
    ) -> None:
        """`game` is at its start. It goes on by `timeline.add`, or by its `agents`. A person's seat has no player."""
        self.timeline, self.players, self._agents, self._roster = Timeline(game), list(players), agents, roster
        self._advisers: dict[int, Agent] = {}
        self._reviews: dict[int, dict[int, ShownDecision]] = {}
        self._lock = threading.Lock()

    def frame(self, number: int, seat: int, all_open: bool) -> ViewingFrame:
        """The table after so many moves, or as near as has been played."""
        timeline, seat = self.timeline, self._checked(seat)
        self._play_up_to(whole_number("a move's number", number, 0, 10**9))
        moves = len(timeline.moves)
        game, is_over = timeline.position(number := min(number, moves)), timeline.position(moves).over
        next_move = single_moves(game, timeline.moves[number : number + 1]) if all_open or game.to_move == seat else []
        names = ["you" if name is None else name for name in self.players] + [""] * game.spec.seats
        ends = [timeline.end_of_deal(end) for end in timeline.ends if end.number == number and not game.over]
        return {
            **scene(game, seat, names, all_open=all_open),
            "number": number,
            "moves": moves,
            "goes_on": bool(self._agents) and not is_over,
            "is_unfinished": not (self._agents or is_over),
            "told": self._told(number, seat, all_open),
            "next": next_move[0] if next_move else None,
            "deal_end": scene(ends[0], seat, names, all_open=all_open) if ends else None,
            "sheet": score_sheet(timeline, number),
            "agents": self._roster.playing(game.variant),
            "rules": rules_in_force(game.spec, game.rule_options),
        }

    def recount(self, deal: int, seat: int) -> ShownRecount:
        return recount_of(self.timeline, deal, self._checked(seat))

    def thoughts(self, number: int, agent: int) -> Thoughts:
        """What an agent would play after so many moves."""
        game = self.timeline.position(whole_number("a move's number", number, 0, len(self.timeline.moves)))
        return {"moves": [] if game.over else weighed(game, self._adviser(agent).weigh(game))}

    def values(self, seat: int, agent: int) -> Values:
        """What an agent expects at each of the seat's decisions: the margin of a deal, or the chance to win a match."""
        adviser, numbers, timeline = self._adviser(agent), self._decisions(seat), self.timeline
        rewards: list[float] = []
        for first in range(0, len(numbers), VALUED_AT_ONCE):
            games = [timeline.position(number) for number in numbers[first : first + VALUED_AT_ONCE]]
            batch = envs.batch_of(games, history=bool(adviser.history))
            if not adviser.is_deterministic or (values := adviser.evaluate(batch).values) is None:
                return {"unit": None, "values": []}
            rewards += values.tolist()
        if (last := timeline.position(moves := len(timeline.moves))).over and numbers:
            pay(last.state_array[0], paid := np.zeros(last.spec.seats))
            numbers, rewards = [*numbers, moves], [*rewards, float(paid[seat])]
        sides, is_match = timeline.spec.sides, timeline.options.match
        shown = [
            100 * (1 + each * (sides - 1)) / sides if is_match else each * timeline.spec.points_per_reward
            for each in rewards
        ]
        return {"unit": "% to win" if is_match else "points", "values": list(zip(numbers, shown, strict=True))}

    def review(self, seat: int, helpers: Helpers) -> Review:
        """Judge some more of the seat's decisions, and give all so far."""
        numbers, judged = self._decisions(seat), self._reviews.setdefault(seat, {})
        deadline = time.monotonic() + SLICE_SECONDS
        for number in numbers:
            if number not in judged and time.monotonic() < deadline:
                game = self.timeline.position(number)
                judged[number] = _shown(game, helpers.run(_judged, game, self.timeline.moves[number], number + 1))
        decisions = [judged[number] for number in numbers if number in judged]
        return {"in_all": len(numbers), "decisions": decisions, "kinds": arena.losses_by_kind([decisions])}

    def record(self) -> RecordFile:
        record = self.timeline.record() | ({"players": self.players} if self.players else {})
        name = f"{self.timeline.spec.name}-{datetime.now():%Y%m%d-%H%M%S}.json"
        return {"name": name, "text": record_json(record).decode()}

    def _play_up_to(self, number: int) -> None:
        """One move further, so that a frame can tell what is played next."""
        deadline, timeline = time.monotonic() + SLICE_SECONDS, self.timeline
        while self._agents and len(timeline.moves) <= number and time.monotonic() < deadline:
            with self._lock:
                if (seat := (game := timeline.position(len(timeline.moves))).to_move) is None:
                    return
                timeline.add(self._agents[seat].choose(game))

    def _told(self, number: int, seat: int, all_open: bool) -> list[str]:
        """With open hands, as the seat that moved has watched it."""
        before = self.timeline.position(max(0, number - 1))
        mover = before.to_move or 0
        lines = told(self.timeline, number, mover if all_open else seat)
        if (
            number
            and (all_open or mover == seat)
            and not before.spec.presentation.narrate(self.timeline.events(number, mover))
        ):
            label = single_moves(before, [self.timeline.moves[number - 1]])[0].label
            return [f"{seat_name(before, mover)}: {label}", *lines]
        return lines

    def _decisions(self, seat: int) -> list[int]:
        self._checked(seat)
        return [
            number
            for number, chooser in enumerate(self.timeline.choosers[: len(self.timeline.moves)])
            if chooser == seat
        ]

    def _adviser(self, number: int) -> Agent:
        if number not in self._advisers:
            self._advisers[number] = self._roster.load(number, self.timeline.spec.name)
        return self._advisers[number]

    def _checked(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self.timeline.spec.seats - 1)


def _shown(game: envs.Game, decision: arena.Decision) -> ShownDecision:
    move, best = single_moves(game, [decision.move, decision.best])
    is_moot = False
    if game.rule_options.match:
        chance = MatchEquity(game.variant, **game.options).chances([game.scores])[
            0, (game.to_move or 0) % game.spec.sides
        ]
        is_moot = bool(min(chance, 1 - chance) < ALL_BUT_DECIDED)
    return ShownDecision(**vars(decision), played=move, better=best, is_moot=is_moot)


_search = cache(reviewer)


def _judged(game: envs.Game, move: str, number: int) -> arena.Decision:
    return judge(_search("search"), game, move, number)


def prepare_review(variant: str, options: dict[str, Any]) -> None:
    """A helper's first search under these rules takes some seconds, to learn its beliefs."""
    _search("search").choose(envs.new_game(variant, seed=0, **options))
