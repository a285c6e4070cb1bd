"""What a person at the table is told."""

from collections.abc import Sequence

from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.events import Event
from meldzoo.envs.tricks.presentation import narrate_play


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
