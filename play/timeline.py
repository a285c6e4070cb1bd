"""Every position of a game, in memory that grows in step with its moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from meldzoo.envs import Game
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.state import NOBODY, States
from meldzoo.envs.history.loops import MOST_KEPT
from meldzoo.envs.history.of_game import Entry, History, UnreadBySeat, dealing, moving, watched
from meldzoo.play.conventions import biddings


class EndOfDeal(NamedTuple):
    number: int
    """That of the position which follows it."""
    states: States
    """The table as the deal left it."""
    entries: slice


class Timeline:
    """Position 0 is the first deal, and position n follows the nth move."""

    def __init__(self, game: Game, players: Sequence[str | None] = ()) -> None:
        """The game has made no move yet. The `players`' names say who bids by a convention."""
        self.biddings = biddings(game.spec, players)
        self.spec, self.options, self._id, self._record = game.spec, game.rule_options, game.id, game.record()
        self._decks = self.spec.pack_under(game.rule_options).read_decks(self._record["decks"])
        self._states = [game.state_array.take([0])]
        self._entries = dealing(self.spec, game.state_array)
        self._firsts = [0, len(self._entries)]  # The events that led to position n begin at `_firsts[n]`.
        self.ends: list[EndOfDeal] = []
        self.moves: list[str] = []
        self.choosers: list[int | None] = []
        """For each move, the seat that made it, or None if it had no choice."""
        self._note_ends(0, game.state_array, game.state_array)

    def add(self, move: str) -> None:
        before = self.position(len(self.moves))
        action, states = before.action_of(move), before.state_array.take([0])
        entries, after = moving(self.spec, states, action, self._decks)
        self._entries += entries
        self._firsts.append(len(self._entries))
        self._states.append(states)
        self._note_ends(len(self.moves) + 1, after, states)
        self.choosers.append(before.to_move if len(before.legal_actions()) > 1 else None)
        self.moves.append(entries[0].details["move"])  # Last, since other threads go by the moves.

    def position(self, number: int) -> Game:
        """It has its latest events, and no record."""
        return self._game(self._states[number], self._firsts[number + 1])

    def end_of_deal(self, end: EndOfDeal) -> Game:
        return self._game(end.states, end.entries.stop)

    def events(self, number: int, seat: int) -> list[Event]:
        """Those by which the seat watched the game come to that position from the one before."""
        return self.events_in(slice(*self._firsts[number : number + 2]), seat)

    def events_in(self, entries: slice, seat: int) -> list[Event]:
        return [entry.as_event() for entry in watched(self._entries[entries], seat)]

    def record(self) -> dict[str, Any]:
        return self._record | {"moves": list(self.moves)}

    def _game(self, states: States, entries: int) -> Game:
        history = History(states, UnreadBySeat(_Unread(self._entries, entries), self.spec.seats))
        return Game(self.spec, self.options, states.take([0]), game_id=self._id, history=history)

    def _note_ends(self, number: int, *states: States) -> None:
        """A move can end two deals, if the next one's dealer counts out by the turned card."""
        scorings = [
            at + 1 for at in range(self._firsts[number], len(self._entries)) if self._entries[at].kind == "score"
        ]
        for stop, ended in zip(scorings, (each for each in states if each["to_move"].item() == NOBODY), strict=False):
            self.ends.append(EndOfDeal(number, ended, slice(self.ends[-1].entries.stop if self.ends else 0, stop)))


@dataclass(frozen=True)
class _Unread:
    """Works a position's events out only if they are asked for. Another process is sent none that came later."""

    entries: list[Entry]
    stop: int

    def __call__(self, watcher: int) -> tuple[Entry, ...]:
        return watched(self._latest(), watcher)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (latest := self._latest(), len(latest))

    def _latest(self) -> list[Entry]:
        return self.entries[max(0, self.stop - MOST_KEPT) : self.stop]
