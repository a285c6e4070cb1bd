"""What a seat sees of the table, as data and as text."""

from functools import lru_cache
from typing import NamedTuple

from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.state import NO_CARD, State, stock_size
from meldzoo.envs.pinella.notation import laid_in, names_in_meld
from meldzoo.envs.pinella.rules.cards import PACK, names_in
from meldzoo.envs.pinella.rules.melds import KIND_NAMES, NO_MELD, POKER, SESTA, Meld
from meldzoo.envs.pinella.rules.points import meld_points


class Scale(NamedTuple):
    """As much of a state as `meld_points` reads, in a form that a cache can keep."""

    points: tuple[int, ...]
    point_planes: tuple[int, ...]
    sesta_length: int


def hand(state: State, seat: int) -> list[str]:
    return names_in(state.hand[seat])


def table(state: State, seat: int) -> Table:
    scale = Scale(tuple(state.points.tolist()), tuple(state.point_planes.tolist()), int(state.sesta_length))
    return {
        "stock": int(stock_size(state)),
        "pile": PACK.write(state.pile[: state.pile_size]),
        "melds": [_meld(scale, meld) for meld in laid_in(state).melds],
        "laying": bool(state.laying),
        "just_opened": bool(state.just_opened),
        "owed": _name(state.owed),
        "freed_from": None if state.freed_from == NO_MELD else int(state.freed_from) + 1,
        "discards": int(state.discards),
        "seats": [_seat(state, other) for other in range(state.seats)],
    } | ({"lacking": [lacking(state, side) for side in range(state.sides)]} if state.close_needs else {})


def lacking(state: State, side: int) -> list[str]:
    """What closing needs, and the side has not laid."""
    return [name for name, need in (("sesta", SESTA), ("poker", POKER)) if state.lacking[side] & need]


def _name(card: int) -> str | None:
    return None if card == NO_CARD else PACK.names[card]


def _meld(scale: Scale, meld: Meld) -> Table:
    names, points = _names_and_points(scale, meld)
    return {"side": meld.side, "kind": KIND_NAMES[meld.kind], "cards": list(names), "points": points}


@lru_cache(4096)  # From one move to the next, most melds stay as they are.
def _names_and_points(scale: Scale, meld: Meld) -> tuple[list[str], int]:
    return names_in_meld(meld), int(meld_points(scale, meld))


def _seat(state: State, seat: int) -> Table:
    return {
        "cards": int(state.hand_size[seat]),
        "opened": bool(state.opened[seat]),
        "last_discard": _name(state.last_discard[seat]),
        **{field: names_in(state[field][seat]) for field in ("known", "discarded", "taken")},
    }


def view(table: Table) -> list[str]:
    lines = []
    for number, seat in enumerate(table["seats"]):
        facts = [f"{seat['cards']} card{'s' * (seat['cards'] != 1)}"] + ["not opened"] * (not seat["opened"])
        if seat["known"] and number != table["seat"]:
            facts.append(f"holds {' '.join(seat['known'])}")
        lines.append(f"Seat {number}: {'; '.join(facts)}")
    sides = len(table["scores"])
    for side in range(sides):
        melds = [(number, meld) for number, meld in enumerate(table["melds"], 1) if meld["side"] == side]
        if melds:
            owner = "Your melds" if side == table["seat"] % sides else f"Seat {side}'s melds"
            lines.append(f"{owner}, {sum(meld['points'] for _, meld in melds)} points:")
            lines += [f"{number:>4}) {' '.join(meld['cards'])}, for {meld['points']}" for number, meld in melds]
    for side, needs in enumerate(table.get("lacking", ())):
        owner = "your side" if side == table["seat"] % sides else f"seat {side}'s side"
        lines += [f"To close, {owner} needs a {' and a '.join(needs)}."] * bool(needs)
    lines.append(f"Stock: {table['stock']}. Pile, top last: {' '.join(table['pile']) or 'empty'}")
    return lines + [f"{table['owed']} is owed."] * bool(table["owed"])
