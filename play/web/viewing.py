"""A game that is looked at and not played: a record, or a game between agents that goes on as it is watched."""

import threading
import time
from collections.abc import Sequence
from functools import cache
from typing import Any

from meldzoo import arena, envs
from meldzoo.agents import Agent
from meldzoo.arena.reviewing import judge, reviewer
from meldzoo.common.validation import whole_number
from meldzoo.play.web.answers import Review, ShownDecision, Thoughts, Values, ViewingFrame
from meldzoo.play.web.frames import by_compass, scene, score_sheet, seat_name
from meldzoo.play.web.helpers import Helpers
from meldzoo.play.web.offers import single_moves, weighed
from meldzoo.play.web.roster import InHelper, Roster

SLICE_SECONDS = 0.3  # Slow work is done in slices, a request each. So it shows progress, and stops when the page goes.


class Viewing:
    def __init__(self, game: envs.Game, players: Sequence[str], roster: Roster, agents: Sequence[Agent] = ()) -> None:
        """`game` is at its start. It goes on by `add`, or by its `agents`."""
        self._positions, self._moves = [game], list[str]()
        self._players, self._agents, self._roster = players, agents, roster
        self._advisers: dict[int, Agent] = {}
        self._reviews: dict[int, dict[int, arena.Decision]] = {}
        self._lock = threading.Lock()

    def add(self, move: str) -> None:
        before = self._positions[-1]
        action = before.action_of(move)
        (after := before.copy()).step(action)
        after.events(0)  # Each copy then starts from a history that has caught up.
        self._positions.append(after)  # First, since other threads go by the moves.
        self._moves.append(before.move_of(action))

    def frame(self, number: int, seat: int, all_open: bool) -> ViewingFrame:
        """The table after so many moves, or as near as has been played."""
        self._play_up_to(number)
        number = min(whole_number("a move's number", number, 0, 10**9), len(self._moves))
        game, seat = self._positions[number], self._checked(seat)
        is_open = all_open or game.to_move == seat
        next_move = single_moves(game, self._moves[number : number + 1]) if is_open and not game.over else []
        return {
            **scene(game, seat, self._players, all_open=all_open),
            "number": number,
            "moves": len(self._moves),
            "goes_on": bool(self._agents) and not self._positions[-1].over,
            "told": by_compass(game, self._told(number, seat, all_open)),
            "next": next_move[0] if next_move else None,
            "sheet": score_sheet(game, seat),
            "agents": self._roster.playing(game.variant),
            "rules": game.spec.definition.help(game.rule_options),
        }

    def thoughts(self, number: int, agent: int) -> Thoughts:
        """What an agent would play after so many moves."""
        game = self._positions[whole_number("a move's number", number, 0, len(self._moves))]
        return {"moves": [] if game.over else weighed(game, self._adviser(agent).weigh(game))}

    def values(self, seat: int, agent: int) -> Values:
        """What an agent expects at each of the seat's decisions: the margin of a deal, or the equity of a match."""
        adviser, numbers, first = self._adviser(agent), self._decisions(seat), self._positions[0]
        values = None
        if numbers and not isinstance(adviser, InHelper):
            games = envs.batch_of([self._positions[number] for number in numbers], history=bool(adviser.history))
            values = adviser.evaluate(games).values
        if values is None:
            return {"unit": None, "values": []}
        sides, unit = first.spec.sides, "% to win" if first.rule_options.match else "points"
        shown = (
            100 * (1 + values * (sides - 1)) / sides
            if first.rule_options.match
            else values * first.spec.points_per_reward
        )
        return {"unit": unit, "values": list(zip(numbers, shown.tolist(), strict=True))}

    def review(self, seat: int, helpers: Helpers) -> Review:
        """Judge some more of the seat's decisions, and give all so far."""
        numbers, judged = self._decisions(seat), self._reviews.setdefault(seat, {})
        deadline = time.monotonic() + SLICE_SECONDS
        for number in numbers:
            if number not in judged and time.monotonic() < deadline:
                judged[number] = helpers.run(_judged, self._positions[number], self._moves[number], number + 1)
        decisions = [judged[number] for number in numbers if number in judged]
        return {
            "in_all": len(numbers),
            "decisions": [self._shown(each) for each in decisions],
            "kinds": arena.losses_by_kind([decisions]),
        }

    def record(self) -> dict[str, Any]:
        return self._positions[-1].record()

    def _play_up_to(self, number: int) -> None:
        """One move further, so that a frame can tell what is played next."""
        deadline = time.monotonic() + SLICE_SECONDS
        while self._agents and len(self._moves) <= number and time.monotonic() < deadline:
            with self._lock:
                if (seat := (game := self._positions[-1]).to_move) is None:
                    return
                self.add(self._agents[seat].choose(game))

    def _told(self, number: int, seat: int, all_open: bool) -> str:
        if not number:
            return "The cards are dealt"
        before, after = self._positions[number - 1 : number + 1]
        mover = before.to_move or 0
        watcher = mover if all_open else seat
        events = after.events(watcher, len(before.events(watcher)))
        told = after.spec.presentation.narrate(events) if events else None
        return (
            f"{seat_name(after, mover)} {told or f'says {self._moves[number - 1]}'}" if told or watcher == mover else ""
        )

    def _decisions(self, seat: int) -> list[int]:
        self._checked(seat)
        made = enumerate(self._positions[: len(self._moves)])
        return [number for number, game in made if game.to_move == seat and len(game.legal_actions()) > 1]

    def _shown(self, decision: arena.Decision) -> ShownDecision:
        move, best = single_moves(self._positions[decision.number - 1], [decision.move, decision.best])
        return ShownDecision(**vars(decision), played=move, better=best)

    def _adviser(self, number: int) -> Agent:
        if number not in self._advisers:
            self._advisers[number] = self._roster.load(number, self._positions[0].variant)
        return self._advisers[number]

    def _checked(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self._positions[0].spec.seats - 1)


_search = cache(reviewer)


def _judged(game: envs.Game, move: str, number: int) -> arena.Decision:
    return judge(_search("search"), game, move, number)


def prepare_review(variant: str, options: dict[str, Any]) -> None:
    """A helper's first search under these rules takes some seconds, to learn its beliefs."""
    _search("search").choose(envs.new_game(variant, seed=0, **options))
