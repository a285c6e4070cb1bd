"""Many games, stepped together by one compiled loop."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.checks import whole_number
from meldzoo.common.errors import IllegalMove, within_memory
from meldzoo.envs.game import Game
from meldzoo.envs.loops import NO_FAULT, fill_masks
from meldzoo.envs.options import MatchOptions
from meldzoo.envs.rewards import POINTS_PER_REWARD
from meldzoo.envs.seeds import Purpose, checked_seed, streams
from meldzoo.envs.state import NOBODY, Ints, States
from meldzoo.envs.variants import Variant, find_variant

MOST_GAMES = 2**20


class Batch:
    """`n` games of one variant, none of them over. Make one with `make_batch`.

    These arrays are for the seat to move in each game. The next step overwrites them, so copy what you keep.

    - `observations`: [n, size] float32
    - `masks`: [n, actions] int8
    - `seats`: [n] int64

    `truncated` [n] says which of the games that the last step finished were cut off.
    """

    def __init__(self, variant: Variant, options: MatchOptions, states: States, ids: Ints | None = None) -> None:
        n, actions = len(states), variant.engine.ACTIONS
        self._variant = variant
        self._options = options
        self._states = states
        self._ids = (
            np.arange(n) if ids is None else ids
        )  # Each game's row in the batch that it was first selected from.
        self._finished = np.zeros(n, states.dtype)  # Where a game was done, its last state.
        self._no_decks = variant.engine.PACK.read_decks([])
        self._legal = np.empty(n * actions, np.int16)  # Game i's legal actions are _legal[_bounds[i] : _bounds[i + 1]].
        self._bounds = np.zeros(n + 1, np.int64)
        self.seats = np.empty(n, np.int64)
        self.truncated = np.zeros(n, np.bool_)
        self._refresh()

    @classmethod
    def _begin(cls, variant: Variant, options: MatchOptions, starts: NDArray[np.uint64]) -> Self:
        """Deal a game from each stream, and deal again any that is over before its first move."""
        states = variant.blank_states(options, starts)
        rows = np.arange(len(states))
        while len(rows):
            dealt = states.take(rows)
            variant.rules.begin(dealt, variant.engine.PACK.read_decks([]))
            states.put(rows, dealt)
            rows = rows[dealt["to_move"] == NOBODY]
        return cls(variant, options, states)

    @property
    def variant(self) -> str:
        return self._variant.name

    @cached_property
    def observations(self) -> NDArray[np.float32]:
        with _room_for(len(self)):
            return self._observe(np.empty((len(self), self._variant.layout.size), np.float32))

    @cached_property
    def masks(self) -> NDArray[np.int8]:
        with _room_for(len(self)):
            masks = np.empty((len(self), self._variant.engine.ACTIONS), np.int8)
        fill_masks(self._legal, self._bounds, masks)
        return masks

    def __len__(self) -> int:
        return len(self._states)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make one action in each game, and return `rewards` [n, seats] and `done` [n].

        A finished game starts anew. If any action is illegal, `IllegalMove` names the game and no game moves.
        """
        given = np.asarray(actions)
        if given.shape == (len(self), 1):
            given = given[:, 0]
        if given.shape != (len(self),):
            raise IllegalMove(f"{len(self)} games need actions of shape ({len(self)},), not {given.shape}")
        if given.dtype.kind not in "iu":
            raise IllegalMove(f"actions are whole numbers, not {given.dtype.name}")
        rewards = np.zeros((len(self), self._variant.seats), np.float32)
        done = np.zeros(len(self), np.bool_)
        row = self._variant.rules.step(
            self._states, given.astype(np.int64), self._no_decks, rewards, done, self._finished
        )
        if row != NO_FAULT:
            try:
                self._game(row).move_of(given[row])
            except IllegalMove as fault:
                raise IllegalMove(f"game {row} of the batch: {fault}") from None
        self.truncated[:] = done
        self.truncated[done] = self._finished["truncated"][done]
        self._refresh()
        return rewards, done

    def states(self) -> NDArray[np.float32]:
        """[n, ...]: everything about each game, hidden cards included, as the environment's `state` gives it."""
        with _room_for(len(self)):
            return np.hstack([self.observations, hidden_of(self._variant, self._states)])

    def __getstate__(self) -> tuple[Any, ...]:
        return self._variant, self._options, self._states, self.truncated

    def __setstate__(self, fields: tuple[Any, ...]) -> None:
        variant, options, states, truncated = fields
        Batch.__init__(self, variant, options, states.copy().view(variant.engine.STATE))
        self.truncated[:] = truncated

    @property
    def _legal_actions(self) -> NDArray[np.int16]:
        """The legal actions of all the games, one game after another."""
        return self._legal[: self._bounds[-1]]

    @property
    def _legal_counts(self) -> NDArray[np.int64]:
        return self._bounds[1:] - self._bounds[:-1]

    def _refresh(self) -> None:
        """The observations and the masks are each kept up from the first time that they are asked for."""
        self._variant.rules.list_actions(self._states, self.seats, self._legal, self._bounds)
        if "observations" in self.__dict__:
            self._observe(self.observations)
        if "masks" in self.__dict__:
            fill_masks(self._legal, self._bounds, self.masks)

    def _observe(self, out: NDArray[np.float32]) -> NDArray[np.float32]:
        self._variant.views.observe_movers(self._states, out, out.reshape(-1).view(self._variant.layout.record))
        return out

    def _appraise(self) -> tuple[NDArray[Any], NDArray[Any]]:
        """Records of each game's situation, and of the effects of each of `_legal_actions`."""
        engine = self._variant.engine
        situations, effects = np.zeros(len(self), engine.SITUATION), np.zeros(self._bounds[-1], engine.EFFECTS)
        spare = np.empty(2, engine.STATE)
        self._variant.rules.appraise(self._states, self._legal, self._bounds, situations, effects, spare)
        return situations, effects

    def _leads(self) -> NDArray[np.float32]:
        """[n]: the reward that the seat to move has as good as earned. In a match only a win pays, so it is 0."""
        if self._options.match:
            return np.zeros(len(self), np.float32)
        sides = self._variant.sides
        standings = np.empty((len(self), sides), np.int64)
        self._variant.rules.standings(self._states, standings)
        own = standings[np.arange(len(self)), self.seats % sides]
        return ((own * sides - standings.sum(axis=1)) / ((sides - 1) * POINTS_PER_REWARD)).astype(np.float32)

    def _resampled(self, rows: Ints, starts: NDArray[np.uint64]) -> Self:
        """Copies of some games, in which all that the seat to move cannot know is dealt anew from the given streams."""
        states = self._states.take(rows)
        states["stream"] = starts
        self._variant.rules.resample(states, self.seats[rows], np.empty_like(self._variant.engine.CARDS, np.int64))
        return type(self)(self._variant, self._options, states)

    def _select(self, rows: Ints) -> Self:
        """A batch of copies of some of the games."""
        return type(self)(self._variant, self._options, self._states.take(rows), self._ids[rows])

    def _only(self, rows: Ints) -> Self:
        """Some of the games, in their order. If that is all of them, it is this very batch."""
        return self if len(rows) == len(self) else self._select(rows)

    def _game(self, row: int) -> Game:
        """A copy of one game, with its true cards."""
        return Game(self._variant, self._options, self._states.take([row]))


def _room_for(games: int) -> AbstractContextManager[None]:
    return within_memory(f"a batch of {games:,} games", "lower the number of games, n")


def hidden_of(variant: Variant, states: States) -> NDArray[np.float32]:
    """[n, hidden size]: what the full state adds to the observation of the seat to move."""
    hidden = np.zeros((len(states), variant.hidden.size), np.float32)
    variant.views.reveal(states, hidden.reshape(-1).view(variant.hidden.record))
    return hidden


def make_batch(variant: str, n: int, *, seed: int | None = None, **options: Any) -> Batch:
    """`n` games under the given rule options. The first is the one that `new_game` deals from the same seed."""
    found = find_variant(variant)
    starts = streams(Purpose.PLAY, checked_seed(seed), whole_number("the number of games", n, 1, MOST_GAMES))
    with _room_for(n):
        return Batch._begin(found, found.keyword_options(options), starts)
