"""What a person at the table is told. A Pinochle move is short enough to need no short cut."""

from meldzoo.envs.cards import SUIT_NAMES, SUITS
from meldzoo.envs.contract import Table
from meldzoo.envs.pinochle import trick_winner

RULES = """\
Pinochle has two each of A T K Q J 9, high to low. The highest trump takes a trick, or else the highest card of the \
suit led; of two equal cards, the first. In your tricks an ace scores 11, a ten 10, a king 4, a queen 3, a jack 2, and \
the last trick 10 more.

Melds, in the classic table: a run (A T K Q J of trumps) 150; four aces, kings, queens or jacks in different suits \
100, 80, 60, 40; a marriage (K and Q) 20, in trumps 40; a pinochle (QS and JD) 40; the dix (nine of trumps) 10. \
Doubles are worth 300 to 1000. A card serves once in each type of meld.

With two players, play any card while there is a stock. The winner of a trick may declare a dix, which buys the \
upcard, and one meld; then both draw. For the last twelve tricks you must follow suit, or else trump.

With three or four you must follow suit, or else trump, from the start. Melds count by themselves, once your side has \
won a trick.

Moves: play AS; meld marriage H; meld run; meld aces; meld pinochle; dix; pass."""


def tell(table: Table, move: str) -> str | None:
    match move.split():
        case ["play", card] if len(table["trick"]) + 1 == len(table["seats"]):
            taker = trick_winner([*(play["card"] for play in table["trick"]), card], table["trump"])
            return f"plays {card}, and seat {(table['trick'][0]['seat'] + taker) % len(table['seats'])} takes the trick"
        case ["play", card]:
            return f"{'plays' if table['trick'] else 'leads'} {card}"
        case ["meld", "marriage", suit]:
            return f"melds a marriage in {SUIT_NAMES[SUITS.index(suit)]}"
        case ["meld", name]:
            return f"melds {name.replace('_', ' ')}"
        case ["dix"]:
            return "declares a dix" + f" and takes {table['upcard']}" * (table["upcard"][0] != "9")
    return None  # A pass looks like having nothing to declare.


def spell_out(table: Table, text: str) -> list[list[str]]:
    return [[text]]
