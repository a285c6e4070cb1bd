"""From what a person types to legal moves."""

import re

from meldzoo.common.validation import brief
from meldzoo.envs import Game, IllegalMove
from meldzoo.envs.core.cards import tidy

MOST_SUGGESTED = 6
AMOUNT = re.compile(r"[0-9]{3,}")  # Where moves name one, as bids do, it is never a move's number.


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
    legal, words = game.legal_moves(), re.sub(r"10(?=[SHDC])", "T", tidy(text)).split()
    with_amounts = {move.split()[0].upper() for move in legal if AMOUNT.fullmatch(move.partition(" ")[2])}
    if with_amounts and AMOUNT.fullmatch(" ".join(words)):
        words[:0] = with_amounts
    if len(words) == 1 and words[0].isascii() and words[0].isdigit():
        if not 1 <= int(words[0][:9]) <= len(legal):
            raise IllegalMove(f"the moves are numbered from 1 to {len(legal)}")
        return [legal[int(words[0]) - 1]]
    verbs = {verb for move in legal if (verb := move.split()[0].upper()).startswith("".join(words[:1]))}
    if len(verbs) == 1:
        words[:1] = verbs
    # Its first words may do, or for a move of one card just that card.
    matches = [move for move in legal if (full := move.upper().split())[: len(words)] == words or full[1:] == words]
    if len(matches) > 1:
        raise IllegalMove(
            f"that could be {', '.join(matches[:MOST_SUGGESTED])}{', ...' * (len(matches) > MOST_SUGGESTED)}"
        )
    if not matches and len(words) == 1 and words[0] in game.spec.pack.names:
        words.insert(0, game.spec.presentation.card_verb)  # So that the rules say why not.
    words[:1] = [word.lower() for word in words[:1]]
    return matches or _first_legal(
        game, game.spec.presentation.spell_out(game.table(game.to_move or 0), " ".join(words))
    )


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
