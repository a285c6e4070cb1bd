"""What a person at the table is told, and the short cuts that they may type."""

from itertools import combinations

from meldzoo.common.errors import BadInput
from meldzoo.envs.cards import tidy
from meldzoo.envs.contract import Table
from meldzoo.envs.pinella.cards import ACE, NATURALS, PACK, RANKS
from meldzoo.envs.pinella.melds import RUNGS

RULES = """\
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


def tell(table: Table, move: str) -> str | None:
    verb, _, rest = move.partition(" ")
    match verb, rest.split():
        case "draw", _:
            return "draws"
        case "take", [depth]:
            return f"takes {' '.join(table['pile'][-int(depth) :])}"
        case "attach", [card, number, *_]:
            return f"attaches {card} to meld {number}"
        case "swap", [card, number]:
            return f"swaps {card} into meld {number}"
    return f"{verb}s {rest}"


def spell_out(table: Table, text: str) -> list[list[str]]:
    match tidy(text).split():
        case ["MELD", *words] if len(words) > 3:
            cards = [PACK.read(word.partition("=")[0]) for word in words]
            number = len(table["melds"]) + 1
            if len({card % RANKS for card in cards if card < NATURALS}) > 1:
                return _runs(_in_order(cards), number)
            names = PACK.write(cards)
            return [
                [f"meld {' '.join(names[index] for index in three)}"]
                + [f"attach {name} {number}" for index, name in enumerate(names) if index not in three]
                for three in combinations(range(min(5, len(names))), 3)
            ]
        case ["ATTACH", *words, meld] if len(words) > 1 and meld.isdigit():
            return [[f"attach {word} {meld}" for word in order] for order in (words, words[::-1])]
    return [[text]]


def _in_order(cards: list[int]) -> list[str]:
    """A run from low to high, each wild with what it stands for. Without a wild, its cards may come in any order."""
    naturals = [card for card in cards if card < NATURALS]
    ladder = PACK.write(naturals[0] // RANKS * RANKS + (rung + ACE) % RANKS for rung in range(RUNGS))
    names = PACK.write(cards)
    for low in range(RUNGS - len(cards) + 1):
        rungs = ladder[low : low + len(cards)]
        if sorted(rungs) == sorted(names):
            return rungs
        for order in (names, names[::-1]):
            if all(name == rung or PACK.read(name) >= NATURALS for name, rung in zip(order, rungs, strict=True)):
                return [name if name == rung else f"{name}={rung}" for name, rung in zip(order, rungs, strict=True)]
    raise BadInput("that is no run: give cards of one suit in a row, with any wild in its place")


def _runs(names: list[str], number: int) -> list[list[str]]:
    """Each way of laying three neighbours, and attaching the rest outward."""
    starts = sorted(range(len(names) - 2), key=lambda low: " ".join(names[low : low + 3]).count("=") > 1)
    return [
        [f"meld {' '.join(names[low : low + 3])}"]
        + [f"attach {name[:2]} {number} low" for name in reversed(names[:low])]
        + [f"attach {name[:2]} {number} high" for name in names[low + 3 :]]
        for low in starts
    ]
