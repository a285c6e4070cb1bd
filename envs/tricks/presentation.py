"""Tricks in words and pictures."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from meldzoo.envs.core.cards import SUIT_NAMES, SUITS
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.scale import scaled
from meldzoo.envs.core.state import NO_CARD, NOBODY, Ints, State, left_of
from meldzoo.envs.core.tabletop import Item, Spread, Zone
from meldzoo.envs.render.style import ASPECT, Box
from meldzoo.envs.tricks import trick
from meldzoo.envs.tricks.cards import RANK_NAMES, suit_of

if TYPE_CHECKING:
    from meldzoo.envs.render.canvas import Canvas

NAMES = tuple(rank + suit for suit in SUITS for rank in RANK_NAMES)
RANK_WORDS = ("ace", "ten", "king", "queen", "jack")

# By the number of seats: where each one's card lies in the trick, from the observer's on, in card widths and heights.
PLACES = {
    2: [(0.1, 0.55), (-0.1, -0.55)],
    3: [(0, 0.55), (-0.6, -0.55), (0.6, -0.55)],
    4: [(0, 0.55), (-1.15, 0), (0, -0.55), (1.15, 0)],
}
TRICK_HEIGHT = 130

TAKING = (
    "In a trick, one seat leads a card and each of the others plays one in turn. The highest trump takes the trick, or "
    "if there is none the highest card of the suit led. Of two equal cards, the first wins. The winner leads next."
)
FOLLOWING = "You must follow suit, which is to play a card of the suit led. If you have none, you must play a trump."
DUTIES = {
    "never": f"{FOLLOWING} With neither, play any card.",
    "trump": f"{FOLLOWING} With neither, play any card. When a trump is led, you must beat it if you can.",
    "always": f"{FOLLOWING} With neither, play any card. Within that, you must take the trick if you can.",
}
TRICK_OPTIONS = {
    "must_beat": "When a player must take the trick if possible",
    "meld_values": "Other points for melds, like run=160, dix=20",
}
TRICK_CHOICES = {"must_beat=trump": "on a trump lead"}


def explain_play(state: State, card: int, refusal: int) -> str:
    """For the refusals that `duty_refusal` gives."""
    match refusal:
        case trick.NOT_HELD:
            return f"you do not hold {NAMES[card]}"
        case trick.MUST_FOLLOW_SUIT:
            return f"you must follow suit: {SUIT_NAMES[suit_of(state.trick[state.leader])]} were led"
        case trick.MUST_TRUMP:
            return f"you cannot follow suit, so you must play a trump ({SUIT_NAMES[state.trump]})"
    return f"you must beat {NAMES[state.trick[state.taker]]}, since you can"


def narrate_play(events: Sequence[Event]) -> str:
    """For a move whose first event is a lead or a play."""
    taken = [f", and seat {event['seat']} takes the trick" for event in events if event["kind"] == "trick"]
    return f"{events[0]['kind']}s {events[0]['cards'][0]}{''.join(taken)}"


def trick_table(state: State) -> Table:
    return {
        "trick": _plays(state, state.trick, state.leader),
        "last_trick": _plays(state, state.last_trick, state.last_leader),
        "tricks_won": state.tricks_won[: state.sides].tolist(),
    }


def _plays(state: State, cards: Ints, leader: int) -> list[Table]:
    seats = [int(left_of(state, leader, place)) for place in range(state.seats) if leader != NOBODY]
    return [{"seat": seat, "card": NAMES[cards[seat]]} for seat in seats if cards[seat] != NO_CARD]


def trick_lines(table: Table) -> list[str]:
    return [
        f"{title}: " + ", ".join(f"{play['card']} from seat {play['seat']}" for play in plays)
        for title, plays in (("Last trick", table["last_trick"]), ("Trick", table["trick"]))
        if plays
    ]


def trick_in_view(table: Table) -> list[Table]:
    """A trick that is complete stays on the table until the next lead."""
    return table["trick"] or table["last_trick"]


def last_trick_zones(table: Table) -> list[Zone]:
    cards = [play["card"] for play in table["last_trick"]]
    return [Zone("Last trick", [Spread(cards)])] if cards and table["trick"] else []


def trick_items(events: Sequence[Event], sides: int, by_rank: Sequence[int], for_last_trick: int) -> list[Item]:
    """The cards that each side has won, counted by rank."""
    tricks, items = [event for event in events if event["kind"] == "trick"], []
    for side in range(sides):
        won = Counter(card[0] for trick in tricks if trick["seat"] % sides == side for card in trick["cards"])
        counted = [
            (won[rank], name, int(points)) for rank, name, points in zip(RANK_NAMES, RANK_WORDS, by_rank, strict=False)
        ]
        if kinds := [
            f"{count} {name}{'s' * (count > 1)} at {scaled(points)}"
            for count, name, points in counted
            if count * points
        ]:
            items.append(
                Item(side, f"In tricks: {', '.join(kinds)}", sum(count * points for count, _, points in counted))
            )
    return items + [
        Item(trick["seat"] % sides, "The last trick", int(for_last_trick)) for trick in tricks[-1:] if for_last_trick
    ]


def last_trick_told(events: Sequence[Event]) -> list[str]:
    tricks = [event for event in events if event["kind"] == "trick"]
    return [f"Seat {trick['seat']} took the last trick: {' '.join(trick['cards'])}." for trick in tricks[-1:]]


def meld_name(key: str, times: int) -> str:
    """Like "double run", or "2 marriages"."""
    name = key.replace("_", " ").replace("royal marriage", "marriage in trumps")
    if times > 1:
        first, space, rest = name.partition(" ")
        return f"{times} {first}{'es' if first == 'dix' else 's'}{space}{rest}"
    return f"four {name}" if name in ("aces", "kings", "queens", "jacks") else name


def play_prompt(table: Table) -> str:
    return "Play a card." if table["trick"] else "Lead a card."


def trumps_fact(suit: str) -> str:
    return f"{'♠♥♦♣'[SUITS.index(suit)]} {SUIT_NAMES[SUITS.index(suit)].capitalize()} are trumps"


def paint_trick(table: Table, canvas: "Canvas", box: Box) -> None:
    seats, x, y = len(table["seats"]), box.left + box.width / 2, box.top + box.height / 2
    for play in table["trick"]:
        across, down = PLACES[seats][(play["seat"] - table["seat"]) % seats]
        canvas.card(
            play["card"], x + (across - 0.5) * TRICK_HEIGHT * ASPECT, y + (down - 0.5) * TRICK_HEIGHT, TRICK_HEIGHT
        )


def paint_last_trick(table: Table, canvas: "Canvas", box: Box) -> None:
    """At the foot of the box."""
    if plays := table["last_trick"]:
        foot = box.top + box.height
        canvas.text(box.left + 10, foot - 104, f"Last trick, led by seat {plays[0]['seat']}")
        canvas.fan([play["card"] for play in plays], Box(box.left + 10, foot - 88, box.width, 80), centred=False)


def paint_seat_rows(table: Table, canvas: "Canvas", box: Box, rows: Sequence[tuple[str, Sequence[str]]]) -> None:
    """A panel with a label and some cards for each seat, the observer's at the foot."""
    canvas.panel(box)
    for places in range(len(rows)):
        label, cards = rows[(table["seat"] - 1 - places) % len(rows)]
        row = Box(box.left, box.top + places * box.height / len(rows), box.width, min(120, box.height / len(rows)))
        canvas.text(row.left + 10, row.top + 14, label)
        canvas.fan(cards, row.inset(10, 26, 10, 6), centred=False)
