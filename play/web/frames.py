"""What the page is sent to draw. All of it is made from one seat's table and events, unless the hands are open."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from meldzoo.envs import Game
from meldzoo.envs.core.tabletop import FACE_DOWN, Board

Json = dict[str, Any]

COMPASS = {2: ("South", "North"), 3: ("South", "West", "East"), 4: ("South", "West", "North", "East")}


def seat_name(game: Game, seat: int) -> str:
    return COMPASS[game.spec.seats][seat]


def by_compass(game: Game, words: Any) -> Any:
    """The game's own text, at any depth, with the seats named as card players name them."""
    if isinstance(words, str):
        return re.sub(r"\b[Ss]eat (\d)\b", lambda found: seat_name(game, int(found[1])), words)
    if isinstance(words, Mapping):
        return {key: by_compass(game, value) for key, value in words.items()}
    return [by_compass(game, each) for each in words] if isinstance(words, list | tuple) else words


def side_names(game: Game) -> list[str]:
    seats, sides = game.spec.seats, game.spec.sides
    return [" and ".join(seat_name(game, seat) for seat in range(side, seats, sides)) for side in range(sides)]


def scene(game: Game, seat: int, players: Sequence[str], *, all_open: bool = False) -> Json:
    table, presentation = game.table(seat), game.spec.presentation
    lay_out = presentation.tabletop.board
    board = lay_out(table) if lay_out else Board(facts=presentation.view(table))
    seats = []
    for other, facts in enumerate(table["seats"]):
        known = game.hand(other) if all_open or other == seat else facts["known"]
        seats.append(
            {
                "name": seat_name(game, other),
                "player": players[other],
                "cards": [*known, *[FACE_DOWN] * (facts["cards"] - len(known))],
                "notes": board.notes.get(other, []),
                "is_partner": other != seat and (other - seat) % game.spec.sides == 0,
            }
        )
    return {
        "variant": game.variant,
        "seat": seat,
        "to_move": table["to_move"],
        "dealer": table["dealer"],
        "seats": seats,
        "ranks": game.spec.pack.ranks,
        "board": by_compass(game, asdict(board)),
    }


def score_sheet(game: Game, seat: int) -> Json:
    table, sides = game.table(seat), side_names(game)
    winner = "Nobody" if game.winner is None else sides[game.winner]
    return {
        "sides": sides,
        "scores": table["scores"],
        "target": table["target"],
        "deals": [event["scores"] for event in game.events(seat) if event["kind"] == "score"],
        "last_deal": table["last_score"],
        "result": f"{winner} won" if game.over else None,
    }
