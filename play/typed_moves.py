"""From what a person types to legal moves."""

import re

from meldzoo.common.validation import brief
from meldzoo.envs import Game, IllegalMove
from meldzoo.envs.text.answers import FIRST_PERSON, answers_in
from meldzoo.envs.text.parsing import Reader, only_one
from meldzoo.envs.text.words import words_of

NUMBER = re.compile(r"[0-9]{1,2}")  # A longer one is a bid.


def moves_meant(game: Game, line: str) -> tuple[list[str], str]:
    """The moves of a line, all of them legal in turn, and the rest of the line. The game is left as it is.

    The moves end with any that turns up a hidden card. The rest may be read only once they have been made, since its
    refusal could tell that card.
    """
    trial, moves, parts = game.copy(), [], [part for part in line.split(";") if part.strip()]
    while parts and not trial.over and not _has_seen_more(trial, game):
        if trial.to_move != game.to_move:
            raise IllegalMove(f"your turn would be over before {brief(parts[0].strip())}")
        for move in _one_part(trial, parts.pop(0).replace(",", " ")):
            trial.play(move)
            moves.append(move)
    return moves, ";".join(parts)


def _has_seen_more(trial: Game, game: Game) -> bool:
    """By a card that is dealt, or by what the others show within the seat's own turn."""
    seat = game.to_move or 0
    by_others = (event["seat"] != seat for event in trial.events(seat, len(game.events(seat))))
    return trial.dealt_so_far() != game.dealt_so_far() or (trial.to_move == seat and any(by_others))


def _one_part(game: Game, text: str) -> list[str]:
    """Beyond what `Game.parse` reads, a person may type a move's number, its beginning, or a short cut for several."""
    reader = Reader(game)
    if NUMBER.fullmatch(number := text.strip()):
        if not 1 <= int(number) <= len(reader.legal):
            raise IllegalMove(f"the moves are numbered from 1 to {len(reader.legal)}")
        return [[*reader.legal][int(number) - 1]]
    words = words_of(FIRST_PERSON.sub("", answers_in(text).last))
    if without_verb := [move for move, full in reader.legal.items() if words and full[1:] == words]:
        return [only_one(without_verb)]
    if len(verbs := [verb for verb in reader.verbs if words and verb.startswith(words[0])]) == 1:
        words[0] = verbs[0]
    verb, *others = words = reader.plain(words) or [""]
    if not others and verb in reader.verbs:
        return [only_one([move for move, full in reader.legal.items() if full[0] == verb])]
    spelt = " ".join([verb.lower(), *others])
    ways = game.spec.presentation.spell_out(game.table(game.to_move or 0), spelt)
    return [reader.move(words)] if ways == [[spelt]] else _first_legal(game, ways)


def _first_legal(game: Game, ways: list[list[str]]) -> list[str]:
    """The first way whose moves are all legal. If there is none, the fault is that of the way that gets furthest."""
    faults = []
    for way in ways:
        trial, moves = game.copy(), []
        try:
            for text in way:
                moves.append(trial.move_of(trial.action_of(text)))
                trial.play(moves[-1])
        except IllegalMove as fault:
            faults.append((len(moves), fault))
        else:
            return moves
    raise max(faults, key=lambda each: each[0])[1]
