"""All that the rest of meldzoo asks of a game: its rules, observation, features and presentation, in a `Definition`.

Rules and features are modules, since compiled code can look a function up in a module and in no other object.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.cards import Pack
from meldzoo.envs.core.events import Event, Log
from meldzoo.envs.core.layout import FeatureRecord, Layout, Segments
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Ints, State, States

if TYPE_CHECKING:  # So that a change to a message recompiles nothing.
    from meldzoo.envs.core.presentation import Presentation, Step


class Rules(Protocol):
    """What may happen, and who learns of it. Every function is compiled."""

    STATE: np.dtype[Any]
    """Made by `state_type`."""
    PACK: Pack
    ACTIONS: int
    EVENT_KINDS: tuple[str, ...]
    """`COMMON_KINDS`, and then the game's own."""

    def __hash__(self) -> int: ...

    def deal(self, state: State) -> None:
        """Begin a deal from `state.deck`, whatever the last one left behind, and set `to_move`."""

    def refusal(self, state: State, action: int) -> int:
        """ALLOWED, or a code for the rule that forbids an action in `range(ACTIONS)`."""

    def legal_actions(self, state: State, out: Ints) -> int:
        """Write the actions that are not refused into `out`, each once, and return how many there are."""

    def apply(self, state: State, action: int) -> None:
        """Make a legal move. If it ends the deal, set `to_move` to NOBODY; if it wins a match, set `winner`."""

    def standing(self, state: State, side: int) -> int:
        """A side's score with what it has laid toward this deal's: the potential for reward shaping."""

    def log_deal(self, state: State, log: Log) -> None:
        """Log the events of dealing, given the state just after it."""

    def log_move(self, before: State, action: int, after: State, log: Log) -> None:
        """Log the events of a move: first the move itself, with its `log_number`, and then what followed from it."""

    def unseen_cards(self, state: State, seat: int, out: Ints) -> int:
        """Write the cards that the seat cannot place into `out`, in a fixed order, and return how many there are."""

    def place_unseen(self, state: State, seat: int, cards: Ints) -> None:
        """Put those cards, in the order given, into the places that the seat cannot see."""

    def contradictions(self, state: State, seat: int, cards: Ints) -> int:
        """How far the cards just placed are from agreeing with what the seat has watched: 0 if they agree."""


class Observation(NamedTuple):
    """What the environment shows. A change to it is a new environment version."""

    layout: Callable[[int, int], Layout]
    """The segments of the observation, given the seats and the sides. This alone is not compiled."""
    observe: Callable[[State, int, Segments], None]
    """Fill `layout` with what a seat may know."""
    reveal: Callable[[State, int, Segments], None]
    """Fill `hidden_layout` with the hidden cards, counting seats from the given one."""


class Features(Protocol):
    """What a network reads beyond the observation: hand-made features of the position and of each legal action.

    Bot files rely on a version, so it never changes.
    """

    POSITION_FEATURES: np.dtype[Any]
    ACTION_FEATURES: np.dtype[Any]
    """Both made by `features_type`."""
    ACTION_CARDS: NDArray[np.int64]
    """By action, the card that it is about, or NO_CARD. A network scores an action from that card's planes."""

    def __hash__(self) -> int: ...

    def compute_features(
        self, state: State, actions: Ints, position: FeatureRecord, by_action: FeatureRecord, spare: States
    ) -> None:
        """Work them out from what the seat to move knows. `spare` has two states to scribble on."""


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """What `from_events` needs in order to find hidden cards under which a seat's events could have happened."""

    consequences: Mapping[str, tuple[str, ...]]
    """For the `deal` and for each kind of move, the kinds of event that can follow from it."""
    moves_meant: Callable[[State, Event], list[str]]
    """The texts of the moves that an event with `cards` and no `move` might be."""
    misfit: Callable[[State, int, int], int]
    """Compiled. Given an action and its refusal: about how many cards of the mover's hand must change to allow it."""
    first_copies: Callable[[State, int, int], int]
    """Compiled. The copies of a card that a seat held when the melds were shown."""
    hidden_rules: str
    """The rules that tell the other seats what a hand holds or lacks, as a sentence for an error."""
    face_down_kinds: tuple[str, ...] = ()
    """The kinds of move of which the other seats see no more than the kind."""
    unnoticed_action: int = -1
    """A move of which the other seats notice nothing, or -1. The kind of its event is `pass`."""

    @property
    def move_kinds(self) -> list[str]:
        return [kind for kind in self.consequences if kind != "deal"]


class Convention(NamedTuple):
    """A way of bidding in which bids tell of the hand."""

    allowed: Callable[[States, Ints, Ints, Ints, NDArray[np.bool_]], None]
    """Given the states, some rows, and their legal actions with their bounds: flag those that keep to it."""
    fit_worlds: Callable[[States, Ints], None]
    """Deal anew the hands that each seat to move cannot see, so that the bids are true. It gets room for a pack."""
    tells: Callable[[State, int], str | None]
    """What a legal action would tell, in a player's words, if it is a bid."""
    steps: Callable[[Any], Sequence["Step"]]
    """Given the options, the convention for a person who is to learn it."""
    features_version: int
    """The first that reads the bids by it."""


class Seating(NamedTuple):
    """Seat `s` plays for side `s % sides`."""

    seats: int
    sides: int


@dataclass(frozen=True, eq=False)
class Definition:
    """A game, or one form of it, with the variants that share its rules."""

    title: str
    variants: Mapping[str, Seating]
    help: Callable[[Any], str]
    """Given the options, the rules in force in a few paragraphs, for a person at the table."""
    rules: Rules
    observation: Observation
    features: Sequence[Features]
    """By version."""
    presentation: "Presentation"
    heuristic: str
    """The name of the module that holds its scripted player."""
    options: type[MatchOptions]
    points_per_reward: int
    """The reward scale: the margin that pays 1, which is about that of a typical deal."""
    widest_margin: Callable[[Any], int]
    """Given the options, the points by which no side can lose a deal more heavily. A forfeit costs more."""
    count_cards: Callable[[States], Ints]
    """[games, cards]: the copies outside the stock, counted apart from the rules, to show that none is lost."""
    deal_rows: int
    """No deal has more rows in a seat's history, under any rules. A network with `history = True` gets so many."""
    tallies: tuple[str, ...] = ()
    """What `state.tallies` counts, to show how an agent plays."""
    rates: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    """By name, one tally over another. It is shown in place of the first."""
    score_items: tuple[str, ...] = ()
    """What `state.last_score` lists."""
    penalty_item: str | None = None
    """The score item that depends on hidden cards, if any. The move that ends a deal then tells the `penalties`."""
    reconstruction: Reconstruction | None = None
    configure: Callable[[State, Any], None] = lambda state, options: None
    """Write the game's own options into a blank state."""
    named_rules: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Well-known sets of house rules."""
    fixed_rules_features: int | None = None
    """The newest version of the features that does not show the options, if a later one does. The presets read it."""
    first_bid: int | None = None
    """In a game with bidding, the actions from this one on are its bids. They are listed last, the lowest first."""
    first_of_contract: int | None = None
    """Those from this one on settle the contract: bidding, passing, naming trumps and conceding."""
    first_of_exchange: int | None = None
    """Those from this one on, up to the contract's, give or bury a card."""
    conventions: Mapping[str, Convention] = field(default_factory=dict)
    """By the name that a bot's `bidding` gives."""

    def play_figures(self, tallies: Sequence[float]) -> dict[str, float]:
        """How an agent plays, from the means of its tallies."""
        means = dict(zip(self.tallies, tallies, strict=True))
        rates = {
            count: (name, means[count] / means[base] if means[base] else 0.0)
            for name, (count, base) in self.rates.items()
        }
        return dict(rates.get(name, (name, mean)) for name, mean in means.items())
