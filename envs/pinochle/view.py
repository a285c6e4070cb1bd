"""What a seat sees of the table, as data and as text."""

from meldzoo.envs.bits import size
from meldzoo.envs.cards import SUIT_NAMES, SUITS
from meldzoo.envs.contract import Table
from meldzoo.envs.pinochle.cards import PACK, names_in
from meldzoo.envs.pinochle.declaring import spent_cards
from meldzoo.envs.pinochle.melds import TYPE_NAMES
from meldzoo.envs.pinochle.state import must_follow
from meldzoo.envs.state import NO_CARD, NOBODY, Ints, State, left_of, stock_size


def hand(state: State, seat: int) -> list[str]:
    return names_in(state.hand[seat])


def table(state: State, seat: int) -> Table:
    return {
        "trump": SUITS[state.trump],
        "turned": PACK.names[state.turned],
        "upcard": None if state.upcard == NO_CARD else PACK.names[state.upcard],
        "dix_giver": None if state.dix_giver == NOBODY else int(state.dix_giver),
        "stock": int(stock_size(state)),
        "must_follow": bool(must_follow(state)),
        "declaring": bool(state.declaring and seat == state.to_move),
        "trick": _trick(state, state.trick, state.leader),
        "last_trick": _trick(state, state.last_trick, state.last_leader),
        "tricks_won": state.tricks_won[: state.sides].tolist(),
        "pending": state.pending[: state.sides].tolist(),
        "seats": [_seat(state, other) for other in range(state.seats)],
    }


def _trick(state: State, cards: Ints, leader: int) -> list[Table]:
    seats = [int(left_of(state, leader, place)) for place in range(state.seats) if leader != NOBODY]
    return [{"seat": seat, "card": PACK.names[cards[seat]]} for seat in seats if cards[seat] != NO_CARD]


def _seat(state: State, seat: int) -> Table:
    types = TYPE_NAMES if state.seats == 2 else ()
    return {
        "cards": size(state.hand[seat]),
        **{field: names_in(state[field][seat]) for field in ("laid", "shown", "known", "lacks", "played")},
        "spent": {name: names_in(spent_cards(state, seat, meld_type)) for meld_type, name in enumerate(types)},
    }


def view(table: Table) -> list[str]:
    stock = f" {table['stock']} in the stock, over {table['upcard']}." if table["upcard"] else ""
    lines = [f"Trumps are {SUIT_NAMES[SUITS.index(table['trump'])]}.{stock}"]
    for number, seat in enumerate(table["seats"]):
        facts = [f"{seat['cards']} card{'s' * (seat['cards'] != 1)}"]
        if seat["laid"]:
            facts.append(f"laid {' '.join(seat['laid'])}")
        if seat["known"] != seat["laid"] and number != table["seat"]:
            facts.append(f"holds {' '.join(seat['known'])}")
        if pending := table["pending"][number % len(table["pending"])]:
            facts.append(f"{pending} in melds once its side wins a trick")
        lines.append(f"Seat {number}: {'; '.join(facts)}")
    for title, trick in (("Last trick", table["last_trick"]), ("Trick", table["trick"])):
        if trick:
            lines.append(f"{title}: " + ", ".join(f"{play['card']} from seat {play['seat']}" for play in trick))
    if table["declaring"]:
        lines.append("You won the trick, and may declare.")
    return lines
