"""Pinella on a card table."""

from collections.abc import Iterator, Sequence

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.tabletop import FACE_DOWN, Board, Offer, Playable, Spread, Table, Tabletop, Zone

OPTIONS = {
    "forced_opening": "A player who can open must",
    "free_top_card": "The top card of the pile need not be laid",
    "single_wild": "A run holds one wild at most",
    "no_meld_penalty": "For never opening: 200 flat, or double the hand",
    "hand_size": "Cards dealt to each player",
    "card_values": "Other points for cards, like A=20, JK=30",
    "sesta_length": "Naturals in a row that make a sesta",
    "closing_bonus": "Points for closing",
    "close_needs": "What a side must have laid to close",
    "swap_pinelle": "A side may free its own pinelle",
}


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
    return f"Lay {table['owed']} now: it is owed." if table["owed"] else "Pick cards to lay, or one to discard."


def offer(table: Table, move: str) -> Offer:
    match move.split():
        case ["take", depth]:
            return Offer(f"Take {' '.join(table['pile'][-int(depth) :])}", [move], target=f"pile:{depth}")
        case ["discard", card]:
            return Offer(f"Discard {card}", [move], [card], "pile")
        case ["meld", *cards]:
            return Offer(f"Meld {' '.join(cards)}", [move], [card[:2] for card in cards], "new")
        case ["attach", card, number, *end]:
            place = f"the {end[0]} end of " if end and card in ("JK", "PN") else ""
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
        for number, made, moves in _layings(game, list(cards), None, set())
    ]


def _layings(
    game: Playable, cards: list[str], number: int | None, tried: set[tuple[int, str]]
) -> Iterator[tuple[int, str, list[str]]]:
    """Once the first move has chosen the meld's `number`, the others attach to it."""
    for move in game.legal_moves():
        match move.split():
            case ["attach", card, meld, *_] if number in (None, int(meld)):
                used, target = [card], int(meld)
            case ["meld", *three] if number is None:
                used, target = [card[:2] for card in three], len(game.table(0)["melds"]) + 1
            case _:
                continue
        if any(used.count(card) > cards.count(card) for card in used):
            continue
        after, left = game.copy(), list(cards)
        after.play(move)
        made = " ".join(after.table(0)["melds"][target - 1]["cards"])
        if (target, made) in tried:
            continue
        tried.add((target, made))
        for card in used:
            left.remove(card)
        for _, whole, moves in _layings(after, left, target, tried) if left else [(target, made, [])]:
            yield target, whole, [move, *moves]


def gesture(table: Table, cards: Sequence[str], target: str) -> str:
    place, _, number = target.partition(":")
    if place == "stock" or (place == "pile" and number):
        return f"take {number}" if number else "draw"
    if not cards or not table["laying"]:
        raise BadInput("first pick cards from your hand" if table["laying"] else "first draw, or take from the pile")
    if place == "meld":
        is_swap = any(
            each.endswith(f"={cards[0]}") for meld in table["melds"][int(number) - 1 :][:1] for each in meld["cards"]
        )
        return f"{'swap' if is_swap and len(cards) == 1 else 'attach'} {' '.join(cards)} {number}"
    if place == "pile" or (not place and len(cards) == 1):
        if len(cards) > 1:
            raise BadInput("a turn ends with one discard")
        return f"discard {cards[0]}"
    if len(cards) < 3:
        raise BadInput("a meld needs three cards or more")
    return f"meld {' '.join(cards)}"


TABLETOP = Tabletop(board, offer, combine, gesture, OPTIONS)
