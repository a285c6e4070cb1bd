"""One game, played move by move in the notation of the rules."""

import itertools
import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput, IllegalMove
from meldzoo.common.validation import brief, is_whole, whole_number
from meldzoo.envs.core.events import Event
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.presentation import Table
from meldzoo.envs.core.state import ALLOWED, NOBODY, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.history.of_game import History
from meldzoo.envs.registry import spec
from meldzoo.envs.render.snapshot import Snapshot
from meldzoo.envs.render.text import table_of, view_of
from meldzoo.envs.seeds import Purpose, checked_seed, streams
from meldzoo.envs.text.parsing import parse
from meldzoo.envs.text.prompt import prompt_of

RECORD_FORMAT = 1


class Origin(NamedTuple):
    """What a game was dealt from."""

    seed: int
    dealer: int
    decks: NDArray[np.int8]
    scores: tuple[int, ...]


_ids = itertools.count()


def fresh_ids(count: int) -> NDArray[np.int64]:
    """Numbers that no other game in this process has."""
    return np.fromiter(_ids, np.int64, count)


class Game:
    """One deal, or one match, played move by move. Make one with `new_game`, `replay` or `from_events`.

    A *move* is text, like `"play AS"`, and an *action* is its index. A *seat* is a player's number, from 0, and a
    *side* is a seat or a partnership. The `spec` is what `envs.spec` gives for the variant.

    >>> from meldzoo import envs
    >>> game = envs.new_game("pinochle-2p", seed=0)
    >>> while not game.over:
    ...     game.play(game.legal_moves()[0])
    >>> len(game.scores)
    2
    """

    def __init__(
        self,
        variant: Variant,
        rule_options: MatchOptions,
        state_array: States,
        *,
        game_id: int | None = None,
        history: History | None = None,
        origin: Origin | None = None,
    ) -> None:
        """Without a `history`, its events begin from here. Without an `origin`, it has no record."""
        self.spec, self.rule_options = variant, rule_options
        self.state_array = state_array  # An array of one, which is the quickest thing to hand to compiled code.
        self._to_move = state_array["to_move"]  # A view, since looking a field up takes a good part of a step.
        self.id = next(_ids) if game_id is None else game_id
        self.actions: list[int] = []
        self._history = history or History.beginning(variant, state_array)
        self._origin = origin
        self._decks = origin.decks if origin else variant.no_decks

    @property
    def variant(self) -> str:
        """The name of the variant, like `"pinella-2p"`."""
        return self.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """Every rule option."""
        return self.rule_options.model_dump()

    @property
    def to_move(self) -> int | None:
        """The seat to move, or None when the game is over."""
        seat: int = self._to_move.item()
        return None if seat == NOBODY else seat

    @property
    def over(self) -> bool:
        """Whether the deal, or the match, has ended."""
        return self.to_move is None

    @property
    def winner(self) -> int | None:
        """The side that won, or None: before the end, for a tie, or for a match that was cut off."""
        side: int = self.state_array["winner"].item()
        return side if self.over and side != NOBODY else None

    @property
    def scores(self) -> tuple[int, ...]:
        """Points by side: earlier deals, plus what the rules have scored so far in this one."""
        return tuple(self.state_array["scores"][0, : self.spec.sides].tolist())

    @property
    def opening_scores(self) -> tuple[int, ...]:
        """Points by side when the current deal began."""
        return tuple(self.state_array["opening_scores"][0, : self.spec.sides].tolist())

    def legal_moves(self) -> list[str]:
        """The moves that the seat to move may make, as text, in the order of their actions."""
        state = Snapshot(self.state_array[0])
        return [self.spec.presentation.write_move(state, action) for action in self.legal_actions()]

    def play(self, move: str) -> None:
        """Make a move. If it is refused, `IllegalMove` says why and the game is unchanged."""
        self.step(self.action_of(move))

    def action_of(self, move: str) -> int:
        """The index of a legal move."""
        self._check_not_over()
        if not isinstance(move, str):
            raise IllegalMove(f"a move is text, like {self.legal_moves()[0]!r}, not {brief(move)}")
        try:
            action = self.spec.presentation.read_move(self.state_array[0], move)
        except BadInput as fault:
            raise IllegalMove(str(fault), brief(move)) from None
        self._check_refusal(action, self.spec.rule_loops.refusal(self.state_array, action), brief(move))
        return action

    def move_of(self, action: int) -> str:
        """The text of a legal action."""
        action = self._checked_index(action)
        self._check_refusal(action, self.spec.rule_loops.refusal(self.state_array, action))
        return self.spec.presentation.write_move(self.state_array[0], action)

    def hand(self, seat: int) -> list[str]:
        """The seat's cards, with any that it has laid face up and may still play."""
        return self.spec.presentation.hand(self.state_array[0], self._checked_seat(seat))

    def table(self, seat: int) -> Table:
        """All that the seat may see, as plain JSON data."""
        return table_of(self.spec, self.state_array[0], self._checked_seat(seat))

    def view(self, seat: int) -> str:
        """The seat's table as text."""
        return view_of(self.table(seat))

    def prompt(self, seat: int, legal: bool = True) -> str:
        """For a language model: the rules in force, the deal so far, the seat's table, and the form of an answer.

        With `legal`, it lists the legal moves. It tells nothing that the seat cannot know.
        """
        return prompt_of(self, self._checked_seat(seat), legal=legal)

    def parse(self, text: str) -> str:
        """The legal move in a text's marked answer, such as "I think **A♠** is best. Move: AS", or in the whole text.

        Prose is never searched for a move. If the answer is not just one legal move, `IllegalMove` has a sentence to
        send back to whoever wrote it.
        """
        return parse(self, text)

    def events(self, seat: int, start: int = 0) -> list[Event]:
        """All that the seat has watched in this game, oldest first, as plain JSON data; from the index `start` on.

        Each has the `seat` that acted or None, a `kind`, and the `cards` that this seat saw.
        """
        return [entry.as_event() for entry in self._caught_up().by_seat[self._checked_seat(seat)][start:]]

    def observe(self, seat: int) -> dict[str, NDArray[Any]]:
        """The seat's `observation`, and its `action_mask`, which is all zero unless it is to move."""
        variant = self.spec
        observation = np.zeros(variant.layout.size, np.float32)
        mask = np.zeros(variant.actions, np.int8)
        room = np.empty(variant.actions, np.int64)
        variant.observation_loops.observe(
            self.state_array, self._checked_seat(seat), observation.view(variant.layout.record), mask, room
        )
        return {"observation": observation, "action_mask": mask}

    def copy(self) -> Self:
        """An independent game in the same position, with the same hidden cards."""
        return copy(self)

    def resample(self, seat: int, seed: int | None = None) -> Self:
        """A determinization: a copy with all that the seat cannot know dealt anew, later deals included.

        It depends only on what the seat knows and on `seed`. It is a possible world, not an exact posterior. The seat
        keeps its events, and the others keep those that were there for all to see.
        """
        seat = self._checked_seat(seat)
        states = self.state_array.copy()
        states["stream"] = streams(Purpose.RESAMPLE, checked_seed(seed), 1)
        self.spec.rule_loops.resample(states, np.array([seat]), np.empty_like(self.spec.pack.cards, np.int64))
        history = self._caught_up().kept_by(seat, states)
        return type(self)(self.spec, self.rule_options, states, game_id=self.id, history=history)

    def record(self) -> dict[str, Any]:
        """The game so far as plain JSON data, for `replay`. It tells every card, so it is not for a player's eyes."""
        if self._origin is None:
            raise BadInput(
                "this game has no record: only a game from new_game or replay has one, and not one that was taken "
                "out of a batch or resampled"
            )
        seed, dealer, decks, scores = self._origin
        again = deal_game(self.spec, self.rule_options, seed, decks, dealer, scores)
        moves = []
        for action in self.actions:
            moves.append(again.move_of(action))
            again.step(action)
        return record_of(self.spec, self.rule_options, self._origin, moves)

    def __repr__(self) -> str:
        return f"<Game {self.variant}, {'over' if self.over else f'seat {self.to_move} to move'}, scores {self.scores}>"

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Serves `copy` and `pickle` alike. An unpickled dtype is equal but not identical, which slows every call."""
        self.__dict__.update(fields)
        self.state_array = self.state_array.copy().view(self.spec.rules.STATE)
        self._to_move, self.actions = self.state_array["to_move"], list(self.actions)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """All that a copy shares with the game never changes."""
        return copy(self)

    def dealt_so_far(self) -> tuple[int, int]:
        """The deals, and the cards drawn in this one. A move that changes these turns up cards that were hidden."""
        return self.state_array["deals"].item(), self.state_array["drawn"].item()

    def history_reader(self, *, now: bool) -> Callable[[], History]:
        """Gives the history as it stands, whatever is played later. With `now` the work is done here, and kept."""
        return partial(
            (self._caught_up() if now else self._history).caught_up, self.spec, self._decks, (*self.actions,)
        )

    def _caught_up(self) -> History:
        self._history = self._history.caught_up(self.spec, self._decks, self.actions)
        return self._history

    def legal_actions(self) -> list[int]:
        """The indices of the legal moves, in increasing order."""
        if self.over:
            return []
        room = np.empty(self.spec.actions, np.int64)
        return sorted(room[: self.spec.rule_loops.legal(self.state_array, room)].tolist())

    def step(self, action: Any) -> None:
        """Make the move that has this index. If it is refused, `IllegalMove` says why and the game is unchanged."""
        action = self._checked_index(action)
        self._check_refusal(action, self.spec.rule_loops.play(self.state_array, action, self._decks))
        self.actions.append(action)

    def _check_not_over(self) -> None:
        if self.over:
            raise IllegalMove("the game is over")

    def _checked_index(self, action: Any) -> int:
        self._check_not_over()
        if hasattr(action, "shape") and math.prod(action.shape) == 1:  # From NumPy or PyTorch.
            action = action.item()
        if not is_whole(action):
            raise IllegalMove(f"an action is a whole number, not the {type(action).__name__} {brief(action)}")
        if not 0 <= action < self.spec.actions:
            raise IllegalMove(f"action {action} is out of range: {self.variant} has 0 to {self.spec.actions - 1}")
        return int(action)

    def _check_refusal(self, action: int, refusal: int, name: str = "") -> None:
        if refusal != ALLOWED:
            reason = self.spec.presentation.explain(self.state_array[0], action, refusal)
            raise IllegalMove(reason, name or f"action {action}")

    def _checked_seat(self, seat: int) -> int:
        return whole_number("seat", seat, 0, self.spec.seats - 1)


def record_of(variant: Variant, options: MatchOptions, origin: Origin, moves: list[str]) -> dict[str, Any]:
    return {
        "format": RECORD_FORMAT,
        "variant": variant.name,
        "options": options.model_dump(),
        "seed": origin.seed,
        "dealer": origin.dealer,
        "decks": [variant.pack.write(deck) for deck in origin.decks],
        **({"scores": list(origin.scores)} if any(origin.scores) else {}),
        "moves": moves,
    }


def new_game(
    variant: str,
    *,
    seed: int | None = None,
    decks: Sequence[Sequence[str]] | None = None,
    dealer: int | None = None,
    scores: Sequence[int] | None = None,
    **options: Any,
) -> Game:
    """Deal a game of one of the `VARIANTS`.

    - `variant`: its name, like `"pinella-2p"`.
    - `seed`: fixes the shuffles and the first dealer. By default they are random.
    - `decks`: for each of the first deals, the whole pack as a list of cards, top first. Later deals come from the
      seed.
    - `dealer`: the seat that deals first.
    - `scores`: each side's points, to take up a match that is under way.
    - `options`: rule options, like `match=True`. Each game's page of the manual lists them.

    >>> new_game("auction-pinochle-4p", seed=0, min_bid=200).legal_moves()[:2]
    ['pass', 'bid 200']
    """
    found = spec(variant)
    rules = found.keyword_options(options)
    return deal_game(
        found,
        rules,
        checked_seed(seed),
        *checked_deal(found, rules, decks, dealer),
        found.checked_scores(rules, scores),
    )


def deal_game(
    variant: Variant,
    options: MatchOptions,
    seed: int,
    decks: NDArray[np.int8] | None = None,
    dealer: int = NOBODY,
    scores: tuple[int, ...] = (),
) -> Game:
    """`new_game`, from input that has been checked."""
    states = variant.blank_states(options, streams(Purpose.PLAY, seed, 1), scores)
    decks = variant.no_decks if decks is None else decks
    states["dealer"] = dealer
    history = History.beginning(variant, states)
    variant.rule_loops.begin(states, decks)
    return Game(variant, options, states, history=history, origin=Origin(seed, states["dealer"].item(), decks, scores))


def checked_deal(
    variant: Variant, options: MatchOptions, decks: Sequence[Sequence[str]] | None, dealer: int | None
) -> tuple[NDArray[np.int8] | None, int]:
    return (
        None if decks is None else variant.pack_under(options).read_decks(decks),
        NOBODY if dealer is None else whole_number("dealer", dealer, 0, variant.seats - 1),
    )


@cache
def has_stock(variant: Variant) -> bool:
    """Whether cards are left to be drawn after the deal. A widow, which has at most one for each seat, is no stock."""
    return len(variant.pack.cards) - deal_game(variant, variant.options({}), 0).dealt_so_far()[1] > variant.seats
