"""Pinochle on a card table."""

from dataclasses import replace

from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.tabletop import FACE_DOWN, Board, Offer, Spread, Table, Tabletop, Zone, plain_offer
from meldzoo.envs.pinochle.presentation.lesson import lesson
from meldzoo.envs.pinochle.presentation.recounting import melds_shown, points_declared, recount
from meldzoo.envs.tricks.presentation import (
    TRICK_CHOICES,
    TRICK_OPTIONS,
    last_trick_zones,
    play_prompt,
    trick_in_view,
    trumps_fact,
)

OPTIONS = TRICK_OPTIONS | {
    "meld_table": "The points of the double melds",
    "partners_pool": "Partners count their melds as one hand",
    "pack": "Only these cards, like AS AS KS",
    "hand_size": "Cards dealt to each player",
}


def board(table: Table) -> Board:
    facts, zones, own = [trumps_fact(table["trump"])], [], table["seats"][table["seat"]]
    if table["upcard"]:
        zones.append(Zone(f"Stock: {table['stock']}", [Spread([table["upcard"], FACE_DOWN])]))
    elif len(table["seats"]) == 2:
        facts.append("The stock is gone: follow suit, or else trump")
    return Board(
        facts,
        "You won the trick, and may declare." if table["declaring"] else play_prompt(table),
        {seat: _notes(table, seat) for seat in range(len(table["seats"]))},
        zones + last_trick_zones(table),
        trick_in_view(table),
        marks=[(card, "laid") for card in own["laid"]],
    )


def _notes(table: Table, seat: int) -> list[str]:
    side = seat % len(table["scores"])
    tricks, pending = table["tricks_won"][side], table["pending"][side]
    return [f"{tricks} trick{'s' * (tricks != 1)}"] + [f"{pending} in melds, with a trick"] * (pending > 0)


def offer(table: Table, move: str) -> Offer:
    match move.split():
        case ["meld", "marriage", suit]:
            kind = "royal marriage" if suit == table["trump"] else f"marriage in {SUIT_NAMES[SUITS.index(suit)]}"
            return Offer(f"Meld a {kind}", [move])
        case ["dix"]:
            return Offer("Declare the dix" + f" for {table['upcard']}" * (table["upcard"][0] != "9"), [move])
        case ["pass"]:
            return replace(plain_offer(table, move), label="Declare nothing")
    return plain_offer(table, move)


def arranged(offers: list[Offer]) -> list[Offer]:
    """A meld ends the declaring, so the dix comes first."""
    dixes = [each for each in offers if each.moves == ["dix"]]
    question = "A meld ends your declaring. Give up the dix in this trick?" * len(dixes)
    others = (each for each in offers if each not in dixes)
    return dixes + [replace(each, question=question) if each.moves[0].startswith("meld") else each for each in others]


TABLETOP = Tabletop(
    board,
    offer,
    arranged=arranged,
    lesson=lesson,
    won_from_behind="The first side to reach the target wins at once",
    melds_shown=melds_shown,
    recount=recount,
    options=OPTIONS,
    choices=TRICK_CHOICES,
    points_declared=points_declared,
    for_partners=["partners_pool"],
)
