"""A game as a card table, for a front end that knows no rule: what lies where, and what a person may do with it.

A *target* names a place on the table that can be pointed at, such as `stock` or `meld:2`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, Self

from meldzoo.envs.core.events import Event
from meldzoo.envs.core.state import State, States

Table = dict[str, Any]
"""All that one seat can see at one moment, as plain JSON data."""

FACE_DOWN = "??"


class Playable(Protocol):
    """As much of a `Game` as a tabletop needs to try moves out."""

    state_array: States

    @property
    def to_move(self) -> int | None: ...

    def legal_moves(self) -> list[str]: ...

    def play(self, move: str) -> None: ...

    def table(self, seat: int) -> Table: ...

    def copy(self) -> Self: ...


@dataclass(frozen=True)
class Spread:
    """Cards that lie together. A wild may be written with what it stands for, like `JK=5H`."""

    cards: Sequence[str]
    label: str = ""
    target: str = ""
    by_depth: bool = False
    """Each card is a target of its own: `TARGET:1` is the last."""


def shown(cards: str, label: str = "") -> Spread:
    return Spread(cards.split(), label)


@dataclass(frozen=True)
class Step:
    """One short step of a game's rules, with cards that show it."""

    title: str
    text: str
    examples: Sequence[Spread] = ()


@dataclass(frozen=True)
class Zone:
    label: str
    spreads: Sequence[Spread]
    is_panel: bool = False
    """It holds a side's melds, and shares the table's room with the other panels."""


@dataclass(frozen=True)
class Board:
    facts: Sequence[str] = ()
    """What holds for the whole table, such as trumps."""
    prompt: str = "Your move."
    """What the seat is to do, if it is to move."""
    notes: Mapping[int, Sequence[str]] = field(default_factory=dict)
    """By seat."""
    zones: Sequence[Zone] = ()
    trick: Sequence[Table] | None = None
    """The `seat` and `card` of each play, in a game of tricks."""
    marks: Sequence[tuple[str, str]] = ()
    """A word for some of the cards in the hand."""
    picks: int | None = 1
    """How many cards of the hand make the next move, or None for any number."""
    picked: Sequence[str] = ()
    """Those that it must have."""


@dataclass(frozen=True)
class Offer:
    """One thing that a person may do, which may be several moves."""

    label: str
    moves: Sequence[str]
    cards: Sequence[str] = ()
    """Those that the person picks from the hand for it."""
    target: str = ""
    series: str = ""
    """A name for many offers that differ only in an amount."""
    question: str = ""
    """What to ask first, for a move that is seldom meant."""


class Item(NamedTuple):
    """A line of a deal's score."""

    side: int
    label: str
    points: int


class Recount(NamedTuple):
    """A deal's score, so that a learner can check it."""

    story: Sequence[str]
    """Sentences on how the deal ended."""
    items: Sequence[Item]
    """Those of a side add up to its points for the deal."""


def plain_offer(table: Table, move: str) -> Offer:
    cards = [word for word in move.split() if word in table["hand"]]
    return Offer(move[0].upper() + move[1:].replace("_", " "), [move], cards)


@dataclass(frozen=True)
class Tabletop:
    board: Callable[[Table], Board] | None = None
    """By default, the table's text."""
    offer: Callable[[Table, str], Offer] = plain_offer
    """A legal move as a person would make it."""
    combine: Callable[[Playable, Sequence[str]], list[Offer]] | None = None
    """What the seat to move may do with several cards at once. By default, the single moves that use just those."""
    why_not: Callable[[Playable, Sequence[str], str], str | None] | None = None
    """The rule that keeps some cards from a target. With no target, that of any laying which they could be.

    By default, the rules' answer to the cards as a typed line.
    """
    arranged: Callable[[list[Offer]], list[Offer]] = lambda offers: offers
    """All the offers of one moment, in the order of their buttons, with any question that one raises for another."""
    duty: Callable[[State], str | None] = lambda state: None
    """What the seat to move must do, if that is more than the board's prompt says."""
    standing: Callable[[State, int], list[str]] = lambda state, seat: []
    """More facts for the board, which the scoring rules work out from what a seat knows."""
    melds_shown: Callable[[State, int], list[tuple[str, int]]] = lambda state, seat: []
    """The names and the points of the melds that a seat has shown."""
    points_declared: Callable[[State, Event], int | None] = lambda state, move: None
    """What a move scores at once, if it is a meld."""
    recount: Callable[[State, Sequence[Event], int], Recount] | None = None
    """Given a deal's last state, and its events as the given seat has watched them."""
    options: Mapping[str, str] = field(default_factory=dict)
    """What each rule option means, for a form."""
    choices: Mapping[str, str] = field(default_factory=dict)
    """A player's words for an option's value, by `option=value`."""
    for_partners: Sequence[str] = ()
    """The options that mean nothing without partners."""
    lesson: Callable[[Any], list[Step]] = lambda options: []
    """Given the options, the rules in force for a beginner."""
    won_from_behind: str = ""
    """The rule by which a side can win a match without the highest score."""
    club_unit: int = 1
    """The points that clubs write as 1."""
    in_points: Sequence[str] = ()
    """The options, besides the target, that are counted in points."""
