"""A game's fourth contract: how it is put into words and pictures. No compiled code depends on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from meldzoo.envs.core.events import Event
from meldzoo.envs.core.state import State
from meldzoo.envs.core.tabletop import Step, Table, Tabletop

if TYPE_CHECKING:
    from meldzoo.envs.render.canvas import Canvas
    from meldzoo.envs.render.style import Box

__all__ = ["Presentation", "Step", "Table"]


@dataclass(frozen=True)
class Presentation:
    """The game in words and pictures, in plain Python. A game can be played without the parts that have defaults."""

    read_move: Callable[[State, str], int]
    """The action that a text names, legal or not. Raises BadInput if it names none."""
    spell_move: Callable[[int, int], str]
    """The text of an action, given its `move_number`. It needs no state, so a batch's history can keep it cheaply."""
    explain: Callable[[State, int, int], str]
    """Why an action got a refusal, in a player's words."""
    hand: Callable[[State, int], list[str]]
    table: Callable[[State, int], Table]
    """What a seat may see beyond the common fields. Each of its `seats` has a count of `cards`, and those `known`."""
    view: Callable[[Table], list[str]] = lambda table: []
    """That part of a table, as lines of text."""
    paint: Callable[[Table, "Canvas", "Box"], None] = lambda table, canvas, box: None
    """That part of a table, drawn in a box."""
    narrate: Callable[[Sequence[Event]], str | None] = lambda events: None
    """The events of one move as a phrase like "plays AS", or None if there is nothing to add to the move's text."""
    spell_out: Callable[[Table, str], list[list[str]]] = lambda table, text: [[text]]
    """The sequences of moves that a typed short cut could mean."""
    card_verb: str = "play"
    """The move that a person means by naming just a card."""
    tabletop: Tabletop = field(default_factory=Tabletop)
    move_number: Callable[[State, int], int] = lambda state, action: 0
    """The number in a legal move's text that depends on the state, such as a bid's amount. The rules log the same."""
    card_field: str | None = None
    """In a game whose moves' texts have no number, a number that the rules log is a card's, counted from 1. The move's
    event then names that card in this field."""

    def write_move(self, state: State, action: int) -> str:
        """The text of a legal action."""
        return self.spell_move(action, self.move_number(state, action))
