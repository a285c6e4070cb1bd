"""A person's sitting at a table: one game against agents, saved after every move."""

import shlex
import sys
from collections import Counter
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from meldzoo.agents import Agent, load
from meldzoo.cli.terminal.screen import Screen
from meldzoo.cli.terminal.typing_moves import moves_meant
from meldzoo.envs import Game
from meldzoo.envs.records import write_record

HELP = """\
Type a move, or its number. A card alone plays or discards it, a verb may be cut short, and ; parts several moves.
  hint   what the bot would do      rules  how the game is played
  moves  every legal move           table  the table again
  quit   save and leave"""
MOST_MOVES_SHOWN = 40
MOST_HINTS = 3


class Sitting:
    def __init__(self, game: Game, players: list[Agent | None], path: Path, adviser: Agent | None) -> None:
        """The person's seat has None for a player."""
        self._game, self._players, self._path, self._given_adviser = game, players, path, adviser
        self._seat, self._screen = players.index(None), Screen()
        self._record = game.record() | {"players": [player and player.name for player in players]}

    def run(self) -> None:
        game, screen = self._game, self._screen
        write_record(self._path, self._record)
        screen.say("Type a move or its number; or hint, rules, help, quit.", "dim")
        if sys.stdin.isatty():
            with suppress(ImportError):
                import readline  # noqa: F401  Importing it gives `input` its editing keys.
        try:
            while (seat := game.to_move) is not None:
                player = self._players[seat]
                for move in self._ask() if player is None else [player.choose(game)]:
                    self._play(move)
        except (EOFError, KeyboardInterrupt):
            screen.say()
            print(f"The game is saved. Carry on with: meldzoo play --resume {shlex.quote(str(self._path))}")
        else:
            screen.table(game.table(self._seat))
            print(f"See it again with: meldzoo replay {shlex.quote(str(self._path))}")

    def _ask(self) -> list[str]:
        game, screen = self._game, self._screen
        self._show_table()
        while True:
            line = input("> ")
            if not sys.stdin.isatty():
                print(line.encode("ascii", "replace").decode())
            match line.strip().lower():
                case "":
                    continue
                case "quit" | "q" | "exit":
                    raise EOFError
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
                    try:
                        return moves_meant(game, line)
                    except ValueError as fault:
                        screen.say(f"No: {fault}.", "italic")

    def _show_table(self) -> None:
        self._screen.table(self._game.table(self._seat))
        self._screen.moves(self._game.legal_moves(), MOST_MOVES_SHOWN)

    @cached_property
    def _adviser(self) -> Agent:
        return self._given_adviser or load("champion")

    def _hint(self) -> None:
        best, *others = sorted(self._adviser.weigh(self._game).items(), key=lambda each: -each[1])[:MOST_HINTS]
        rest = "".join(f"; or {move} ({chance:.0%})" for move, chance in others if chance >= 0.01)
        self._screen.say(f"Hint from {self._adviser.name}: {best[0]} ({best[1]:.0%} sure){rest}")

    def _play(self, move: str) -> None:
        game, seat = self._game, self._game.to_move
        before = game.table(self._seat)
        game.play(move)
        self._record["moves"].append(move)
        write_record(self._path, self._record)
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
