"""Many games, stepped together by one compiled loop."""

from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.errors import BadInput, IllegalMove, within_memory
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.batches.outcomes import Outcomes
from meldzoo.envs.core.layout import feature_names
from meldzoo.envs.core.loops import NO_FAULT, fill_masks
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game, fresh_ids
from meldzoo.envs.history.loops import MOST_KEPT
from meldzoo.envs.history.of_batch import BatchHistory, UnreadHistory
from meldzoo.envs.history.of_game import History
from meldzoo.envs.seeds import Purpose, checked_seed, streams

ROOM_A_GAME = 16  # For its legal actions, at first.


class BatchFeatures(NamedTuple):
    positions: NDArray[np.float32]
    """[n, P]"""
    actions: NDArray[np.float32]
    """[choices, A], in the order of `Batch.legal`."""
    position_names: tuple[str, ...]
    action_names: tuple[str, ...]


class Batch:
    """`n` games of one variant, none of them over. Make one with `make_batch` or `batch_of`.

    These arrays are for the seat to move in each game. The next step overwrites them, so copy what you keep.

    - `observations`: [n, size] float32
    - `masks`: [n, actions] int8
    - `seats`: [n] int64

    `legal` has the legal `actions` [choices], the `rows` [choices] that they are in, and their `counts` [n].
    `truncated` [n] says which of the games that the last step finished were cut off. `origins` [n] has each game's
    row in the batch that it was first taken from.
    """

    def __init__(
        self,
        variant: Variant,
        rule_options: MatchOptions,
        state_array: States,
        ids: Indices | None = None,
        origins: Indices | None = None,
        past: BatchHistory | UnreadHistory | None = None,
    ) -> None:
        n = len(state_array)
        self._past = past
        self.spec, self.rule_options, self.state_array = variant, rule_options, state_array
        self._ids, self._begun_anew = fresh_ids(n) if ids is None else ids, np.zeros(n, np.bool_)
        self.origins = np.arange(n) if origins is None else origins
        self._to_move = state_array["to_move"]
        self.seats = self._to_move.copy()
        self.truncated = np.zeros(n, np.bool_)
        self._room = n * ROOM_A_GAME + variant.actions

    @property
    def variant(self) -> str:
        return self.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """Every rule option."""
        return self.rule_options.model_dump()

    @property
    def ids(self) -> Indices:
        """[n]: a number for each game in progress. Copies keep it, and a game that starts anew gets a new one."""
        if count := np.count_nonzero(self._begun_anew):
            self._ids = self._ids.copy()
            self._ids[self._begun_anew] = fresh_ids(int(count))
            self._begun_anew[:] = False
        return self._ids

    @cached_property
    def final_states(self) -> States:
        """Where the last step finished a game, its last state."""
        return np.zeros(len(self), self.state_array.dtype)

    @cached_property
    def legal(self) -> LegalActions:
        listed, bounds = np.empty(self._room, np.int64), np.empty(len(self.seats) + 1, np.int64)
        while not self.spec.rule_loops.list_actions(self.state_array, self.seats, listed, bounds):
            self._room *= 2
            listed = np.empty(self._room, np.int64)
        return LegalActions(listed[: bounds[-1]], bounds)

    @cached_property
    def observations(self) -> NDArray[np.float32]:
        with room_for(len(self)):
            return self._observe(np.empty((len(self), self.spec.observation_size), np.float32))

    @cached_property
    def masks(self) -> NDArray[np.int8]:
        with room_for(len(self)):
            masks = np.empty((len(self), self.spec.actions), np.int8)
        fill_masks(self.legal.actions, self.legal.bounds, masks)
        return masks

    def __len__(self) -> int:
        return len(self.state_array)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make one action in each game, and return `rewards` [n, seats] and `done` [n].

        A finished game starts anew. If any action is illegal, `IllegalMove` names the game and no game moves.
        """
        n, kept = len(self), self.kept_history()
        made = checked_actions(actions, n)
        rewards, done = np.zeros((n, self.spec.seats), np.float32), np.zeros(n, np.bool_)
        before = self.state_array.take(np.arange(n)) if kept else self.state_array
        row = self.spec.rule_loops.step(self.state_array, made, self.spec.no_decks, rewards, done, self.final_states)
        if row != NO_FAULT:
            try:
                self.game(row).move_of(np.asarray(actions)[row])
            except IllegalMove as fault:
                raise IllegalMove(f"game {row} of the batch: {fault}") from None
        self._past = kept
        if kept:
            kept.append_step(before, made, self.state_array, done)
        np.logical_and(done, self.final_states["truncated"], out=self.truncated)
        self._begun_anew |= done
        self._refresh()
        return rewards, done

    def states(self) -> NDArray[np.float32]:
        """[n, ...]: everything about each game, hidden cards included, as the environment's `state` gives it."""
        with room_for(len(self)):
            return np.hstack([self.observations, hidden_of(self.spec, self.state_array)])

    def features(self, version: int | None = None) -> BatchFeatures:
        """What the built-in networks read beyond the observation: a player's arithmetic, from what the seat knows.

        Without a `version`, they are the newest.
        """
        version = self.spec.features_version if version is None else version
        contract, legal = self.spec.features(version), self.legal
        kinds = contract.POSITION_FEATURES, contract.ACTION_FEATURES
        names = [feature_names(kind) for kind in kinds]
        positions, actions = (
            np.zeros((rows, len(columns)), np.float32)
            for rows, columns in zip((len(self), len(legal.actions)), names, strict=True)
        )
        records = (array.reshape(-1).view(kind) for array, kind in zip((positions, actions), kinds, strict=True))
        spare = np.empty(2, self.state_array.dtype)
        self.spec.feature_loop(version)(self.state_array, legal.actions, legal.bounds, *records, spare)
        return BatchFeatures(positions, actions, *names)

    def history(self, length: int) -> Indices:
        """[n, length, 3]: the last events that each seat to move has watched, oldest first, padded in front with -1.

        A row has the seat that acted, counted from the watcher's own; the kind, in `spec.event_kinds`; and the card,
        in `spec.cards`. An event has a row for each card that was seen. No seat, or no card, is -1.
        """
        length = whole_number("the length of a history", length, 1, MOST_KEPT)
        if self._past is None:
            raise BadInput("this batch keeps no history: make it with history=True, or give your agent history = True")
        return self._read_history().last(self.seats, length)

    def take(self, rows: ArrayLike) -> Self:
        """A batch of copies of some of the games. A row may be named many times."""
        rows = self._checked_rows(rows)
        past = self._past and self._past.take(rows)
        return type(self)(
            self.spec, self.rule_options, self.state_array.take(rows), self.ids[rows], self.origins[rows], past
        )

    def copy(self, *, match: bool = True, history: bool | None = None) -> Self:
        """A copy whose `origins` are its own rows.

        With `match=False`, a match becomes the deal in hand, which then pays the margin in the whole score. With
        `history=True` it keeps up whatever history there is, and with `history=False` it has none.
        """
        rows = np.arange(len(self))
        states, options = self.state_array.take(rows), self.rule_options
        if options.match and not match:
            states["match"], states["first_scores"], options = False, 0, options.model_copy(update={"match": False})
        past = self._read_history() if history and self._past else None if history is False else self._past
        return type(self)(self.spec, options, states, self.ids, None, past and past.take(rows))

    def until_next_deal(self) -> Self:
        """A copy in which a match that the deal in hand does not decide is cut off at the end of that deal."""
        twin = self.copy()
        twin.state_array["max_deals"] = twin.state_array["deals"]
        return twin

    def game(self, row: int) -> Game:
        """A copy of one game. It has no record, and has past events only if the batch has a history."""
        row = whole_number("row", row, -len(self), len(self) - 1)
        states, history = self.state_array.take([row]), None
        if isinstance(self._past, UnreadHistory):
            history = History(states.take([0]), self._past.entries(row))
        elif self._past:
            history = History(states.take([0]), (), unread=self._past.take(np.array([row])).entries)
        return Game(self.spec, self.rule_options, states, game_id=int(self.ids[row]), history=history)

    def resample(self, seed: int | None = None) -> Self:
        """Determinizations: copies in which all that each seat to move cannot know is dealt anew."""
        states = self.state_array.take(np.arange(len(self)))
        states["stream"] = streams(Purpose.RESAMPLE, checked_seed(seed), len(self))
        self.spec.rule_loops.resample(states, self.seats, np.empty_like(self.spec.pack.cards, np.int64))
        past = self._past and self._past.kept_by(self.seats)
        return type(self)(self.spec, self.rule_options, states, self.ids, self.origins, past)

    def put(self, rows: ArrayLike, games: "Batch") -> None:
        """The reverse of `take`: those rows become copies of the games of another batch, which is like this one."""
        rows = self._checked_rows(rows)
        if len(rows) != len(games) or (games.spec, games.rule_options) != (self.spec, self.rule_options):
            raise BadInput("put needs a batch of the same variant and options, with a game for each row")
        self.state_array.put(rows, games.state_array)
        self._ids = self.ids.copy()
        self._ids[rows] = games.ids
        self._past = self.kept_history()
        if self._past:
            theirs = games.kept_history() or games.copy(history=True).kept_history()
            self._past.put(rows, theirs or BatchHistory.blank(self.spec, len(rows)))
        self._refresh()

    def subset(self, rows: Indices) -> Self:
        """Some of the games, in their order. If that is all of them, it is this very batch."""
        return self if len(rows) == len(self) else self.take(rows)

    def outcomes(self, rewards: NDArray[np.float32], done: NDArray[np.bool_]) -> Outcomes:
        """How the games ended that the last step finished, given what that step returned."""
        return Outcomes.of(self.spec, self.final_states[done], rewards[done])

    def potentials(self) -> NDArray[np.float32]:
        """[n]: for reward shaping, the lead of the side to move as a reward. In a match, which pays only wins, 0."""
        if self.rule_options.match:
            return np.zeros(len(self), np.float32)
        return self._lead_since(0)

    def deal_leads(self) -> NDArray[np.float32]:
        """[n]: the lead of the side to move in the deal in hand alone, as the reward of a single deal would have it."""
        return self._lead_since(self.opening_scores())

    def opening_scores(self) -> NDArray[np.int64]:
        """[n, sides]: the scores at which each game's deal in hand began."""
        return self.state_array["opening_scores"][:, : self.spec.sides].astype(np.int64)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.spec, self.rule_options, self.state_array, self.ids, self.truncated, self._past

    def __setstate__(self, fields: tuple[Any, ...]) -> None:
        variant, options, states, ids, truncated, past = fields
        past = past and past.take(np.arange(len(states)))
        Batch.__init__(self, variant, options, states.copy().view(variant.rules.STATE), ids, None, past)
        self.truncated[:] = truncated

    def release_arrays(self) -> None:
        """Leave the present observations and masks to whoever holds them. The next step then writes neither."""
        for name in ("observations", "masks"):
            self.__dict__.pop(name, None)

    def kept_history(self) -> BatchHistory | None:
        """The history, if it has been asked for. One that has not is dropped at the first step."""
        return self._past if isinstance(self._past, BatchHistory) else None

    def _lead_since(self, scores: ArrayLike) -> NDArray[np.float32]:
        sides, scale = self.spec.sides, self.spec.points_per_reward
        standings = np.empty((len(self), sides), np.int64)
        self.spec.rule_loops.standings(self.state_array, standings)
        standings -= np.asarray(scores)
        own = standings[np.arange(len(self)), self.seats % sides]
        return ((own * sides - standings.sum(axis=1)) / ((sides - 1) * scale)).astype(np.float32)

    def _checked_rows(self, rows: ArrayLike) -> Indices:
        rows = np.asarray(rows)
        if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
            raise BadInput(f"rows are a list of whole numbers, not {brief(rows)}")
        if len(rows) and not -len(self) <= rows.min() <= rows.max() < len(self):
            raise BadInput(f"the batch has the rows 0 to {len(self) - 1}, and not all of {brief(rows.tolist())}")
        return rows.astype(np.int64, copy=False)

    def _read_history(self) -> BatchHistory:
        if isinstance(self._past, UnreadHistory):
            self._past = self._past.read(self.spec)
        assert self._past
        return self._past

    def _refresh(self) -> None:
        """The observations and the masks are each kept up from the first time that they are asked for."""
        self.__dict__.pop("legal", None)
        if "masks" in self.__dict__:
            fill_masks(self.legal.actions, self.legal.bounds, self.masks)  # Listing them writes the seats too.
        else:
            self.seats[:] = self._to_move
        if "observations" in self.__dict__:
            self._observe(self.observations)

    def _observe(self, out: NDArray[np.float32]) -> NDArray[np.float32]:
        self.spec.observation_loops.observe_movers(self.state_array, out, out.reshape(-1).view(self.spec.layout.record))
        return out


def checked_actions(actions: ArrayLike, games: int) -> Indices:
    given = np.asarray(actions)
    if given.shape not in ((games,), (games, 1)):
        raise IllegalMove(f"{games} games need actions of shape ({games},), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise IllegalMove(f"actions are whole numbers, not {given.dtype.name}")
    return given.astype(np.int64).reshape(games)


def room_for(games: int) -> AbstractContextManager[None]:
    return within_memory(f"a batch of {games:,} games", "lower the number of games, n")


def hidden_of(variant: Variant, states: States) -> NDArray[np.float32]:
    """[n, hidden size]: what the full state adds to the observation of the seat to move."""
    hidden = np.zeros((len(states), variant.hidden.size), np.float32)
    variant.observation_loops.reveal(states, hidden.reshape(-1).view(variant.hidden.record))
    return hidden
