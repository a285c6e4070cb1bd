"""What a person at the table is told, and the short cuts that they may type."""

from collections.abc import Sequence

from meldzoo.common.errors import BadInput
from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.tricks.presentation import narrate_play


def narrate(events: Sequence[Event]) -> str:
    move, *after = events
    if move["kind"] in ("lead", "play"):
        return narrate_play(events)
    return _move(move) + "".join(_consequence(event, after) for event in after)


def _move(event: Event) -> str:
    card, words = "".join(event["cards"]) or "a card", event.get("move", "").split()
    match event["kind"]:
        case "bid":
            return f"bids {scaled(int(words[1]))}"
        case "trump":
            return f"names {SUIT_NAMES[SUITS.index(words[1])]}"
        case "give":
            return f"gives {card}"
        case "bury":
            return f"buries {card}"
    return "passes" if event["kind"] == "pass" else "concedes"


def _consequence(event: Event, all_of_them: Sequence[Event]) -> str:
    match event["kind"]:
        case "declare":
            return f", and seat {event['seat']} wins the auction"
        case "widow":
            return f". The widow is {' '.join(event['cards'])}"
        case "throw_in":
            has_melded = any(each["kind"] == "show" for each in all_of_them)
            return f". Seat {event['seat']} is set back for want of {'meld' if has_melded else 'a marriage'}"
    return ""


def spell_out(table: Table, text: str) -> list[list[str]]:
    """Several cards at once. In the exchange, the verb may be left out."""
    words = text.split()
    if table["phase"] in ("giving", "putting away") and words and words[0].upper() in table["hand"]:
        words.insert(0, "bury" if len(table["seats"]) == 3 else "give")
    if len(words) > 1 and words[0] in ("give", "bury"):
        if 0 < table["to_exchange"] < len(words) - 1:
            raise BadInput(
                f"that is {len(words) - 1} cards, and there {'are' if table['to_exchange'] > 1 else 'is'} "
                f"{table['to_exchange']} to go"
            )
        return [[f"{words[0]} {card}" for card in words[1:]]]
    return [[text]]
