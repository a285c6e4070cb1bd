"""One game, played move by move in the notation of the rules."""

import math
from collections.abc import Sequence
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.checks import brief, is_whole, whole_number
from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.envs.contract import Table
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.seeds import Purpose, checked_seed, streams
from meldzoo.envs.state import ALLOWED, NOBODY, States
from meldzoo.envs.variants import Variant, find_variant
from meldzoo.envs.view import table_of, view_of

RECORD_FORMAT = 1


class Game:
    """A deal, or a match. Make one with `new_game` or `replay`."""

    def __init__(
        self, variant: Variant, options: MatchOptions, states: States, decks: NDArray[np.int8] | None = None
    ) -> None:
        self._variant = variant
        self._options = options
        self._states = states  # An array of one, which is the quickest thing to hand to compiled code.
        self._decks = variant.engine.PACK.read_decks([]) if decks is None else decks
        self._origin: tuple[int, int] | None = None  # The seed and first dealer, if the game was played from them.
        self._actions: list[int] = []

    @classmethod
    def _begin(
        cls, variant: Variant, options: MatchOptions, seed: int, decks: NDArray[np.int8] | None, dealer: int = NOBODY
    ) -> Self:
        game = cls(variant, options, variant.blank_states(options, streams(Purpose.PLAY, seed, 1)), decks)
        game._states["dealer"] = dealer
        variant.rules.begin(game._states, game._decks)
        game._origin = seed, game._states["dealer"].item()
        return game

    @property
    def variant(self) -> str:
        return self._variant.name

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None when the game is over."""
        seat: int = self._states["to_move"].item()
        return None if seat == NOBODY else seat

    @property
    def over(self) -> bool:
        return self.to_move is None

    @property
    def winner(self) -> int | None:
        """The side that won, or None: before the end, for a tie, or for a match that was cut off."""
        side: int = self._states["winner"].item()
        return side if self.over and side != NOBODY else None

    @property
    def scores(self) -> tuple[int, ...]:
        """Points by side: earlier deals, plus what the rules have scored so far in this one."""
        return tuple(self._states["scores"][0, : self._variant.sides].tolist())

    def legal_moves(self) -> list[str]:
        state = self._states[0]
        return [self._variant.engine.write_move(state, action) for action in self._legal_actions()]

    def play(self, move: str) -> None:
        """Make a move. If it is refused, `IllegalMove` says why and the game is unchanged."""
        self._step(self.action_of(move))

    def action_of(self, move: str) -> int:
        """The index of a legal move."""
        self._check_not_over()
        if not isinstance(move, str):
            raise IllegalMove(f"a move is text, like {self.legal_moves()[0]!r}, not {brief(move)}")
        try:
            action = self._variant.engine.read_move(self._states[0], move)
        except BadInput as fault:
            raise IllegalMove(f"{brief(move)}: {fault}") from None
        self._check_refusal(action, self._variant.rules.refusal(self._states, action), brief(move))
        return action

    def move_of(self, action: int) -> str:
        """The text of a legal action."""
        action = self._checked_index(action)
        self._check_refusal(action, self._variant.rules.refusal(self._states, action))
        return self._variant.engine.write_move(self._states[0], action)

    def hand(self, seat: int) -> list[str]:
        """The seat's cards, with any that it has laid face up and may still play."""
        return self._variant.engine.hand(self._states[0], self._checked_seat(seat))

    def table(self, seat: int) -> Table:
        """All that the seat may see, as plain JSON data."""
        return table_of(self._variant, self._states[0], self._checked_seat(seat))

    def view(self, seat: int) -> str:
        """The seat's table as text."""
        return view_of(self.table(seat))

    def observe(self, seat: int) -> dict[str, NDArray[Any]]:
        """The seat's `observation`, and its `action_mask`, which is all zero unless it is to move."""
        variant = self._variant
        observation = np.zeros(variant.layout.size, np.float32)
        mask = np.zeros(variant.engine.ACTIONS, np.int8)
        room = np.empty(variant.engine.ACTIONS, np.int64)
        variant.views.observe(
            self._states, self._checked_seat(seat), observation.view(variant.layout.record), mask, room
        )
        return {"observation": observation, "action_mask": mask}

    def copy(self) -> Self:
        return copy(self)

    def resample(self, seat: int, seed: int | None = None) -> Self:
        """A copy with all that the seat cannot know dealt anew, later deals included.

        It depends only on what the seat knows and on `seed`. It is a possible world, not an exact posterior.
        """
        seat = self._checked_seat(seat)
        states = self._states.copy()
        states["stream"] = streams(Purpose.RESAMPLE, checked_seed(seed), 1)
        self._variant.rules.resample(states, np.array([seat]), np.empty_like(self._variant.engine.CARDS, np.int64))
        return type(self)(self._variant, self._options, states)

    def record(self) -> dict[str, Any]:
        """The game so far as plain JSON data, for `replay`. It tells every card, so it is not for a player's eyes."""
        if self._origin is None:
            raise BadInput("this game has no record: its unseen cards were dealt anew, so no moves lead to it")
        seed, dealer = self._origin
        again = self._begin(self._variant, self._options, seed, self._decks, dealer)
        moves = []
        for action in self._actions:
            moves.append(again.move_of(action))
            again._step(action)
        return {
            "format": RECORD_FORMAT,
            "variant": self.variant,
            "options": self._options.model_dump(),
            "seed": seed,
            "dealer": dealer,
            "decks": [self._variant.engine.PACK.write(deck) for deck in self._decks],
            "moves": moves,
        }

    def __repr__(self) -> str:
        return f"<Game {self.variant}, {'over' if self.over else f'seat {self.to_move} to move'}, scores {self.scores}>"

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Serves `copy` and `pickle` alike. An unpickled dtype is equal but not identical, which slows every call."""
        self.__dict__.update(fields)
        self._states = self._states.copy().view(self._variant.engine.STATE)
        self._actions = list(self._actions)

    def _dealt_so_far(self) -> tuple[int, int]:
        """The deals, and the cards drawn in this one. A move that changes these turns up cards that were hidden."""
        return self._states["deals"].item(), self._states["drawn"].item()

    def _legal_actions(self) -> list[int]:
        if self.over:
            return []
        room = np.empty(self._variant.engine.ACTIONS, np.int64)
        return sorted(room[: self._variant.rules.legal(self._states, room)].tolist())

    def _step(self, action: Any) -> None:
        action = self._checked_index(action)
        self._check_refusal(action, self._variant.rules.play(self._states, action, self._decks))
        self._actions.append(action)

    def _check_not_over(self) -> None:
        if self.over:
            raise IllegalMove("the game is over")

    def _checked_index(self, action: Any) -> int:
        self._check_not_over()
        if hasattr(action, "shape") and math.prod(action.shape) == 1:  # From NumPy or PyTorch.
            action = action.item()
        if not is_whole(action):
            raise IllegalMove(f"an action is a whole number, not the {type(action).__name__} {brief(action)}")
        if not 0 <= action < self._variant.engine.ACTIONS:
            raise IllegalMove(
                f"action {action} is out of range: {self.variant} has 0 to {self._variant.engine.ACTIONS - 1}"
            )
        return int(action)

    def _check_refusal(self, action: int, refusal: int, name: str = "") -> None:
        if refusal != ALLOWED:
            reason = self._variant.engine.explain(self._states[0], action, refusal)
            raise IllegalMove(f"{name or f'action {action}'}: {reason}")

    def _checked_seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self._variant.seats - 1)


def new_game(
    variant: str,
    *,
    seed: int | None = None,
    decks: Sequence[Sequence[str]] | None = None,
    dealer: int | None = None,
    **options: Any,
) -> Game:
    """Deal a game under the given rule options.

    `decks` has a list of cards, top first, for each deal. Further deals, and the first dealer unless `dealer` names
    the seat, come from `seed`.
    """
    found = find_variant(variant)
    return Game._begin(found, found.keyword_options(options), checked_seed(seed), *checked_deal(found, decks, dealer))


def checked_deal(
    variant: Variant, decks: Sequence[Sequence[str]] | None, dealer: int | None
) -> tuple[NDArray[np.int8] | None, int]:
    return (
        None if decks is None else variant.engine.PACK.read_decks(decks),
        NOBODY if dealer is None else whole_number("dealer", dealer, 0, variant.seats - 1),
    )
