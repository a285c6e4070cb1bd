"""What a person at the table is told."""

from collections.abc import Sequence

from meldzoo.envs.core.events import Event

HELP = """\
Pinella is rummy with two packs. Jokers (JK) and pinelle (PN) are wild.

A turn: draw from the stock, or take cards from the top of the pile; lay as much as you like; discard one card. The \
deepest card that you take is owed: your very next move must lay it.

A meld is a set (three of a rank in different suits; a fourth makes a poker) or a run (three or more of a suit, on \
A 3 4 5 6 7 8 9 T J Q K A). It starts with one wild at most. Your first meld opens you, and unless the house rules say \
otherwise you must open when you can. Once open, you may attach to your side's melds, and swap a natural for the wild \
that stands for it: a joker anywhere, a pinella only on your own side. That wild is then owed.

The deal ends when someone discards their last card, or with the stock. Laid cards score for you, and cards in your \
hand against you: 3 to 6 are 5 points, 7 to K 10, an ace 15, PN 20, JK 25. A poker counts double, and so do six or \
more naturals in a row (a sesta). Closing earns 100, or 200 in the turn that you opened. Never opening costs 200.

Moves: draw; take 3; meld 4H 5H JK 7H; attach 8H 9H 2; swap 6H 2; discard KS."""


def narrate(events: Sequence[Event]) -> str:
    move = events[0]
    match move.get("move", "").split():
        case ["take", _]:
            return f"takes {' '.join(move['cards'])}"
        case ["attach", card, number, *_]:
            return f"attaches {card} to meld {number}"
        case ["swap", card, number]:
            return f"swaps {card} into meld {number}"
        case ["meld" | "discard" as verb, *cards]:
            return f"{verb}s {' '.join(cards)}"
    return "draws"
