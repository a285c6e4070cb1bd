"""Pinochle with bidding on a card table."""

from collections.abc import Sequence

from meldzoo.envs.auction_pinochle.presentation.lesson import lesson
from meldzoo.envs.auction_pinochle.presentation.recounting import melds_shown, recount, standing
from meldzoo.envs.auction_pinochle.presentation.tables import calls_of, contract_of, exchanged, own_meld
from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.tabletop import FACE_DOWN, Board, Offer, Playable, Spread, Table, Tabletop, Zone, plain_offer
from meldzoo.envs.tricks.presentation import (
    TRICK_CHOICES,
    TRICK_OPTIONS,
    last_trick_zones,
    play_prompt,
    trick_in_view,
    trumps_fact,
)

OPTIONS = TRICK_OPTIONS | {
    "min_bid": "The lowest bid",
    "pass_cards": "Cards that partners pass",
    "trump_needs_marriage": "Trumps need a marriage",
    "counters": "The cards that score in tricks",
    "last_trick": "Points for the last trick",
    "meld_needs": "What a side must win to save its meld",
    "min_meld": "The least meld that counts",
    "min_tricks": "The least trick points that count",
    "run_extras": "Spare kings and queens beside a run score",
}
CHOICES = TRICK_CHOICES | {
    "counters=tens": "ace, ten and king",
    "counters=fives": "king and queen half",
    "counters=classic": "all but the nine",
    "meld_needs=trick": "a trick",
    "meld_needs=counter": "points in a trick",
}


def board(table: Table) -> Board:
    facts = [contract_of(table | {"trump": None})] + ([trumps_fact(table["trump"])] if table["trump"] else [])
    rows = {"Widow": [FACE_DOWN] * table["stock"]} if table["stock"] else exchanged(table)
    return Board(
        facts if table["phase"] == "playing" else [*facts, own_meld(table)],
        _prompt(table),
        {seat: _notes(table, seat) for seat in range(len(table["seats"]))},
        [Zone(name, [Spread(cards)]) for name, cards in rows.items()] + last_trick_zones(table),
        trick_in_view(table),
        picks=table["to_exchange"] or 1,
    )


def _prompt(table: Table) -> str:
    cards = f"{table['to_exchange']} card{'s' * (table['to_exchange'] != 1)}"
    match table["phase"]:
        case "bidding":
            return "Bid, or pass."
        case "naming":
            return "You declare. Name trumps."
        case "giving":
            return f"Pick {cards} to give your partner."
        case "putting away":
            return f"Pick {cards} to {'bury' if len(table['seats']) == 3 else 'give back'}."
    return play_prompt(table)


def _notes(table: Table, seat: int) -> list[str]:
    facts, side = table["seats"][seat], seat % len(table["scores"])
    if table["phase"] != "playing":
        return [calls] if (calls := calls_of(facts | {"bids": facts["bids"][-2:]})) else []
    return [f"meld {scaled(facts['meld'])}", f"tricks {scaled(table['trick_points'][side])}"]


def offer(table: Table, move: str) -> Offer:
    match move.split():
        case ["bid", amount]:
            return Offer(f"Bid {scaled(int(amount))}", [move], series="Other bids")
        case ["trump", suit]:
            return Offer(
                f"{SUIT_NAMES[SUITS.index(suit)].capitalize()}: meld {scaled(table['meld_by_trump'][suit])}", [move]
            )
        case ["concede"]:
            return Offer("Concede", [move], question=f"Concede the deal, and lose your bid of {scaled(table['bid'])}?")
    return plain_offer(table, move)


def combine(game: Playable, cards: Sequence[str]) -> list[Offer]:
    verb = game.legal_moves()[0].split()[0]
    if len(cards) != game.table(game.to_move or 0)["to_exchange"]:
        return []
    return [Offer(f"{verb.capitalize()} {' '.join(cards)}", [f"{verb} {card}" for card in cards], cards)]


TABLETOP = Tabletop(
    board,
    offer,
    combine,
    standing=standing,
    melds_shown=melds_shown,
    recount=recount,
    options=OPTIONS,
    choices=CHOICES,
    for_partners=["pass_cards"],
    lesson=lesson,
    won_from_behind="Declarers who make their bid and reach the target win, whatever the others have",
    in_points=["min_bid", "last_trick", "min_meld", "min_tricks", "meld_values"],
)
