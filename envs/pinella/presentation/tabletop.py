"""Pinella on a card table."""

from collections.abc import Sequence

from meldzoo.envs.core.state import NO_CARD, NOBODY, State, stock_size
from meldzoo.envs.core.tabletop import FACE_DOWN, Board, Offer, Playable, Spread, Table, Tabletop, Zone
from meldzoo.envs.pinella.presentation.lesson import lesson
from meldzoo.envs.pinella.presentation.picks import layings, why_not
from meldzoo.envs.pinella.presentation.recounting import recount
from meldzoo.envs.pinella.rules.refusals import must_open
from meldzoo.envs.pinella.rules.state import MOST_DISCARDS

OPTIONS = {
    "forced_opening": "A player who can open must",
    "free_top_card": "The top card of the pile need not be laid",
    "single_wild": "A run holds one wild at most",
    "no_meld_penalty": "The penalty for never opening",
    "pack": "Only these cards, like 5H 6H 7H",
    "hand_size": "Cards dealt to each player",
    "card_values": "Other points for cards, like A=20, JK=30",
    "sesta_length": "Naturals in a row that make a sesta",
    "closing_bonus": "Points for closing",
    "close_needs": "What a side must have laid to close",
    "swap_pinelle": "A side may free its own pinelle",
}
CHOICES = {
    "no_meld_penalty=flat": "200",
    "no_meld_penalty=double": "twice the hand",
    "close_needs=sesta": "a sesta",
    "close_needs=sesta_and_poker": "a sesta and a poker",
}
WILDS = {"JK": "a joker", "PN": "a pinella"}


def board(table: Table) -> Board:
    sides, is_laying = len(table["scores"]), table["laying"] and table["to_move"] == table["seat"]
    stock = Zone(f"Stock: {table['stock']}", [Spread([FACE_DOWN] * min(2, table["stock"]), target="stock")])
    pile = Zone("Pile", [Spread(table["pile"], target="pile", by_depth=not is_laying)])
    panels = [_panel(table, (table["seat"] + place) % sides, is_laying and not place) for place in range(sides)]
    owed = [table["owed"]] if is_laying and table["owed"] else []
    return Board(
        prompt=_prompt(table),
        notes={number: ["not opened"] * (not seat["opened"]) for number, seat in enumerate(table["seats"])},
        zones=[stock, pile, *panels],
        marks=[(card, "owed") for card in owed],
        picks=None,
        picked=owed,
    )


def _panel(table: Table, side: int, is_laying: bool) -> Zone:
    melds = {number: meld for number, meld in enumerate(table["melds"], 1) if meld["side"] == side}
    owners = " and ".join(f"seat {seat}" for seat in range(side, len(table["seats"]), len(table["scores"])))
    needs = " and a ".join(table["lacking"][side]) if "lacking" in table else ""
    spreads = [Spread(meld["cards"], str(number), f"meld:{number}") for number, meld in melds.items()]
    return Zone(
        f"Laid by {owners}: {sum(meld['points'] for meld in melds.values())}" + f", needs a {needs}" * bool(needs),
        spreads + [Spread([], "New", "new")] * is_laying,
        is_panel=True,
    )


def _prompt(table: Table) -> str:
    if not table["laying"]:
        return "Draw from the stock, or take the pile down to a card that you can lay."
    if table["owed"]:
        return f"{table['owed']} is owed, and is picked already. Lay it now, alone or with more cards."
    return "Pick cards to lay, or one to discard."


def offer(table: Table, move: str) -> Offer:
    match move.split():
        case ["take", depth]:
            return Offer(
                f"Take {f'{depth}, down to ' * (depth != '1')}{table['pile'][-int(depth)]}",
                [move],
                target=f"pile:{depth}",
            )
        case ["discard", card]:
            question = f"Discard {WILDS[card]}? It is wild." if card in WILDS and len(table["hand"]) > 1 else ""
            return Offer(f"Discard {card}", [move], [card], "pile", question=question)
        case ["meld", *cards]:
            return Offer(f"Meld {' '.join(cards)}", [move], [card[:2] for card in cards], "new")
        case ["attach", card, number, *end]:
            place = f"the {end[0]} end of " if end and (card in WILDS or card[0] == "A") else ""
            return Offer(f"Attach {card} to {place}meld {number}", [move], [card], f"meld:{number}")
        case ["swap", card, number]:
            wild = next(each[:2] for each in table["melds"][int(number) - 1]["cards"] if each.endswith(f"={card}"))
            return Offer(f"Swap {card} for {wild} in meld {number}", [move], [card], f"meld:{number}")
    return Offer("Draw", [move], target="stock")


def combine(game: Playable, cards: Sequence[str]) -> list[Offer]:
    """Each different meld that takes all of the cards, new or old."""
    laid = len(game.table(0)["melds"])
    return [
        Offer(f"Meld {made}", moves, cards, "new")
        if number > laid
        else Offer(f"Make meld {number} {made}", moves, cards, f"meld:{number}")
        for number, made, moves in layings(game, cards)
    ]


def duty(state: State) -> str | None:
    if state.laying and state.owed == NO_CARD and must_open(state):
        return "You can open, so you must. Pick cards for a meld."
    return None


def standing(state: State, seat: int) -> list[str]:
    """It warns of the end of the deal."""
    if state.to_move == NOBODY:
        return []
    if not stock_size(state):
        return ["The stock is gone: the next discard ends the deal"]
    if state.discards == MOST_DISCARDS - 1:
        return [f"The next discard is the {MOST_DISCARDS}th, and ends the deal"]
    return ["Whoever draws the last card has the last turn"] * bool(stock_size(state) == 1)


TABLETOP = Tabletop(
    board,
    offer,
    combine,
    why_not,
    duty=duty,
    standing=standing,
    recount=recount,
    options=OPTIONS,
    choices=CHOICES,
    lesson=lesson,
)
