"""What a seat sees of the table, as data and as text."""

from meldzoo.envs.core.bits import size
from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.state import NO_CARD, NOBODY, State, stock_size
from meldzoo.envs.pinochle.rules.cards import PACK, names_in
from meldzoo.envs.pinochle.rules.declaring import spent_cards
from meldzoo.envs.pinochle.rules.melds import TYPE_NAMES
from meldzoo.envs.pinochle.rules.state import DECLARING, FOLLOWING
from meldzoo.envs.tricks.presentation import trick_lines, trick_table


def hand(state: State, seat: int) -> list[str]:
    return names_in(state.hand[seat])


def table(state: State, seat: int) -> Table:
    return {
        "trump": SUITS[state.trump],
        "turned": PACK.names[state.turned],
        "upcard": None if state.upcard == NO_CARD else PACK.names[state.upcard],
        "dix_giver": None if state.dix_giver == NOBODY else int(state.dix_giver),
        "stock": int(stock_size(state)),
        "must_follow": bool(state.phase == FOLLOWING),
        "declaring": bool(state.phase == DECLARING and seat == state.to_move),
        **trick_table(state),
        "pending": state.pending[: state.sides].tolist(),
        "seats": [_seat(state, other) for other in range(state.seats)],
    }


def _seat(state: State, seat: int) -> Table:
    types = TYPE_NAMES if state.seats == 2 else ()
    return {
        "cards": size(state.hand[seat]),
        **{field: names_in(state[field][seat]) for field in ("laid", "shown", "known", "lacks", "played")},
        "spent": {name: names_in(spent_cards(state, seat, meld_type)) for meld_type, name in enumerate(types)},
    }


def view(table: Table) -> list[str]:
    stock = f" Cards in the stock: {table['stock']}. The upcard: {table['upcard']}." if table["upcard"] else ""
    lines = [f"Trumps are {SUIT_NAMES[SUITS.index(table['trump'])]}.{stock}"]
    for number, seat in enumerate(table["seats"]):
        facts = [f"{seat['cards']} card{'s' * (seat['cards'] != 1)}"]
        if seat["laid"]:
            facts.append(f"laid {' '.join(seat['laid'])}")
        facts += [f"{' '.join(cards)} can serve in no other {kind}" for kind, cards in seat["spent"].items() if cards]
        if seat["known"] != seat["laid"] and number != table["seat"]:
            facts.append(f"holds {' '.join(seat['known'])}")
        if pending := table["pending"][number % len(table["pending"])]:
            facts.append(f"{pending} in melds once its side wins a trick")
        lines.append(f"Seat {number}: {'; '.join(facts)}")
    lines += trick_lines(table)
    if table["declaring"]:
        lines.append("You won the trick, and may declare.")
    return lines
