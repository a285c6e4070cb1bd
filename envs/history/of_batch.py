"""The events of a batch's games, as numbers for a network.

Each seat has rows of its own, and so has an onlooker without a seat. A copy for one seat can thus drop all that the
others alone have seen.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.events import LOG
from meldzoo.envs.core.state import NO_CARD, NOBODY, Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.history.loops import BEGINS, COLUMNS, MOST_KEPT, NO_ACTION, SEAT, history_loops
from meldzoo.envs.history.of_game import BySeat, Ending, Entry, History, endings, kept_by

PADDING = -1
GROWTH = 64  # Rows by which the room grows.


@dataclass
class BatchHistory:
    variant: Variant
    watched: NDArray[np.int16]
    """[games, watchers, room, COLUMNS]: a ring of MOST_KEPT rows, of which only the part in use is there."""
    counts: Indices
    """[games, watchers]: the rows ever appended."""
    endings: NDArray[np.object_]
    """[games]: for each, a tuple with an `Ending` for each of its `score` events."""

    @classmethod
    def blank(cls, variant: Variant, games: int) -> Self:
        shape = games, variant.seats + 1
        no_endings = np.empty(games, np.object_)
        no_endings.fill(())
        return cls(variant, np.zeros((*shape, GROWTH, len(COLUMNS)), np.int16), np.zeros(shape, np.int64), no_endings)

    @classmethod
    def dealt(cls, variant: Variant, states: States) -> Self:
        """For games that have only just been dealt."""
        history = cls.blank(variant, len(states))
        history.append_deals(states, np.arange(len(states)))
        return history

    @classmethod
    def of_entries(cls, variant: Variant, games: Sequence[BySeat]) -> Self:
        history = cls.blank(variant, len(games))
        kinds = {kind: index for index, kind in enumerate(variant.event_kinds)}
        cards = {card: index for index, card in enumerate(variant.cards)}
        for game, by_seat in enumerate(games):
            history.endings[game] = tuple(
                Ending(entry.details["scores"], before.details.get("penalties"))
                for before, entry in pairwise(by_seat[-1])
                if entry.kind == "score"
            )
            for watcher, entries in enumerate(by_seat):
                rows = [
                    (NOBODY if entry.seat is None else entry.seat, kinds[entry.kind], cards.get(card, NO_CARD))
                    + ((False, NO_ACTION, 0) if at else (True, entry.action, entry.number))
                    for entry in entries[-MOST_KEPT:]
                    for at, card in enumerate(entry.cards or [""])
                ][-MOST_KEPT:]
                history.make_room(len(rows))
                history.watched[game, watcher, : len(rows)] = np.reshape(rows, (-1, len(COLUMNS)))
                history.counts[game, watcher] = len(rows)
        return history

    def last(self, seats: Indices, length: int) -> Indices:
        """[games, length, 3]: the last rows of a seat in each game, with the seats counted from that one."""
        games = np.arange(len(seats))
        places = self.counts[games, seats, None] + np.arange(-length, 0)
        rows = self.watched[games[:, None], seats[:, None], places.clip(0) % MOST_KEPT, :BEGINS].astype(np.int64)
        actors = rows[..., SEAT]
        actors[:] = np.where(actors == NOBODY, NOBODY, (actors - seats[:, None]) % self.variant.seats)
        rows[places < 0] = PADDING
        return rows

    def entries(self, watcher: int) -> tuple[Entry, ...]:
        """Those of the first game."""
        variant, entries, count = self.variant, list[Entry](), self.counts[0, watcher]
        rows = self.watched[0, watcher, np.arange(max(0, count - MOST_KEPT), count) % MOST_KEPT].tolist()
        kinds, cards = variant.event_kinds, variant.cards
        for seat, kind, card, begins, action, number in rows:
            if begins:
                entry = Entry(None if seat == NOBODY else seat, kinds[kind], [], {})
                entries.append(entry if action == NO_ACTION else entry.of_move(variant, action, number))
            if entries and card != NO_CARD:
                entries[-1].cards.append(cards[card])
        # The oldest rows may have made way, so the scores are matched to their events from the end.
        scorings = [index for index, entry in enumerate(entries) if entry.kind == "score"]
        for index, ending in zip(reversed(scorings), reversed(self.endings[0]), strict=False):
            ending.note_in(entries, index)
        return tuple(entries)

    def take(self, rows: Indices) -> Self:
        return replace(
            self, watched=self.watched.take(rows, axis=0), counts=self.counts[rows], endings=self.endings[rows]
        )

    def put(self, rows: Indices, other: Self) -> None:
        self.make_room(room := other.watched.shape[2])
        self.watched[rows, :, :room], self.counts[rows] = other.watched, other.counts
        self.endings[rows] = other.endings

    def kept_by(self, seats: Indices) -> Self:
        """For resampled worlds, in which the others' past is only what was there for all to see."""
        watchers, games = np.arange(self.variant.seats + 1), np.arange(len(seats))[:, None]
        sources = np.where(watchers == seats[:, None], watchers, self.variant.seats)
        return replace(
            self, watched=self.watched[games, sources], counts=self.counts[games, sources], endings=self.endings.copy()
        )

    def append_step(self, before: States, actions: Indices, now: States, done: NDArray[np.bool_]) -> None:
        """Append the events of a step that led from `before` to `now`. The games that are `done` have begun anew."""
        after, dealt = now, np.flatnonzero(done | (now["deals"] != before["deals"]))
        if len(dealt):
            # The next deal has swept the table, so the move is made again in a match that stops with it.
            after, again, variant = now.take(np.arange(len(now))), before.take(dealt), self.variant
            again["max_deals"], ended = 0, np.empty_like(again)
            unread = np.zeros((len(dealt), variant.seats), np.float32), np.zeros(len(dealt), np.bool_)
            variant.rule_loops.step(again, actions[dealt], variant.no_decks, *unread, ended, np.empty_like(dealt))
            after.put(dealt, ended)
            for row, ending in zip(dealt.tolist(), endings(variant, ended), strict=True):
                self.endings[row] = () if done[row] else (*self.endings[row][-MOST_KEPT:], ending)
        self._append(
            history_loops(self.variant.rules, self.variant.definition.title).append_moves, before, actions, after
        )
        self.counts[done] = 0
        self.append_deals(now, dealt)

    def append_deals(self, states: States, rows: Indices) -> None:
        self._append(history_loops(self.variant.rules, self.variant.definition.title).append_deals, states, rows)

    def make_room(self, rows: int) -> bool:
        """Says whether it had to."""
        lacking = min(rows + -rows % GROWTH, MOST_KEPT) - self.watched.shape[2]
        if lacking > 0:
            self.watched = np.pad(self.watched, [(0, 0), (0, 0), (0, lacking), (0, 0)])
        return lacking > 0

    def _append(self, loop: Callable[..., None], *arguments: NDArray[np.generic]) -> None:
        while True:
            loop(*arguments, np.zeros(1, LOG), self.watched, counts := self.counts.copy())
            if not self.make_room(int(counts.max(initial=0))):
                self.counts = counts
                return


@dataclass(frozen=True)
class UnreadHistory:
    """The events of the games that a batch was made of. They are worked out only if they are asked for."""

    readers: Sequence[Callable[[], History]]
    games: Indices
    """[n]: which of the `readers` each row has."""
    keepers: Indices | None = None
    """[n]: in resampled worlds, the seats that keep their past."""

    def take(self, rows: Indices) -> Self:
        return replace(self, games=self.games[rows], keepers=None if self.keepers is None else self.keepers[rows])

    def kept_by(self, seats: Indices) -> Self:
        return replace(self, keepers=seats.copy())

    def entries(self, row: int) -> BySeat:
        by_seat = self.readers[self.games[row]]().by_seat
        return by_seat if self.keepers is None else kept_by(by_seat, self.keepers[row])

    def read(self, variant: Variant) -> BatchHistory:
        games, rows = np.unique(self.games, return_inverse=True)
        history = BatchHistory.of_entries(variant, [self.readers[game]().by_seat for game in games]).take(rows)
        return history if self.keepers is None else history.kept_by(self.keepers)
