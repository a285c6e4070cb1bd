"""What the page is sent to draw. All of it is made from one seat's table and events, unless the hands are open."""

import re
from collections.abc import Sequence
from dataclasses import replace

from meldzoo.envs import Game
from meldzoo.envs.core.tabletop import FACE_DOWN, Board, Zone
from meldzoo.play.web.answers import Scene, ShownBoard, ShownSeat, TrickCard

COMPASS = {2: ("South", "North"), 3: ("South", "West", "East"), 4: ("South", "West", "North", "East")}


def seat_name(game: Game, seat: int) -> str:
    return COMPASS[game.spec.seats][seat]


def by_compass(game: Game, text: str) -> str:
    """The game's own text, with the seats named as card players name them."""
    return re.sub(r"\b[Ss]eat (\d)\b", lambda found: seat_name(game, int(found[1])), text)


def side_names(game: Game) -> list[str]:
    seats, sides = game.spec.seats, game.spec.sides
    return [" and ".join(seat_name(game, seat) for seat in range(side, seats, sides)) for side in range(sides)]


def scene(game: Game, seat: int, players: Sequence[str], *, all_open: bool = False, facts: Sequence[str] = ()) -> Scene:
    table, presentation, state = game.table(seat), game.spec.presentation, game.state_array[0]
    lay_out = presentation.tabletop.board
    board = lay_out(table) if lay_out else Board(facts=presentation.view(table))
    board = replace(board, facts=[*board.facts, *presentation.tabletop.standing(state, seat), *facts])
    if table["to_move"] == seat and (duty := presentation.tabletop.duty(state)):
        board = replace(board, prompt=duty)
    seats: list[ShownSeat] = []
    for other, held in enumerate(table["seats"]):
        known = game.hand(other) if all_open or other == seat else held["known"]
        seats.append(
            {
                "name": seat_name(game, other),
                "player": players[other],
                "cards": [*known, *[FACE_DOWN] * (held["cards"] - len(known))],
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
        "board": _shown_board(game, board),
    }


def _shown_board(game: Game, board: Board) -> ShownBoard:
    trick = [TrickCard(seat=play["seat"], card=play["card"]) for play in board.trick or ()]
    return {
        "facts": [by_compass(game, fact) for fact in board.facts],
        "prompt": by_compass(game, board.prompt),
        "notes": {seat: [by_compass(game, note) for note in notes] for seat, notes in board.notes.items()},
        "zones": [_shown_zone(game, zone) for zone in board.zones],
        "trick": None if board.trick is None else trick,
        "marks": [(card, by_compass(game, word)) for card, word in board.marks],
        "picks": board.picks,
        "picked": board.picked,
    }


def _shown_zone(game: Game, zone: Zone) -> Zone:
    spreads = [replace(spread, label=by_compass(game, spread.label)) for spread in zone.spreads]
    return replace(zone, label=by_compass(game, zone.label), spreads=spreads)
