"""A session in a terminal: it shows the table, asks for moves, and saves the game after each."""

import sys
from collections.abc import Sequence
from contextlib import suppress

from meldzoo.agents import AgentFault
from meldzoo.common.console import shell_word
from meldzoo.common.errors import BadInput
from meldzoo.envs.core.scale import scaled, scaled_move
from meldzoo.envs.text.prompt import rules_in_force
from meldzoo.play.saved_game import SavedGame
from meldzoo.play.session import Advice, Session, Update
from meldzoo.play.terminal.screen import Screen

HELP = """\
Type a move, or its number. A card alone plays or discards it, a verb may be cut short, and ; parts several moves.
  hint   what the bot would do      rules  how the game is played
  moves  every legal move           table  the table again
  quit   save and leave"""
MOST_MOVES_SHOWN = 40
MOST_HINTS = 3


class _Leaving(Exception):
    """The person has quit, or there is no more input."""


class Prompt:
    def __init__(self, session: Session, saved: SavedGame) -> None:
        self._session, self._saved, self._game = session, saved, session.game
        self._screen = Screen(session.scale)

    def run(self) -> None:
        session, screen, path = self._session, self._screen, shell_word(self._saved.path)
        self._saved.save(session.record())
        screen.say("Type a move or its number; or hint, rules, help, quit.", "dim")
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  Importing it gives `input` its editing keys.
        try:
            while not self._game.over:
                for update in session.advance():
                    self._save_and_show(update)
                if session.awaits_person:
                    self._ask()
        except (_Leaving, KeyboardInterrupt):
            screen.say()
            print(f"The game is saved. Carry on with: meldzoo play --resume {path}")
        else:
            screen.table(self._game.table(session.seat))
            print(f"See it again with: meldzoo replay {path}")

    def _ask(self) -> None:
        """Until the person has moved."""
        game, screen = self._game, self._screen
        lone_words = {move.partition(" ")[2].lower() for move in game.legal_moves()}  # So h may name hearts.
        self._show_table()
        while True:
            try:
                line = input("> ")
            except EOFError:
                raise _Leaving from None
            if not sys.stdin.isatty():
                print(line.encode("ascii", "replace").decode())
            match line.strip().lower():
                case "":
                    continue
                case "quit" | "q" | "exit":
                    raise _Leaving
                case "help" | "?":
                    screen.say(HELP)
                case "hint" | "h" as word if word not in lone_words:
                    self._hint()
                case "rules":
                    self._show_rules()
                case "moves":
                    self._show_moves(None)
                case "table":
                    self._show_table()
                case _:
                    if self._play_line(line):
                        return

    def _play_line(self, line: str) -> bool:
        """Make the moves of a line as far as they can be made, and say whether there were any."""
        updates, moved = self._session.play_line(line), False
        while True:
            try:
                update = next(updates, None)
            except BadInput as fault:
                self._screen.say(f"No: {fault}.", "italic")
                update = None
            if update is None:
                return moved
            self._save_and_show(update)
            moved = True

    def _show_table(self) -> None:
        self._screen.table(self._game.table(self._session.seat))
        self._show_moves(MOST_MOVES_SHOWN)

    def _show_moves(self, most: int | None) -> None:
        are_numbered = not self._session.scale.reads_numbers_as_bids(self._game)
        self._screen.moves(self._game.legal_moves(), most, are_numbered=are_numbered)

    def _show_rules(self) -> None:
        game, scale, bidding = self._game, self._session.scale, self._session.biddings[self._session.seat]
        with scale.in_use():
            self._screen.say(rules_in_force(game.spec, game.rule_options))
            for step in game.spec.convention(bidding).steps(game.rule_options) if bidding else ():
                self._screen.say(f"\n{step.title}. {step.text}")
        options = (f"{name}={scale.shown_option(name, value)}" for name, value in game.options.items())
        self._screen.say(f"\nThis game: {', '.join(options)}")

    def _hint(self) -> None:
        try:
            advice = self._session.advice()
            with self._session.scale.in_use():
                self._screen.say(f"Hint from {self._session.adviser.name}: {hint_text(advice)}")
        except AgentFault as fault:
            self._screen.say(f"No hint: {fault}.", "italic")

    def _save_and_show(self, update: Update) -> None:
        self._saved.save(self._session.record())
        if update.narration:
            player = self._session.players[update.seat]
            self._screen.say(f"Seat {update.seat} ({player.name if player else 'you'}) {update.narration}.")
        if update.ends_deal:
            self._screen.score(self._game.table(self._session.seat))
        elif update.received:
            self._screen.say(f"You get {' '.join(update.received)}.")


def hint_text(advice: Sequence[Advice]) -> str:
    best, *others = (each._replace(move=scaled_move(each.move)) for each in advice[:MOST_HINTS])
    if best.probability is None:
        return best.move + "".join(
            f"; or {each.move} ({scaled(each.shortfall or 0):.1f} points less)" for each in others
        )
    likely = (f"; or {move} ({chance:.0%})" for move, chance, _ in others if chance and chance >= 0.01)
    return f"{best.move} ({best.probability:.0%} sure){''.join(likely)}"
