"""The JSON that the server sends. A dataclass is sent as an object with its fields.

The page's types are generated from these, so run `tools/page_types.py` after a change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from meldzoo.arena.reviewing import Decision
from meldzoo.envs.core.tabletop import Offer, Step, Zone

OptionValue = bool | float | str | Sequence[str] | Mapping[str, float] | None


class Waiting(TypedDict):
    """Any call's answer, with status 202, while its game is being compiled."""

    doing: str
    share: float


class Failure(TypedDict):
    """Any call's answer, with status 400 or 500, if it is refused or fails."""

    error: str


class Option(TypedDict):
    """A rule option. Its type and its limits come from its JSON Schema."""

    name: str
    label: str
    default: OptionValue
    choices: NotRequired[list[tuple[str, str]]]
    """Each value, with a player's words for it."""
    type: NotRequired[str]
    minimum: NotRequired[float]
    maximum: NotRequired[float]
    multipleOf: NotRequired[float]


class ListedVariant(TypedDict):
    name: str
    title: str
    seating: str
    seats: Sequence[str]
    sides: int
    agents: list[int]
    """The first is the usual one."""
    scale: str
    """Where clubs have a scale of their own, a sentence on the one in use."""
    named_rules: Mapping[str, Mapping[str, OptionValue]]
    options: list[Option]


class ListedGame(TypedDict):
    """A record in the server's folder. A file that cannot be opened from the list has only the reason, `why_not`."""

    id: str
    file: str
    time: float
    why_not: NotRequired[str]
    variant: NotRequired[str]
    players: NotRequired[list[str | None]]
    rules: NotRequired[str]
    standing: NotRequired[str]
    is_over: NotRequired[bool]


class SavedGames(TypedDict):
    """The latest first."""

    games: list[ListedGame]


class Lobby(TypedDict):
    """Everywhere else, an agent is given by its index in these `agents`."""

    agents: list[str]
    variants: list[ListedVariant]


class Lesson(TypedDict):
    rules: list[Step]


class Begun(TypedDict):
    game: str


class Opened(TypedDict):
    """A game to look at. The `seat` is the one from which to look at a record first."""

    viewing: str
    seat: NotRequired[int]


class TrickCard(TypedDict):
    seat: int
    card: str


class ShownBoard(TypedDict):
    """A tabletop's `Board`, which explains the fields."""

    facts: Sequence[str]
    prompt: str
    notes: Mapping[int, Sequence[str]]
    zones: Sequence[Zone]
    trick: list[TrickCard] | None
    marks: Sequence[tuple[str, str]]
    picks: int | None
    picked: Sequence[str]


class ShownSeat(TypedDict):
    name: str
    player: str
    cards: list[str]
    notes: Sequence[str]
    is_partner: bool


class Scene(TypedDict):
    """The table, as seen from `seat`."""

    variant: str
    seat: int
    to_move: int | None
    dealer: int
    seats: list[ShownSeat]
    ranks: str
    board: ShownBoard


class SheetRow(TypedDict):
    """A finished `deal` has a recount."""

    label: str
    points: list[float]
    deal: int | None


class ScoreSheet(TypedDict):
    """Points are listed by side. `deals` counts the finished ones."""

    sides: list[str]
    scores: list[float]
    target: float | None
    rows: list[SheetRow]
    deals: int
    result: str | None
    why_won: str
    """Empty, unless the winners lack the highest score."""


class RecountedSide(TypedDict):
    name: str
    items: list[tuple[str, float]]


class ShownRecount(TypedDict):
    story: list[str]
    sides: list[RecountedSide]


class RecordFile(TypedDict):
    """As text, since JavaScript would round a large seed."""

    name: str
    text: str


class PlayingFrame(Scene):
    """A person's game. Its `offers` are those that need no card from the hand."""

    at: int
    offers: list[Offer]
    playable: list[str]
    log: list[str]
    sheet: ScoreSheet
    deal_end: Scene | None
    caveats: list[str]
    rules: list[Step]


class ViewingFrame(Scene):
    """A game that is looked at, after `number` of the `moves` that have been played so far.

    If that move has ended a deal of a match that goes on, `deal_end` is the table before the next deal.
    """

    title: str
    number: int
    moves: int
    goes_on: bool
    is_unfinished: bool
    lacking: list[str]
    """Its players that this server does not offer."""
    told: list[str]
    next: Offer | None
    deal_end: Scene | None
    sheet: ScoreSheet
    agents: list[int]
    rules: list[Step]


class Offers(TypedDict):
    at: int
    offers: list[Offer]
    refusal: str | None


class WeighedMove(TypedDict):
    """The `share` is an agent's probability of making the move."""

    label: str
    cards: Sequence[str]
    target: str
    share: float


class Thoughts(TypedDict):
    moves: list[WeighedMove]


class Hint(Thoughts):
    at: int


class Values(TypedDict):
    """Pairs of a move's number and an agent's value, and last the outcome. If it has none, `why_none` says so."""

    unit: str
    why_none: str
    values: list[tuple[int, float]]


@dataclass(frozen=True)
class ShownDecision(Decision):
    """A reviewed decision, with its `move` and its `best` move as a person would make them."""

    played: Offer
    better: Offer
    is_moot: bool
    """The match was all but decided, so that no move could change the chance of winning it by much."""


class Review(TypedDict):
    """The `decisions` that have been judged so far, of the seat's `in_all`."""

    in_all: int
    decisions: list[ShownDecision]
    decimals: int
