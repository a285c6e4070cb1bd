"""What a person at the table is told."""

from collections.abc import Sequence

from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.events import Event
from meldzoo.envs.tricks.presentation import narrate_play

HELP = """\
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


def narrate(events: Sequence[Event]) -> str | None:
    match events[0].get("move", "").split():
        case ["play", _]:
            return narrate_play(events)
        case ["meld", "marriage", suit]:
            return f"melds a marriage in {SUIT_NAMES[SUITS.index(suit)]}"
        case ["meld", name]:
            return f"melds {name.replace('_', ' ')}"
        case ["dix"]:
            taken = [f" and takes {event['cards'][0]}" for event in events if event["kind"] == "take"]
            return f"declares a dix{''.join(taken)}"
    return None  # A pass, or the draws that follow an unnoticed one.
