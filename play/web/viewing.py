"""A game that is looked at and not played: a record, or a game between agents that goes on as it is watched."""

import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

import numpy as np

from meldzoo import arena, envs
from meldzoo.agents import Agent, MatchEquity
from meldzoo.agents.bots.noisy import NoisyPolicy
from meldzoo.agents.search.determinized import Search
from meldzoo.arena.reviewing import judge, reviewer
from meldzoo.common.validation import whole_number
from meldzoo.envs.core.rewards import pay
from meldzoo.envs.core.scale import decimals, scaled
from meldzoo.envs.records import record_json
from meldzoo.envs.text.prompt import lesson_in
from meldzoo.play.conventions import search_for
from meldzoo.play.scales import Scale
from meldzoo.play.timeline import Timeline
from meldzoo.play.web.answers import RecordFile, Review, ShownDecision, ShownRecount, Thoughts, Values, ViewingFrame
from meldzoo.play.web.catalogue import describe
from meldzoo.play.web.frames import scene, seat_name
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.offers import single_moves, weighed
from meldzoo.play.web.roster import InHelper, Roster
from meldzoo.play.web.sheets import recount_of, score_sheet
from meldzoo.play.web.telling import messages, told

SLICE_SECONDS = 0.3  # Slow work is done in slices, a request each. So it shows progress, and stops when the page goes.
VALUED_AT_ONCE = 512
ALL_BUT_DECIDED = 0.05  # A chance of winning, or of losing, under which a match is so.


class Viewing:
    def __init__(
        self,
        game: envs.Game,
        players: Sequence[str | None],
        roster: Roster,
        scale: Scale,
        agents: Sequence[Agent] = (),
        source: str = "",
    ) -> None:
        """`game` is at its start. It goes on by `timeline.add`, or by its `agents`. A person's seat has no player."""
        self.timeline, self.players, self._agents, self._roster = Timeline(game, players), list(players), agents, roster
        self._scale, self._title = scale, " · ".join(filter(None, [source, describe(scale, game.rule_options)]))
        self._advisers: dict[int, Agent] = {}
        self._reviews: dict[int, dict[int, ShownDecision]] = {}
        self._lock = threading.Lock()

    def frame(self, number: int, seat: int, all_open: bool) -> ViewingFrame:
        """The table after so many moves, or as near as has been played."""
        seat = self._checked(seat)
        self._play_up_to(whole_number("a move's number", number, 0, 10**9))
        with self._scale.in_use():
            return self._frame(number, seat, all_open)

    def lacking(self) -> list[str]:
        """Those that a person who played on would meet, and that the server does not offer."""
        offered = [self._roster.names[each] for each in self._roster.playing(self.timeline.spec.name)]
        others = self.players if None in self.players else self.players[1:]
        return [name for name in dict.fromkeys(others) if name is not None and name not in offered]

    def _frame(self, number: int, seat: int, all_open: bool) -> ViewingFrame:
        timeline, moves = self.timeline, len(self.timeline.moves)
        game, is_over = timeline.position(number := min(number, moves)), timeline.position(moves).over
        coming = timeline.moves[number : number + 1] if all_open or game.to_move == seat else []
        next_move = single_moves(game, coming, timeline.biddings[game.to_move or 0])
        names = ["you" if name is None else name for name in self.players] + [""] * game.spec.seats
        ends = [timeline.end_of_deal(end) for end in timeline.ends if end.number == number and not game.over]
        return {
            **scene(game, seat, names, all_open=all_open, facts=messages(timeline, number)),
            "title": self._title,
            "number": number,
            "moves": moves,
            "goes_on": bool(self._agents) and not is_over,
            "is_unfinished": not (self._agents or is_over),
            "lacking": self.lacking(),
            "told": self._told(number, seat, all_open),
            "next": next_move[0] if next_move else None,
            "deal_end": scene(ends[0], seat, names, all_open=all_open) if ends else None,
            "sheet": score_sheet(timeline, number),
            "agents": self._roster.playing(game.variant, timeline.biddings[seat]),
            "rules": lesson_in(game.spec, game.rule_options, timeline.biddings[seat]),
        }

    def recount(self, deal: int, seat: int) -> ShownRecount:
        with self._scale.in_use():
            return recount_of(self.timeline, deal, self._checked(seat))

    def thoughts(self, number: int, agent: int) -> Thoughts:
        """What an agent would play after so many moves."""
        game = self.timeline.position(whole_number("a move's number", number, 0, len(self.timeline.moves)))
        adviser = self._adviser(agent)
        weights = {} if game.over else adviser.weigh(game)
        with self._scale.in_use():
            return {"moves": weighed(game, weights, adviser.bidding)}

    def values(self, seat: int, agent: int) -> Values:
        """What an agent expects at each of the seat's decisions: the margin of a deal, or the chance to win a match."""
        adviser, numbers, timeline = self._adviser(agent), self._decisions(seat), self.timeline
        rewards: list[float] = []
        for first in range(0, len(numbers), VALUED_AT_ONCE):
            games = [timeline.position(number) for number in numbers[first : first + VALUED_AT_ONCE]]
            batch = envs.batch_of(games, history=bool(adviser.history))
            if not adviser.is_deterministic or (values := adviser.evaluate(batch).values) is None:
                return {"unit": "", "why_none": _why_no_value(adviser), "values": []}
            rewards += values.tolist()
        if (last := timeline.position(moves := len(timeline.moves))).over and numbers:
            pay(last.state_array[0], paid := np.zeros(last.spec.seats))
            numbers, rewards = [*numbers, moves], [*rewards, float(paid[seat])]
        sides, is_match = timeline.spec.sides, timeline.options.match
        shown = [
            100 * (1 + each * (sides - 1)) / sides
            if is_match
            else each * timeline.spec.points_per_reward / self._scale.unit
            for each in rewards
        ]
        return {
            "unit": "% to win" if is_match else "points",
            "why_none": "",
            "values": list(zip(numbers, shown, strict=True)),
        }

    def review(self, seat: int, helpers: Helpers) -> Review:
        """Judge some more of the seat's decisions, and give all so far."""
        numbers, judged = self._decisions(seat), self._reviews.setdefault(seat, {})
        deadline = time.monotonic() + SLICE_SECONDS
        for number in numbers:
            if number not in judged and time.monotonic() < deadline:
                game, bidding = self.timeline.position(number), self.timeline.biddings[seat]
                decision = helpers.run(_judged, game, self.timeline.moves[number], number + 1, bidding)
                judged[number] = _shown(game, decision, self._scale, bidding)
        decisions = [judged[number] for number in numbers if number in judged]
        with self._scale.in_use():
            return {"in_all": len(numbers), "decisions": decisions, "decimals": decimals()}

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


def _why_no_value(agent: Agent) -> str:
    if isinstance(agent, NoisyPolicy) and not agent.is_deterministic:
        return "A bot's value is that of its best play, and this one makes other moves too."
    if isinstance(agent, InHelper | Search):
        return "A search compares moves. Ask the bot that it stands on."
    if agent.trained_with is None:
        return "Only a trained bot has one."
    return "Its training did not teach it the value of this kind of game."


def _shown(game: envs.Game, decision: arena.Decision, scale: Scale, bidding: str | None) -> ShownDecision:
    with scale.in_use():
        move, best = single_moves(game, [decision.move, decision.best], bidding)
        (low, high), loss = decision.interval, scaled(decision.loss)
        decision = replace(
            decision, loss=loss, interval=(scaled(low), scaled(high)), unbiased_loss=scaled(decision.unbiased_loss)
        )
    is_moot = False
    if game.rule_options.match:
        chance = MatchEquity(game.variant, **game.options).chances([game.scores])[
            0, (game.to_move or 0) % game.spec.sides
        ]
        is_moot = bool(min(chance, 1 - chance) < ALL_BUT_DECIDED)
    return ShownDecision(**vars(decision), played=move, better=best, is_moot=is_moot)


_search = cache(reviewer)


def _judged(game: envs.Game, move: str, number: int, bidding: str | None) -> arena.Decision:
    return judge(_search(search_for(bidding)), game, move, number)


def prepare_review(variant: str, options: dict[str, Any], bidding: str | None) -> None:
    """A helper's first search under these rules takes some seconds, to learn its beliefs."""
    _search(search_for(bidding)).choose(envs.new_game(variant, seed=0, **options))
