"""A game's events as each seat has watched them. They are worked out on demand, by replaying its actions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.events import EVERYONE, LOG, MOST_ROWS, Event
from meldzoo.envs.core.state import NO_CARD, NOBODY, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.history.loops import NO_ACTION


class Entry(NamedTuple):
    """An event, with who knows of it. `details` are for the eyes of its viewers, as its cards are."""

    seat: int | None
    kind: str
    cards: list[str]
    details: dict[str, Any]
    witnesses: int = EVERYONE
    viewers: int = EVERYONE
    action: int = NO_ACTION
    number: int = 0
    """For the event of a move, that move's action and its `move_number`, from which its text is spelled."""

    def of_move(self, variant: Variant, action: int, number: int) -> "Entry":
        details = {"move": variant.presentation.spell_move(action, number)}
        if number and (field := variant.presentation.card_field):
            details[field] = variant.cards[number - 1]
        return Entry(self.seat, self.kind, self.cards, details, self.witnesses, self.viewers, action, number)

    def as_seen_by(self, seat: int) -> "Entry":
        return self if self.viewers >> seat & 1 else Entry(self.seat, self.kind, [], {})

    def as_event(self) -> Event:
        event = {"seat": self.seat, "kind": self.kind, "cards": list(self.cards)}
        for name, value in self.details.items():
            event[name] = list(value) if isinstance(value, tuple) else value
        return event


BySeat = Sequence[tuple[Entry, ...]]
"""What each seat has watched, and last what an onlooker without a seat has."""


class UnreadBySeat(Sequence[tuple[Entry, ...]]):
    """A `BySeat` that calls `read` for a watcher's entries when they are first asked for."""

    def __init__(self, read: Callable[[int], tuple[Entry, ...]], seats: int) -> None:
        self._read, self._watchers, self._known = read, range(seats + 1), dict[int, tuple[Entry, ...]]()

    def __len__(self) -> int:
        return len(self._watchers)

    def __getitem__(self, index: Any) -> Any:
        if (watcher := self._watchers[index]) not in self._known:
            self._known[watcher] = self._read(watcher)
        return self._known[watcher]


def kept_by(by_seat: BySeat, seat: int) -> BySeat:
    """For a resampled world, in which the others' past is only what was there for all to see."""
    return tuple(entries if other == seat else by_seat[-1] for other, entries in enumerate(by_seat))


@dataclass(frozen=True)
class History:
    """It never changes, so the copies of a game can share it."""

    states: States
    """The game after `moves` of its actions. If it has no deals yet, it is still to be dealt."""
    by_seat: BySeat
    moves: int = 0

    @classmethod
    def beginning(cls, variant: Variant, states: States) -> Self:
        return cls(states.take([0]), ((),) * (variant.seats + 1))

    def kept_by(self, seat: int, states: States) -> Self:
        return type(self)(states.take([0]), kept_by(self.by_seat, seat))

    def caught_up(self, variant: Variant, decks: NDArray[np.int8], actions: Sequence[int]) -> Self:
        if self.moves == len(actions) and self.states["deals"].item():
            return self
        states = self.states.take([0]).view(variant.rules.STATE)
        new: list[Entry] = []
        if states["deals"].item() == 0:
            variant.rule_loops.begin(states, decks)
            new += dealing(variant, states)
        for action in actions[self.moves :]:
            new += moving(variant, states, action, decks)[0]
        by_seat = tuple(old + watched(new, seat) for seat, old in enumerate(self.by_seat))
        return replace(self, states=states, by_seat=by_seat, moves=len(actions))


def watched(entries: Sequence[Entry], seat: int) -> tuple[Entry, ...]:
    return tuple(entry.as_seen_by(seat) for entry in entries if entry.witnesses >> seat & 1)


def dealing(variant: Variant, states: States) -> list[Entry]:
    """The events of a game's deal, which has only just been dealt."""
    logs = np.zeros(1, LOG)
    variant.rule_loops.log_deal(states, logs)
    return entries_of(variant, logs, NO_ACTION, states)


def moving(variant: Variant, states: States, action: int, decks: NDArray[np.int8]) -> tuple[list[Entry], States]:
    """Make the move in `states`. Returns its events, and the game before any new deal that followed it."""
    before, after, logs = states.take([0]), states, np.zeros(1, LOG)
    variant.rule_loops.play(states, action, decks)
    if states["deals"].item() != before["deals"].item():
        # The next deal has swept the table, so the move is made again in a match that stops with it.
        after = before.take([0])
        after["max_deals"] = 0
        variant.rule_loops.play(after, action, decks)
    variant.rule_loops.log_move(before, action, after, logs)
    entries = entries_of(variant, logs, int(action), after)
    return entries if after is states else entries + dealing(variant, states), after


def entries_of(variant: Variant, logs: NDArray[Any], action: int, after: States) -> list[Entry]:
    """The logged events of one move, or of dealing, and the score if that has ended the deal."""
    entries = _read(variant, logs)
    if action != NO_ACTION:
        entries[0] = entries[0].of_move(variant, action, logs["number"].item())
    if after["to_move"].item() == NOBODY:
        entries.append(Entry(None, "score", [], {}))
        endings(variant, after)[0].note_in(entries, len(entries) - 1)
    return entries


class Ending(NamedTuple):
    """The numbers that the seats learn at the end of a deal, by side."""

    scores: tuple[int, ...]
    penalties: tuple[int, ...] | None

    def note_in(self, entries: Sequence[Entry], score_index: int) -> None:
        entries[score_index].details["scores"] = self.scores
        if self.penalties is not None and score_index:
            entries[score_index - 1].details["penalties"] = self.penalties


def endings(variant: Variant, states: States) -> list[Ending]:
    """For games whose deal has just ended."""
    scores, definition = states["scores"][:, : variant.sides].tolist(), variant.definition
    if definition.penalty_item is None:
        return [Ending(tuple(each), None) for each in scores]
    penalties = -states["last_score"][:, : variant.sides, definition.score_items.index(definition.penalty_item)]
    return [Ending(*map(tuple, each)) for each in zip(scores, penalties.tolist(), strict=True)]


def _read(variant: Variant, logs: NDArray[Any]) -> list[Entry]:
    if (length := logs["length"].item()) > MOST_ROWS:
        raise OverflowError(f"{variant.name} logged {length} rows at once, and a log holds {MOST_ROWS}")
    entries: list[Entry] = []
    for seat, kind, card, witnesses, viewers in logs["rows"][0, :length].tolist():
        if card == NO_CARD:
            actor = None if seat == NOBODY else seat
            entries.append(Entry(actor, variant.rules.EVENT_KINDS[kind], [], {}, witnesses, viewers))
        else:
            entries[-1].cards.append(variant.pack.names[card])
    return entries
