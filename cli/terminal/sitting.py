"""A person's sitting at a table: one game against agents, saved after every move."""

import sys
from collections import Counter
from contextlib import suppress
from functools import cached_property

from meldzoo.agents import Agent, AgentFault, load
from meldzoo.cli.terminal.saved_game import SavedGame
from meldzoo.cli.terminal.screen import Screen
from meldzoo.cli.terminal.typing_moves import moves_meant
from meldzoo.common.checks import brief
from meldzoo.common.console import shell_word
from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.envs import Game

HELP = """\
Type a move, or its number. A card alone plays or discards it, a verb may be cut short, and ; parts several moves.
  hint   what the bot would do      rules  how the game is played
  moves  every legal move           table  the table again
  quit   save and leave"""
MOST_MOVES_SHOWN = 40
MOST_HINTS = 3


class _Leaving(Exception):
    """The person has quit, or there is no more input."""


class Sitting:
    def __init__(self, saved: SavedGame, players: list[Agent | None], adviser: Agent | None) -> None:
        """The person's seat has None for a player."""
        self._saved, self._game, self._players, self._given_adviser = saved, saved.game, players, adviser
        self._seat, self._screen = players.index(None), Screen()

    def run(self) -> None:
        game, screen, path = self._game, self._screen, shell_word(self._saved.path)
        self._saved.save()
        screen.say("Type a move or its number; or hint, rules, help, quit.", "dim")
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  Importing it gives `input` its editing keys.
        try:
            while (seat := game.to_move) is not None:
                if player := self._players[seat]:
                    self._play(player.choose(game))
                else:
                    self._ask()
        except (_Leaving, KeyboardInterrupt):
            screen.say()
            print(f"The game is saved. Carry on with: meldzoo play --resume {path}")
        else:
            screen.table(game.table(self._seat))
            print(f"See it again with: meldzoo replay {path}")

    def _ask(self) -> None:
        """Until the person has moved."""
        game, screen = self._game, self._screen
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
                case "hint" | "h":
                    self._hint()
                case "rules":
                    screen.say(game._variant.engine.RULES)
                    screen.say(f"\nThis game: {', '.join(f'{name}={value}' for name, value in game._options)}")
                case "moves":
                    screen.moves(game.legal_moves())
                case "table":
                    self._show_table()
                case _:
                    if self._play_line(line):
                        return

    def _play_line(self, line: str) -> bool:
        """Make the moves of a line as far as they can be made, and say whether there were any."""
        moved = False
        while line.strip("; "):
            try:
                if self._game.to_move != self._seat:
                    raise IllegalMove(f"your turn is over before {brief(line.strip('; '))}")
                moves, line = moves_meant(self._game, line)
            except BadInput as fault:
                self._screen.say(f"No: {fault}.", "italic")
                break
            for move in moves:
                self._play(move)
            moved = True
        return moved

    def _show_table(self) -> None:
        self._screen.table(self._game.table(self._seat))
        self._screen.moves(self._game.legal_moves(), MOST_MOVES_SHOWN)

    @cached_property
    def _adviser(self) -> Agent:
        return self._given_adviser or load("champion")

    def _hint(self) -> None:
        try:
            self._screen.say(f"Hint from {self._adviser.name}: {advice(self._adviser, self._game)}")
        except AgentFault as fault:
            self._screen.say(f"No hint: {fault}.", "italic")

    def _play(self, move: str) -> None:
        game, seat = self._game, self._game.to_move
        before = game.table(self._seat)
        self._saved.play(move)
        after = game.table(self._seat)
        if told := game._variant.engine.tell(before, move):
            player = self._players[seat or 0]
            self._screen.say(f"Seat {seat} ({player.name if player else 'you'}) {told}.")
        if game.over or after["deal"] != before["deal"]:
            self._screen.score(after)
            return
        gained: Counter[str] = Counter(after["hand"]) - Counter(before["hand"])
        if any(card not in (told or "") or seat != self._seat for card in gained):
            self._screen.say(f"You get {' '.join(gained.elements())}.")


def advice(adviser: Agent, game: Game) -> str:
    """The best few moves, with the adviser's own figures: points if it has action values, and else probabilities."""
    if shortfalls := adviser._shortfalls(game):
        (best, _), *others = sorted(shortfalls.items(), key=lambda each: each[1])[:MOST_HINTS]
        return best + "".join(f"; or {move} ({points:.1f} points less)" for move, points in others)
    (best, sure), *others = sorted(adviser.weigh(game).items(), key=lambda each: -each[1])[:MOST_HINTS]
    return f"{best} ({sure:.0%} sure)" + "".join(
        f"; or {move} ({chance:.0%})" for move, chance in others if chance >= 0.01
    )
