"""A person's seat at a saved game. The file is the truth: it is written after every move, and read if it changes."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from meldzoo import envs
from meldzoo.common.errors import BadInput
from meldzoo.envs.records import Record, checked_record
from meldzoo.envs.render.scenes import scenes
from meldzoo.play.saved_game import open_saved_game
from meldzoo.play.seating import players_of
from meldzoo.play.session import Session, Update
from meldzoo.play.typed_moves import moves_meant
from meldzoo.play.web.answers import Hint, Offers, PlayingFrame
from meldzoo.play.web.frames import by_compass, scene, score_sheet
from meldzoo.play.web.offers import offers_for, refusal, single_moves, weighed
from meldzoo.play.web.roster import Roster

LOG_LINES = 80


class Seat:
    """A request says `at` which moment it was made, and is ignored if the game has gone on. So no move is made twice.

    A moment is the number of events that the person has watched, since that of the moves would tell of unseen ones.
    """

    def __init__(self, path: Path, roster: Roster) -> None:
        self._path, self._roster, self._lock = path, roster, threading.Lock()
        self._open()

    def frame(self) -> PlayingFrame:
        with self._current():
            return self._frame()

    def advance(self, at: int) -> PlayingFrame:
        """One move of an agent."""
        return self._move(at, lambda session: [] if session.awaits_person else [next(session.advance())])

    def play(self, at: int, moves: Sequence[str]) -> PlayingFrame:
        """All of the moves, or none."""

        def make(session: Session) -> list[Update]:
            self._check_turn()
            return [session.play(move) for move in moves_meant(session.game, ";".join(moves))[0]]

        return self._move(at, make)

    def offers(self, cards: Sequence[str], target: str) -> Offers:
        with self._current() as session:
            self._check_turn()
            found = offers_for(session.game, cards)
            fits = any(target in ("", each.target) for each in found)
            why_not = None if fits else refusal(session.game, cards, target)
            return {"at": self._at(), "offers": found, "refusal": why_not and by_compass(session.game, why_not)}

    def hint(self) -> Hint:
        with self._current() as session:
            self._check_turn()
            return {"at": self._at(), "moves": weighed(session.game, session.adviser.weigh(session.game))}

    def rules(self) -> tuple[str, dict[str, Any]]:
        """The variant and its options."""
        with self._current() as session:
            return session.game.variant, session.game.options

    def finished_record(self) -> Record:
        with self._current() as session:
            if not session.game.over:
                raise BadInput("the record tells every card, so it is shown only once the game is over")
            return checked_record(session.record() | {"players": self._saved.players})

    def _open(self) -> None:
        saved = open_saved_game(self._path)
        offered = {seat: name for seat, name in enumerate(saved.players) if name and name in self._roster.names}
        players = players_of(saved, offered, None, self._roster.networks)
        session = Session(saved.game, [agent and self._roster.set_apart(agent) for agent in players])
        self._log = [each.caption for each in scenes(checked_record(session.record()), session.seat)]
        self._saved, self._session, self._is_saved = saved, session, True
        self._caveats = session.caveats()
        self._deal_end: envs.Game | None = None
        if updates := session.pass_unnoticed():
            self._save(updates)

    @contextmanager
    def _current(self) -> Iterator[Session]:
        with self._lock:
            if not self._is_saved or self._saved.has_changed():
                self._open()
            yield self._session

    def _move(self, at: int, make: Callable[[Session], list[Update]]) -> PlayingFrame:
        with self._current() as session:
            if at == self._at() and not session.game.over:
                before, self._deal_end = session.game.copy(), None
                try:
                    updates = make(session)
                    if any(each.ends_deal for each in updates) and not session.game.over:
                        self._deal_end = _end_of_deal(before, session.game.actions[len(before.actions) :])
                    self._save(updates + session.pass_unnoticed())
                except BaseException:
                    self._is_saved = session.game.actions == before.actions
                    raise
            return self._frame()

    def _save(self, updates: Iterable[Update]) -> None:
        self._saved.save(self._session.record())
        self._log += [f"Seat {each.seat} {each.narration}" for each in updates if each.narration]

    def _check_turn(self) -> None:
        if not self._session.awaits_person:
            raise BadInput("it is not your turn")

    def _at(self) -> int:
        return len(self._session.game.events(self._session.seat))

    def _frame(self) -> PlayingFrame:
        session, game = self._session, self._session.game
        names = ["you" if name is None else name for name in self._saved.players]
        offers = single_moves(game, game.legal_moves()) if session.awaits_person else []
        return {
            **scene(game, session.seat, names),
            "at": self._at(),
            "offers": [each for each in offers if not each.cards],
            "playable": sorted({card for each in offers for card in each.cards}),
            "log": [by_compass(game, line) for line in self._log[-LOG_LINES:]],
            "sheet": score_sheet(game, session.seat),
            "deal_end": scene(self._deal_end, session.seat, names) if self._deal_end else None,
            "caveats": self._caveats,
            "rules": game.spec.definition.help(game.rule_options),
        }


def _end_of_deal(before: envs.Game, actions: Sequence[int]) -> envs.Game:
    """In a match, the move that ends a deal also deals the next. This is the table between the two."""
    game = envs.batch_of([before]).copy(match=False).game(0)
    for action in actions:
        game.step(action)
    return game
