"""All that the rest of meldzoo asks of a game. A game's `engine` module provides these names."""

from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.canvas import Box, Canvas
from meldzoo.envs.cards import Pack
from meldzoo.envs.layout import Facts, Layout, Segments
from meldzoo.envs.state import Ints, State, States

Table = dict[str, Any]


class Engine(Protocol):
    NAME: str
    VERSION: int
    """Rises with any change to observations, actions or rewards."""
    STATE: np.dtype[Any]
    """Made by `state_type`."""
    PACK: Pack
    CARDS: NDArray[np.int8]
    """`PACK.cards`, where compiled code can read it."""
    ACTIONS: int
    ACTION_CARDS: NDArray[np.int64]
    """[actions]: the card that each action is about, or NO_CARD. A network scores an action from that card's planes."""
    SITUATION: np.dtype[Any]
    EFFECTS: np.dtype[Any]
    """Both made by `facts_type`, and filled by `appraise`. Bot files rely on them, so they are part of the version."""
    TALLIES: tuple[str, ...]
    """What `state.tallies` counts, to show how an agent plays."""
    SCORE_ITEMS: tuple[str, ...]
    """What `state.last_score` lists."""
    RULES: str
    """The game in a few paragraphs, for a person at the table."""
    CARD_VERB: str
    """The move that a person means by naming just a card."""

    @property
    def Options(self) -> type[Any]:
        """The rule options, a subclass of `MatchOptions`."""

    def __hash__(self) -> int: ...

    # The rules. All are compiled.

    def deal(self, state: State) -> None:
        """Begin a deal from `state.deck`, whatever the last one left behind, and set `to_move`."""

    def refusal(self, state: State, action: int) -> int:
        """ALLOWED, or a code for the rule that forbids an action in `range(ACTIONS)`."""

    def legal_actions(self, state: State, out: Ints) -> int:
        """Write the actions that are not refused into `out`, each once, and return how many there are."""

    def apply(self, state: State, action: int) -> None:
        """Make a legal move. If it ends the deal, set `to_move` to NOBODY; if it wins a match, set `winner`."""

    def standing(self, state: State, side: int) -> int:
        """A side's score with what it has laid toward this deal's. Training pays out the changes as they come."""

    # What seats know. All are compiled.

    def observe(self, state: State, seat: int, out: Segments) -> None:
        """Fill `layout` with what the seat may know."""

    def reveal(self, state: State, seat: int, out: Segments) -> None:
        """Fill `hidden_layout`, counting seats from `seat`."""

    def appraise(self, state: State, actions: Ints, situation: Facts, effects: Facts, spare: States) -> None:
        """Work out, from what the seat to move knows, facts about its position and about each of its legal actions.

        They are a player's arithmetic, not advice. `spare` has two states to scribble on.
        """

    def unseen_cards(self, state: State, seat: int, out: Ints) -> int:
        """Write the cards that the seat cannot place into `out`, in a fixed order, and return how many there are."""

    def place_unseen(self, state: State, seat: int, cards: Ints) -> None:
        """Put those cards, in the order given, into the places that the seat cannot see."""

    def contradictions(self, state: State, seat: int, cards: Ints) -> int:
        """How far the cards just placed are from agreeing with what the seat has watched: 0 if they agree."""

    # Set-up and text. These are plain Python.

    def configure(self, state: State, options: Any) -> None:
        """Write the game's own options into a blank state."""

    def layout(self, seats: int, sides: int) -> Layout: ...

    def widest_margin(self, options: Any) -> int:
        """Points by which no side can lose a deal more heavily."""

    def read_move(self, state: State, text: str) -> int:
        """The action that `text` names, legal or not. Raises BadInput if it names none."""

    def write_move(self, state: State, action: int) -> str:
        """The text of a legal action."""

    def explain(self, state: State, action: int, refusal: int) -> str:
        """Why the action was refused, in a player's words."""

    def hand(self, state: State, seat: int) -> list[str]: ...

    def table(self, state: State, seat: int) -> Table:
        """What the seat may see beyond the common fields, as plain JSON data.

        Its `seats` list gives, for each, at least the number of its `cards` and those `known` to all.
        """

    def view(self, table: Table) -> list[str]:
        """The lines of text that show that part of a table."""

    def paint(self, table: Table, canvas: Canvas, box: Box) -> None:
        """Draw that part of a table in the box."""

    def tell(self, table: Table, move: str) -> str | None:
        """What a move made at this table looks like to the others, such as "plays AS"; None if they notice nothing."""

    def spell_out(self, table: Table, text: str) -> list[list[str]]:
        """The rows of moves that a typed short cut could mean. For any other text, that is `[[text]]`."""
