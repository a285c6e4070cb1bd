"""The core of a batch: many games, stepped together by one compiled loop. `Batch` derives the rest from it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.common.errors import BadInput, IllegalMove, within_memory
from meldzoo.common.threads import MOST_THREADS, in_parts
from meldzoo.common.validation import brief, whole_number
from meldzoo.envs.batches import arrays
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.loops import fill_masks
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices, States
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.game import Game, fresh_ids
from meldzoo.envs.history.loops import MOST_KEPT
from meldzoo.envs.history.of_batch import BatchHistory, UnreadHistory
from meldzoo.envs.history.of_game import History, UnreadBySeat
from meldzoo.envs.rule_mix import RuleMix

T = TypeVar("T")

HEAVY_PART = 512  # Games. What is written of so many is also still in the processor's cache when it is read.


class BatchCore:
    """It holds the games and their history. `step` moves them, `take` copies some out, and `put` copies some in."""

    def __init__(
        self,
        variant: Variant,
        rule_options: MatchOptions,
        state_array: States,
        ids: Indices | None = None,
        origins: Indices | None = None,
        past: BatchHistory | UnreadHistory | None = None,
        threads: int = 1,
        rule_mix: RuleMix | None = None,
    ) -> None:
        n = len(state_array)
        self._past, self.threads, self.rule_mix = past, threads, rule_mix
        self.spec, self.rule_options, self.state_array = variant, rule_options, state_array
        self._ids, self._begun_anew = fresh_ids(n) if ids is None else ids, np.zeros(n, np.bool_)
        self.origins = np.arange(n) if origins is None else origins
        self.seats = state_array["to_move"].copy()
        self.truncated = np.zeros(n, np.bool_)

    @property
    def variant(self) -> str:
        """The name of the variant, like `"pinella-2p"`."""
        return self.spec.name

    @property
    def options(self) -> dict[str, Any]:
        """Every rule option. Under a `rule_mix` they are its usual ones, and `game(row).options` has a game's own."""
        return self.rule_options.model_dump()

    @property
    def rule_sets(self) -> Indices:
        """[n]: the place of each game's options in `rule_mix.sets`. A game keeps them when it starts anew."""
        return self.state_array["rule_set"].astype(np.int64)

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
        """The legal actions of every game, as flat arrays. One legal action of one game is a *choice*."""
        listed = self._in_parts(lambda part: arrays.list_actions(self.spec, self.state_array[part]))
        return LegalActions.joined(listed, self.threads)

    @cached_property
    def observations(self) -> NDArray[np.float32]:
        """[n, size] float32: what the seat to move knows in each game. `envs.segments` names the parts."""
        with room_for(len(self)):
            out, rows = np.empty((len(self), self.spec.observation_size), np.float32), np.arange(len(self))
        self._in_parts(lambda part: arrays.observe(self.spec, self.state_array, rows[part], out[part]), is_heavy=True)
        return out

    @cached_property
    def masks(self) -> NDArray[np.int8]:
        """[n, actions] int8: 1 for each legal action."""
        with room_for(len(self)):
            out, legal = np.empty((len(self), self.spec.actions), np.int8), self.legal
        self._in_parts(lambda part: fill_masks(legal.actions, legal.bounds[part.start :], out[part]))
        return out

    def __len__(self) -> int:
        return len(self.state_array)

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Make one action in each game, and return `rewards` [n, seats] and `done` [n].

        A finished game starts anew. If any action is illegal, `IllegalMove` names the game and no game moves.
        """
        n, kept, states, loops = len(self), self.kept_history(), self.state_array, self.spec.rule_loops
        made = checked_actions(actions, n)
        if not all(self._in_parts(lambda part: loops.all_legal(states[part], made[part]))):
            self._refuse(np.asarray(actions).reshape(n))
        rewards, done = np.zeros((n, self.spec.seats), np.float32), np.zeros(n, np.bool_)
        before, final, no_decks = states.take(np.arange(n)) if kept else states, self.final_states, self.spec.no_decks
        self._refresh(
            lambda part: loops.step(
                states[part], made[part], no_decks, rewards[part], done[part], final[part], self.seats[part]
            )
        )
        self._past = kept
        if kept:
            kept.append_step(before, made, states, done)
        if self.rule_options.match:
            np.logical_and(done, final["truncated"], out=self.truncated)
        self._begun_anew |= done
        return rewards, done

    def history(self, length: int) -> Indices:
        """[n, length, 3]: the last events that each seat to move has watched, oldest first, padded in front with -1.

        A row has the seat that acted, counted from the watcher's own; the kind, in `spec.event_kinds`; and the card,
        in `spec.cards`. An event has a row for each card that was seen. No seat, or no card, is -1.
        """
        length = whole_number("the length of a history", length, 1, MOST_KEPT)
        if (past := self.kept_history(read=True)) is None:
            raise BadInput("this batch keeps no history: make it with history=True, or give your agent history = True")
        return past.last(self.seats, length)

    def take(self, rows: ArrayLike) -> Self:
        """A batch of copies of some of the games. A row may be named many times."""
        rows = self.checked_rows(rows)
        return self._like(rows, self.state_array.take(rows), self._past and self._past.take(rows))

    def game(self, row: int) -> Game:
        """A copy of one game. It has no record, and has past events only if the batch has a history."""
        row = whole_number("row", row, -len(self), len(self) - 1)
        states, history = self.state_array.take([row]), None
        if isinstance(self._past, UnreadHistory):
            history = History(states.take([0]), self._past.entries(row))
        elif self._past:
            history = History(states.take([0]), UnreadBySeat(self._past.take(np.array([row])).entries, self.spec.seats))
        options = self.rule_options
        if self.rule_mix:
            options = self.rule_mix.sets[states["rule_set"][0]].model_copy(update={"match": options.match})
            states["rule_set"] = 0
        return Game(self.spec, options, states, game_id=int(self.ids[row]), history=history)

    def put(self, rows: ArrayLike, games: Self) -> None:
        """The reverse of `take`: those rows become copies of the games of another batch, which is like this one."""
        rows = self.checked_rows(rows)
        is_alike = (games.spec, games.rule_options) == (self.spec, self.rule_options)
        if len(rows) != len(games) or not is_alike or games.rule_mix not in (None, self.rule_mix):
            raise BadInput("put needs a batch of the same variant and options, with a game for each row")
        self.state_array.put(rows, games.state_array)
        self.seats[:] = self.state_array["to_move"]
        self._ids = self.ids.copy()
        self._ids[rows] = games.ids
        self._past = self.kept_history()
        if self._past:
            theirs = games.kept_history(read=True)
            self._past.put(rows, theirs or BatchHistory.blank(self.spec, len(rows)))
        self._refresh()

    def __getstate__(self) -> tuple[Any, ...]:
        return (
            self.spec,
            self.rule_options,
            self.state_array,
            self.ids,
            self.truncated,
            self._past,
            self.threads,
            self.rule_mix,
        )

    def __setstate__(self, fields: tuple[Any, ...]) -> None:
        variant, options, states, ids, truncated, past, *shared = fields
        past = past and past.take(np.arange(len(states)))
        BatchCore.__init__(self, variant, options, states.copy().view(variant.rules.STATE), ids, None, past, *shared)
        self.truncated[:] = truncated

    def release_arrays(self) -> None:
        """Leave the present observations and masks to whoever holds them. The next step then writes neither."""
        for name in ("observations", "masks"):
            self.__dict__.pop(name, None)

    def kept_history(self, *, read: bool = False) -> BatchHistory | None:
        """The history, if it has been asked for, as `read` does. One that has not is dropped at the first step."""
        if read and isinstance(self._past, UnreadHistory):
            self._past = self._past.read(self.spec)
        return self._past if isinstance(self._past, BatchHistory) else None

    def checked_rows(self, rows: ArrayLike) -> Indices:
        """The rows as an array of indices. A row that the batch does not have is refused."""
        rows = np.asarray(rows)
        if rows.ndim != 1 or (len(rows) and rows.dtype.kind not in "iu"):
            raise BadInput(f"rows are a list of whole numbers, not {brief(rows)}")
        if len(rows) and not -len(self) <= rows.min() <= rows.max() < len(self):
            raise BadInput(f"the batch has the rows 0 to {len(self) - 1}, and not all of {brief(rows.tolist())}")
        return np.ascontiguousarray(rows, np.int64)

    def _in_parts(self, work: Callable[[slice], T], *, is_heavy: bool = False) -> list[T]:
        """Heavy work is cut finer, so that a thread on a slower core can take less of it."""
        if is_heavy and self.threads > 1:
            return in_parts(work, len(self.seats), self.threads, most_rows=HEAVY_PART)
        return in_parts(work, len(self.seats), self.threads)

    def _like(self, rows: Indices, states: States, past: BatchHistory | UnreadHistory | None) -> Self:
        """The games of those `rows`, with the given states and history."""
        ids, origins = self.ids[rows], self.origins[rows]
        return type(self)(self.spec, self.rule_options, states, ids, origins, past, self.threads, self.rule_mix)

    def _refuse(self, actions: NDArray[np.integer[Any]]) -> None:
        """Say why the first illegal action is."""
        legal = self.legal
        row = int(np.logical_or.reduceat(legal.actions == actions[legal.rows], legal.starts).argmin())
        try:
            self.game(row).move_of(actions[row])
        except IllegalMove as fault:
            raise IllegalMove(f"game {row} of the batch: {fault}") from None

    def _refresh(self, change: Callable[[slice], None] = lambda part: None) -> None:
        """Make a `change` to each part of the games, and then bring its arrays up to date.

        The observations and the masks are each kept up from the first time that they are asked for.
        """
        self.__dict__.pop("legal", None)
        masks, observations, states = self.__dict__.get("masks"), self.__dict__.get("observations"), self.state_array

        def refresh_part(part: slice) -> LegalActions | None:
            change(part)
            if observations is not None:
                arrays.observe(self.spec, states, np.arange(part.start, part.stop), observations[part])
            if masks is None:
                return None
            legal = arrays.list_actions(self.spec, states[part])
            fill_masks(legal.actions, legal.bounds, masks[part])
            return legal

        listed = self._in_parts(refresh_part, is_heavy=observations is not None)
        if masks is not None:
            self.legal = LegalActions.joined([each for each in listed if each], self.threads)


def checked_threads(threads: Any) -> int:
    return whole_number("threads", threads, 1, MOST_THREADS)


def checked_actions(actions: ArrayLike, games: int) -> Indices:
    given = np.asarray(actions)
    if given.shape not in ((games,), (games, 1)):
        raise IllegalMove(f"{games} games need actions of shape ({games},), not {given.shape}")
    if given.dtype.kind not in "iu":
        raise IllegalMove(f"actions are whole numbers, not {given.dtype.name}")
    return given.astype(np.int64).reshape(games)


def room_for(games: int) -> AbstractContextManager[None]:
    return within_memory(f"a batch of {games:,} games", "lower the number of games, n")
