"""A person's seat at a saved game. The file is the truth: it is written after every move, and read if it changes."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from meldzoo import envs
from meldzoo.common.errors import BadInput
from meldzoo.envs.records import Record, checked_record
from meldzoo.envs.text.prompt import lesson_in
from meldzoo.play.saved_game import open_saved_game
from meldzoo.play.seating import players_of
from meldzoo.play.session import Session, Update
from meldzoo.play.timeline import Timeline
from meldzoo.play.typed_moves import moves_meant
from meldzoo.play.web.answers import Hint, Offers, PlayingFrame, ShownRecount
from meldzoo.play.web.frames import by_compass, scene
from meldzoo.play.web.offers import all_offers, hint, offers_for, refusal
from meldzoo.play.web.roster import Roster
from meldzoo.play.web.sheets import recount_of, score_sheet
from meldzoo.play.web.telling import log_of, messages


@contextmanager
def saving(what_is_undone: str) -> Iterator[None]:
    """Tell of a full or read-only disk in a player's words."""
    try:
        yield
    except OSError as fault:
        cause = (fault.strerror or str(fault)).lower()
        raise OSError(
            f"{what_is_undone}, because the folder {Path.cwd()} cannot be written: {cause}. "
            "Nothing is lost. Put that right, and try again"
        ) from None


class Seat:
    """A request says `at` which moment it was made, and is ignored if the game has gone on. So no move is made twice.

    A moment is the number of events that the person has watched, since that of the moves would tell of unseen ones.
    """

    def __init__(self, path: Path, roster: Roster, *, clubs_scale: bool) -> None:
        self._path, self._roster, self._clubs_scale, self._lock = path, roster, clubs_scale, threading.Lock()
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
        with self._current() as session, session.scale.in_use():
            self._check_turn()
            found = offers_for(session.game, cards)
            # Cards that can only be discarded may have been picked for a laying that is forbidden.
            fits = any(each.target == target if target else each.target != "pile" for each in found)
            why_not = None if fits else refusal(session.game, cards, target)
            return {"at": self._at(), "offers": found, "refusal": why_not and by_compass(session.game, why_not)}

    def hint(self) -> Hint:
        with self._current() as session, session.scale.in_use():
            self._check_turn()
            return {"at": self._at(), "moves": hint(session.game, session.adviser)}

    def recount(self, deal: int) -> ShownRecount:
        with self._current() as session, session.scale.in_use():
            return recount_of(self._timeline, deal, session.seat)

    def rules(self) -> tuple[str, dict[str, Any], str | None]:
        """The variant, its options, and the person's convention of bidding."""
        with self._current() as session:
            return session.game.variant, session.game.options, session.biddings[session.seat]

    def finished_record(self) -> Record:
        with self._current() as session:
            if not session.game.over:
                raise BadInput("the record tells every card, so it is shown only once the game is over")
            return checked_record(session.record() | {"players": self._saved.players})

    def _open(self) -> None:
        saved = open_saved_game(self._path)
        offered = {seat: name for seat, name in enumerate(saved.players) if name and name in self._roster.names}
        players = players_of(saved, offered, None, self._roster.networks)
        session = Session(
            saved.game, [agent and self._roster.set_apart(agent) for agent in players], clubs_scale=self._clubs_scale
        )
        self._saved, self._session, self._is_saved = saved, session, False
        self._timeline, self._caveats = (
            Timeline(envs.replay(session.record() | {"moves": []}), saved.players),
            session.caveats(),
        )
        self._keep(has_moved=bool(session.pass_unnoticed()))

    @contextmanager
    def _current(self) -> Iterator[Session]:
        with self._lock:
            if not self._is_saved or self._saved.has_changed():
                self._open()
            yield self._session

    def _move(self, at: int, make: Callable[[Session], list[Update]]) -> PlayingFrame:
        with self._current() as session:
            if at == self._at() and not session.game.over:
                moves = len(session.game.actions)
                try:
                    make(session)
                    session.pass_unnoticed()
                finally:
                    self._is_saved = len(session.game.actions) == moves
                self._keep(has_moved=not self._is_saved)
            return self._frame()

    def _keep(self, *, has_moved: bool) -> None:
        """If saving fails, the next request goes back to what the file holds."""
        record = self._session.record()
        if has_moved:
            with saving("The move was not made"):
                self._saved.save(record)
        for move in record["moves"][len(self._timeline.moves) :]:
            self._timeline.add(move)
        self._is_saved = True

    def _check_turn(self) -> None:
        if not self._session.awaits_person:
            raise BadInput("it is not your turn")

    def _at(self) -> int:
        return len(self._session.game.events(self._session.seat))

    def _frame(self) -> PlayingFrame:
        session, game, timeline = self._session, self._session.game, self._timeline
        names, bidding = (
            ["you" if name is None else name for name in self._saved.players],
            session.biddings[session.seat],
        )
        ends = [end for end in timeline.ends[-1:] if end.number == len(timeline.moves) and not game.over]
        with session.scale.in_use():
            offers = all_offers(game, bidding) if session.awaits_person else []
            return {
                **scene(game, session.seat, names, facts=messages(timeline, len(timeline.moves))),
                "at": self._at(),
                "offers": [each for each in offers if not each.cards],
                "playable": sorted({card for each in offers for card in each.cards}),
                "log": log_of(timeline, session.seat),
                "sheet": score_sheet(timeline, len(timeline.moves)),
                "deal_end": scene(timeline.end_of_deal(ends[0]), session.seat, names) if ends else None,
                "caveats": self._caveats,
                "rules": lesson_in(game.spec, game.rule_options, bidding),
            }
