"""What a seat sees of the table, as data and as text."""

from functools import lru_cache

import numpy as np

from meldzoo.envs.auction_pinochle.rules.bags import Bag, names_in, total
from meldzoo.envs.auction_pinochle.rules.knowledge import known, put_away_as_seen, received_as_seen
from meldzoo.envs.auction_pinochle.rules.melds import MELD_TABLE, count_melds
from meldzoo.envs.auction_pinochle.rules.state import GIVING, NO_SUIT, PHASES, PLAYING, PUTTING_AWAY, bid_at
from meldzoo.envs.core.bits import has
from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import NOBODY, State, stock_size
from meldzoo.envs.tricks.presentation import trick_lines, trick_table

REMEMBERED = 4096


def hand(state: State, seat: int) -> list[str]:
    return _names(state.hand[seat])


def table(state: State, seat: int) -> Table:
    exchanged = {GIVING: state.received, PUTTING_AWAY: state.put_away}.get(state.phase)
    cards = state.hand[seat].tolist()
    return {
        "phase": PHASES[state.phase],
        "bid": int(state.bid),
        "declarer": None if state.declarer == NOBODY else int(state.declarer),
        "trump": None if state.trump == NO_SUIT else SUITS[state.trump],
        "stock": int(stock_size(state)),
        "to_exchange": 0 if exchanged is None else int(state.exchange - total(exchanged)),
        "received": _names(received_as_seen(state, seat)),
        "put_away": _names(put_away_as_seen(state, seat)),
        "meld_by_trump": None
        if state.phase == PLAYING
        else {suit: _meld(state, cards, index) for index, suit in enumerate(SUITS)},
        **trick_table(state),
        "melds": state.melds[: state.sides].tolist(),
        "trick_points": state.trick_points[: state.sides].tolist(),
        "seats": [_seat(state, seat, other) for other in range(state.seats)],
    }


def _seat(state: State, seat: int, other: int) -> Table:
    shown = state.shown[other].tolist()
    return {
        "cards": total(state.hand[other]),
        "bids": [int(bid_at(state, level)) for level, bidder in enumerate(state.bidders.tolist()) if bidder == other],
        "passed": bool(has(state.passed, other)),
        "meld": _meld(state, shown, max(0, int(state.trump))),
        "shown": _names(shown),
        "known": _names(known(state, seat, other)),
        "lacks": _names([state.lacks[other]]),
        "played": _names(state.played[other]),
    }


def _names(bag: Bag) -> list[str]:
    return list(_cached_names(tuple(bag.tolist() if isinstance(bag, np.ndarray) else bag)))


def _meld(state: State, bag: Bag, trump: int) -> int:
    return _cached_meld(tuple(bag), trump, state.meld_table.tobytes())


# From one move to the next, most of a table's cards lie where they lay.
_cached_names = lru_cache(REMEMBERED)(names_in)


@lru_cache(REMEMBERED)
def _cached_meld(bag: Bag, trump: int, meld_table: bytes) -> int:
    return int(count_melds(bag, trump, np.frombuffer(meld_table, MELD_TABLE).view(np.recarray)[0])[0])


def calls_of(seat: Table) -> str:
    """A seat's part in the auction, like "bid 250, 270, passed"."""
    bids = ", ".join(str(scaled(bid)) for bid in seat["bids"])
    return ", ".join([f"bid {bids}"] * bool(bids) + ["passed"] * seat["passed"])


def contract_of(table: Table) -> str:
    if table["phase"] == "bidding":
        return f"Seat {table['declarer']} has bid {scaled(table['bid'])}" if table["bid"] else "Nobody has bid"
    trumps = f", in {SUIT_NAMES[SUITS.index(table['trump'])]}" if table["trump"] else ""
    return f"Seat {table['declarer']} declares at {scaled(table['bid'])}{trumps}"


def exchanged(table: Table) -> dict[str, list[str]]:
    """By name, those of the cards that changed hands which the seat has seen."""
    names = ("Widow", "Buried") if len(table["seats"]) == 3 else ("Given", "Given back")
    return {name: table[field] for name, field in zip(names, ("received", "put_away"), strict=True) if table[field]}


def own_meld(table: Table) -> str:
    """Before the melds are shown."""
    melds = table["meld_by_trump"]
    if table["trump"]:
        return f"Your meld is {scaled(melds[table['trump']])}"
    return "Your meld by trumps: " + ", ".join(
        f"{name} {scaled(melds[suit])}" for suit, name in zip(SUITS, SUIT_NAMES, strict=True)
    )


def view(table: Table) -> list[str]:
    lines, sides = [f"{contract_of(table)}."], len(table["scores"])
    for number, seat in enumerate(table["seats"]):
        facts = [f"{seat['cards']} card{'s' * (seat['cards'] != 1)}", calls_of(seat)]
        if table["phase"] == "playing":
            facts += [
                f"melded {scaled(seat['meld'])}",
                f"holds {' '.join(seat['known'])}" * (bool(seat["known"]) and number != table["seat"]),
            ]
        lines.append(f"Seat {number}: {'; '.join(filter(None, facts))}")
    lines += [f"{name}: {' '.join(cards)}" for name, cards in exchanged(table).items()]
    if table["phase"] != "playing":
        return [*lines, f"{own_meld(table)}."] + [f"{table['to_exchange']} to go."] * (table["to_exchange"] > 0)
    for side in range(sides):
        owner = "Your side" if side == table["seat"] % sides else f"Seat {side}'s side"
        lines.append(
            f"{owner} has {scaled(table['melds'][side])} in meld and {scaled(table['trick_points'][side])} in tricks."
        )
    return lines + trick_lines(table)
