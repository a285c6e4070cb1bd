"""`from_events`: play the reported moves through the true rules, in worlds that are chosen to allow each of them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs.core.contracts import Reconstruction
from meldzoo.envs.core.events import LOG, Event
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import ALLOWED, NO_CARD, NOBODY, Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game
from meldzoo.envs.history.loops import NO_ACTION
from meldzoo.envs.history.of_game import Entry, History, entries_of, watched
from meldzoo.envs.reconstruction.exchanges import one_by_one
from meldzoo.envs.reconstruction.loops import (
    ANY_ACTION,
    COLUMNS,
    DEALING,
    FAILED,
    LOGGED,
    NO_MOVE,
    TOTAL,
    UNREPORTED,
    fit_loop,
)
from meldzoo.envs.reconstruction.mismatches import first_mismatch, may_omit_cards
from meldzoo.envs.reconstruction.reports import BadEvent, Report, reports
from meldzoo.envs.registry import spec
from meldzoo.envs.seeds import Purpose, checked_seed, streams

MOST_EVENTS = 50_000
# Exchanges of two cards before events are called impossible. They take about a second.
TRIES = 400_000
NO_REPORT, NO_NUMBERS = np.empty((0, len(COLUMNS)), np.int64), np.empty((0, 3), np.int64)
WHO_AND_WHAT = itemgetter("seat", "kind")


def from_events(
    variant: str,
    seat: int,
    events: Sequence[Mapping[str, Any]],
    *,
    seed: int | None = None,
    scores: Sequence[int] | None = None,
    **options: Any,
) -> Game:
    """A game in which `seat` has watched just these `events`, with the cards that it cannot know dealt by `seed`.

    The events are as `Game.events(seat)` gives them, in that `variant` under those rule `options`. The seat's
    observation, table, features and legal moves are those of the true game, so any agent can choose its move. With
    `match=True` the events may begin with the current deal, and `scores` then has each side's points before it.

    Events that no deal could have given raise a ValueError. It names the event, counting from 1, and the rule. So
    do events that leave out something which the seat must have seen.
    """
    found = spec(variant)
    rules, seed = found.keyword_options(options), checked_seed(seed)
    seat = whole_number("seat", seat, 0, found.seats - 1)
    if not (game := found.definition.reconstruction):
        raise BadInput(f"{found.name} cannot be made from events: its definition has no reconstruction")
    if not isinstance(events, list | tuple) or not events:
        raise BadInput(f"the events are a list that begins with a deal, not {brief(events)}")
    if len(events) > MOST_EVENTS:
        raise BadInput(f"there may be {MOST_EVENTS:,} events, not {len(events):,}: begin with the current deal")
    world = _World(found, game, rules, seat, _opening_scores(found, rules, scores))
    reported = reports(found, found.pack_under(rules), game, seat, events)
    for (_, kind), alike in groupby(reported, lambda each: WHO_AND_WHAT(each.first)):
        run = list(alike)
        if kind in game.face_down_kinds and (due := world.cards_to_exchange()):
            run = one_by_one(found, seat, run, due, is_last=run[-1].next_number > len(events))
        for report in run:
            world.follow(report)
    return world.game(len(events)).resample(seat, seed)


def _opening_scores(variant: Variant, options: MatchOptions, scores: Any) -> tuple[int, ...]:
    """A match goes on past its target while the lead is shared."""
    with suppress(BadInput):
        given = variant.checked_scores(options.model_copy(update={"target": 2 * 10**9}), scores)
        if given and given.count(max(given)) > 1:
            return given
    return variant.checked_scores(options, scores)


class _World:
    """A game that agrees with the reports so far. Its hidden cards are arranged anew whenever a report needs it."""

    def __init__(
        self, variant: Variant, game: Reconstruction, options: MatchOptions, seat: int, scores: tuple[int, ...]
    ) -> None:
        self._variant, self._game, self._options, self._seat = variant, game, options, seat
        self._fit = fit_loop(variant.rules, game, variant.definition.title)
        # The game as it stands, the game after the move that is being tried, and scratch space.
        self._states = variant.blank_states(options, streams(Purpose.RESAMPLE, 0, 3), scores)
        self._states["winner"], self._states["to_move"] = NOBODY, NOBODY
        self._states["scores"] = self._states["first_scores"]
        self._now, self._after, self._state = self._states[:1], self._states[1:2], self._states[0]
        self._room, self._logs = np.empty(len(variant.pack.cards) + variant.actions, np.int64), np.zeros(1, LOG)
        self._kinds = {kind: index for index, kind in enumerate(variant.event_kinds)}
        self._cards = {card: index for index, card in enumerate(variant.cards)}
        self._entries: list[Entry] = []
        self._past: list[tuple[int, States]] = []  # In this deal, each report's number and the game after it.

    def follow(self, report: Report) -> None:
        try:
            action = self._dealing(report) if report.first["kind"] == "deal" else self._action(report)
            rows, numbers = self._rows(report), self._numbers(report)
            made = self._fit(self._states, self._seat, action, rows, numbers, TRIES, self._room, self._logs)
            if made == FAILED:
                raise self._failure(report, action)
        except BadEvent:
            self._check_past()
            raise
        entries = [
            entry.of_move(self._variant, self._game.unnoticed_action, 0) if place and entry.kind == "pass" else entry
            for place, entry in enumerate(
                entries_of(self._variant, self._logs, NO_ACTION if action == DEALING else made, self._after)
            )
        ]
        self._check_nothing_is_invented(report, entries)
        if entries[-1].kind == "score":
            self._check_past()
        self._entries += entries
        self._now[:] = self._after
        if entries[-1].kind == "score":
            self._past.clear()
        else:
            self._past.append((report.number, self._now.take([0])))

    def game(self, events: int) -> Game:
        self._check_past()
        if self._state.to_move == NOBODY and not self._is_over:
            raise BadEvent(events + 1, "the match goes on, so a deal must come here, and is missing")
        variant, states = self._variant, self._now.copy()
        own, public = watched(self._entries, self._seat), watched(self._entries, variant.seats)
        by_seat = tuple(own if seat == self._seat else public for seat in range(variant.seats + 1))
        return Game(variant, self._options, states, history=History(states, by_seat))

    def cards_to_exchange(self) -> int:
        is_under_way = self._state.to_move != NOBODY
        return int(self._variant.presentation.table(self._state, self._seat)["to_exchange"]) if is_under_way else 0

    def _check_nothing_is_invented(self, report: Report, entries: list[Entry]) -> None:
        """The move has been made, and has logged these `entries`."""
        move, field = report.first, self._variant.presentation.card_field
        if field in entries[0].details and "number" not in move and move["seat"] != self._seat:
            problem = f"all of its cards were on the table already, so seat {self._seat} saw a second copy of one laid"
            raise BadEvent(report.number, f'{problem}: send that card, like "{field}": "{entries[0].cards[0]}"')
        has_ended = entries[-1].kind == "score"
        if has_ended and self._variant.definition.penalty_item and not len(self._numbers(report)):
            raise BadEvent(report.number, "this ends the deal, so it needs its penalties, or a score after it")
        for event in report.events:
            if event["kind"] == "score" and not has_ended:
                raise BadEvent(event["place"], "a score cannot come here, since the deal has not ended")

    @property
    def _is_over(self) -> bool:
        state = self._state
        goes_on = state.match and state.winner == NOBODY and not state.truncated
        return bool(state.deals and state.to_move == NOBODY and not goes_on)

    def _dealing(self, report: Report) -> int:
        state, dealer = self._state, report.first["seat"]
        if self._is_over or state.to_move != NOBODY:
            raise BadEvent(report.number, "the game is over" if self._is_over else "the current deal has not ended")
        if not state.deals:
            state.dealer = dealer
        elif dealer != (due := (state.dealer + 1) % self._variant.seats):
            raise BadEvent(report.number, f"the deal passes to the left, so seat {due} deals, and not seat {dealer}")
        return DEALING

    def _action(self, report: Report) -> int:
        event, mover = report.first, int(self._state.to_move)
        if mover == NOBODY:
            raise BadEvent(report.number, "the game is over" if self._is_over else "a new deal must come first")
        if event["seat"] != mover:
            raise BadEvent(report.number, f"it is the turn of seat {mover}, and not of seat {event['seat']}")
        is_face_down = event["kind"] in self._game.face_down_kinds and mover != self._seat
        if is_face_down and event["move"] is None:
            return ANY_ACTION
        if is_face_down:
            raise BadEvent(report.number, f"seat {self._seat} cannot see the card in a {event['kind']} by seat {mover}")
        try:
            action = self._read(event)
        except BadInput as fault:
            raise BadEvent(report.number, fault) from None
        if mover == self._seat and self._variant.rule_loops.refusal(self._now, action) != ALLOWED:
            raise self._refusal(report, action)
        return action

    def _read(self, event: Event) -> int:
        read_move, move = self._variant.presentation.read_move, event["move"]
        texts = self._game.moves_meant(self._state, event) if move is None else [move]
        if len(texts) == 1:
            try:
                return read_move(self._state, texts[0])
            except BadInput as fault:
                raise BadInput(f"{brief(texts[0])}: {fault}") from None
        actions = set()
        for text in texts:
            with suppress(BadInput):
                actions.add(read_move(self._state, text))
        if len(actions) != 1:
            fitting = "more than one move fits" if actions else "no move fits"
            raise BadInput(f"this {event['kind']} needs its move, since {fitting} the cards {event['cards']}")
        return actions.pop()

    def _rows(self, report: Report) -> Indices:
        rows = []
        for event in report.events:
            if event["kind"] != "score":
                seat, kind, cards = event["seat"], self._kinds[event["kind"]], event["cards"]
                rows.append((seat, kind, UNREPORTED if not cards and may_omit_cards(event) else NO_CARD, 0))
                rows += [(seat, kind, self._cards[card], 0) for card in cards]
        return np.array(rows, np.int64)

    def _numbers(self, report: Report) -> Indices:
        definition, rows = self._variant.definition, []
        for event in report.events:
            rows += [(side, TOTAL, points) for side, points in enumerate(event.get("scores", ()))]
            rows += [(0, LOGGED, event["number"])] if "number" in event else []
            if definition.penalty_item:
                item = definition.score_items.index(definition.penalty_item)
                rows += [(side, item, -points) for side, points in enumerate(event.get("penalties", ()))]
        return np.array(rows, np.int64) if rows else NO_NUMBERS

    def _failure(self, report: Report, action: int) -> BadEvent:
        if self._logs["length"].item():
            entries = watched(entries_of(self._variant, self._logs, NO_ACTION, self._after), self._seat)
            mismatch = first_mismatch(report, [entry.as_event() for entry in entries], self._seat)
            return mismatch or self._contradiction(report.number)
        is_refused = action >= 0 and self._variant.rule_loops.refusal(self._now, action) != ALLOWED
        return self._refusal(report, action) if is_refused else self._contradiction(report.number)

    def _refusal(self, report: Report, action: int) -> BadEvent:
        event, refusal = report.first, self._variant.rule_loops.refusal(self._now, action)
        move = event["move"] or " ".join([event["kind"], *event["cards"]])
        reason = self._variant.presentation.explain(self._state, action, refusal)
        whatever = "" if event["seat"] == self._seat else ", with any hand that it could have"
        return BadEvent(report.number, f"the rules refuse seat {event['seat']} {brief(move)}{whatever}: {reason}")

    def _contradiction(self, number: int) -> BadEvent:
        return BadEvent(number, f"no hands agree both with it and with the earlier events: {self._game.hidden_rules}")

    def _check_past(self) -> None:
        """The moves were fitted one at a time. Find the first, if any, after which no world agrees with all of them."""
        if self._past and self._is_impossible(self._past[-1]):
            first = bisect_left(self._past, True, hi=len(self._past) - 1, key=self._is_impossible)
            raise self._contradiction(self._past[first][0]) from None

    def _is_impossible(self, past: tuple[int, States]) -> bool:
        states, logs = past[1].repeat(3), np.zeros(1, LOG)
        return self._fit(states, self._seat, NO_MOVE, NO_REPORT, NO_NUMBERS, TRIES, self._room, logs) == FAILED
