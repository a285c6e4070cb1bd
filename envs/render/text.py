"""A seat's table, as data and as text: the part that all games share, around the part that the game gives."""

from collections.abc import Sequence

from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import NOBODY, State
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.registry import spec
from meldzoo.envs.render.snapshot import Snapshot


def table_of(variant: Variant, state: State, seat: int) -> Table:
    state = Snapshot(state)
    over = int(state.to_move) == NOBODY
    items = variant.definition.score_items
    last_score = [dict(zip(items, points, strict=True)) for points in state.last_score[: variant.sides].tolist()]
    return {
        "variant": variant.name,
        "seat": seat,
        "deal": int(state.deals),
        "dealer": int(state.dealer),
        "to_move": None if over else int(state.to_move),
        "winner": int(state.winner) if over and state.winner != NOBODY else None,
        "scores": state.scores[: variant.sides].tolist(),
        "target": int(state.target) if state.match else None,
        "last_score": last_score if over or state.deals > 1 else None,
        "hand": variant.presentation.hand(state, seat),
        **variant.presentation.table(state, seat),
    }


def side_name(variant: Variant, side: int) -> str:
    seats = range(side, variant.seats, variant.sides)
    return f"seat{'s' * (len(seats) > 1)} {' and '.join(map(str, seats))}"


def status_of(table: Table) -> str:
    if table["to_move"] is not None:
        return "Your move" if table["to_move"] == table["seat"] else f"Seat {table['to_move']} to move"
    winner = table["winner"]
    return f"Over: {'nobody' if winner is None else side_name(spec(table['variant']), winner)} won"


def why_it_won(variant: Variant, winner: int | None, scores: Sequence[int]) -> str:
    """Nothing, unless another side has as high a score."""
    is_behind = winner is not None and sum(score >= scores[winner] for score in scores) > 1
    return variant.presentation.tabletop.won_from_behind * is_behind


def view_of(table: Table) -> str:
    """Draw a table from its data alone, so that the text can show nothing more."""
    variant = spec(table["variant"])
    match = f", deal {table['deal']} of a match to {scaled(table['target'])}" if table["target"] else ""
    return "\n".join(
        [
            f"{variant.name}{match}. You are seat {table['seat']}, and seat {table['dealer']} dealt.",
            "Scores: "
            + ", ".join(
                f"{scaled(score)} for {side_name(variant, side)}" for side, score in enumerate(table["scores"])
            ),
            *variant.presentation.view(table),
            f"Your hand: {' '.join(table['hand']) or 'empty'}",
            f"{status_of(table)}.",
        ]
    )
