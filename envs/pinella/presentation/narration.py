"""What a person at the table is told."""

from collections.abc import Sequence

from meldzoo.envs.core.events import Event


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
