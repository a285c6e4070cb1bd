"""The short cuts that a person may type, such as a whole run at once."""

from itertools import combinations

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.cards import tidy
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.pinella.rules.cards import ACE, NATURALS, PACK, RANKS
from meldzoo.envs.pinella.rules.melds import RUNGS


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
