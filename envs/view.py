"""A seat's table, as data and as text: the part that all games share, around the part that the engine gives."""

from meldzoo.envs.contract import Table
from meldzoo.envs.state import NOBODY, State
from meldzoo.envs.variants import Variant, find_variant


def table_of(variant: Variant, state: State, seat: int) -> Table:
    over = int(state.to_move) == NOBODY
    return {
        "variant": variant.name,
        "seat": seat,
        "deal": int(state.deals),
        "dealer": int(state.dealer),
        "to_move": None if over else int(state.to_move),
        "winner": int(state.winner) if over and state.winner != NOBODY else None,
        "scores": state.scores[: variant.sides].tolist(),
        "target": int(state.target) if state.match else None,
        "hand": variant.engine.hand(state, seat),
        **variant.engine.table(state, seat),
    }


def view_of(table: Table) -> str:
    """Draw a table from its data alone, so that the text can show nothing more."""
    variant = find_variant(table["variant"])

    def side_name(side: int) -> str:
        seats = range(side, variant.seats, variant.sides)
        return f"seat{'s' * (len(seats) > 1)} {' and '.join(map(str, seats))}"

    if table["to_move"] is not None:
        status = "Your move" if table["to_move"] == table["seat"] else f"Seat {table['to_move']} to move"
    else:
        status = f"Over: {'nobody' if table['winner'] is None else side_name(table['winner'])} won"
    match = f", deal {table['deal']} of a match to {table['target']}" if table["target"] else ""
    return "\n".join(
        [
            f"{variant.name}{match}. You are seat {table['seat']}, and seat {table['dealer']} dealt.",
            "Scores: " + ", ".join(f"{score} for {side_name(side)}" for side, score in enumerate(table["scores"])),
            *variant.engine.view(table),
            f"Your hand: {' '.join(table['hand']) or 'empty'}",
            f"{status}.",
        ]
    )
