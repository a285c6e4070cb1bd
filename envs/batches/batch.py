"""The batch: every way to copy, select or read games, derived from `BatchCore`."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.validation import brief
from meldzoo.envs.batches import arrays
from meldzoo.envs.batches.core import BatchCore, room_for
from meldzoo.envs.batches.outcomes import Outcomes
from meldzoo.envs.core.layout import feature_names
from meldzoo.envs.core.state import Indices
from meldzoo.envs.seeds import Purpose, checked_seed, streams


class BatchFeatures(NamedTuple):
    positions: NDArray[np.float32]
    """[n, P]"""
    actions: NDArray[np.float32]
    """[choices, A], in the order of `Batch.legal`."""
    position_names: tuple[str, ...]
    action_names: tuple[str, ...]


class Batch(BatchCore):
    """`n` games of one variant, none of them over. Make one with `make_batch` or `batch_of`.

    These arrays are for the seat to move in each game. The next step overwrites them, so copy what you keep.

    - `observations`: [n, size] float32
    - `masks`: [n, actions] int8
    - `seats`: [n] int64

    `legal` has the legal `actions` [choices], the `rows` [choices] that they are in, and their `counts` [n].
    `truncated` [n] says which of the games that the last step finished were cut off. `origins` [n] has each game's
    row in the batch that it was first taken from.

    It works on so many `threads`, and so do its copies. Their number changes no result.
    """

    def subset(self, rows: Indices) -> Self:
        """`take`, for rows in their order. If that is all of them, it is this very batch."""
        return self if len(rows) == len(self) else self.take(rows)

    def without(self, done: NDArray[np.bool_]) -> Self:
        """Drops the games that are `done`, and reorders the rest, far faster than `take`. `origins` follows them.

        Do not use the old batch afterwards.
        """
        if np.shape(done) != (len(self),) or np.asarray(done).dtype != np.bool_:
            raise BadInput(f"done has a flag for each of the {len(self)} games, and is not {brief(done)}")
        rows = np.arange(left := len(self) - np.count_nonzero(done))
        free = np.flatnonzero(done[:left])
        rows[free] = left + np.flatnonzero(np.logical_not(done[left:]))
        self.state_array.put(free, self.state_array.take(rows[free]))
        rest = self._like(rows, self.state_array[:left], self._past and self._past.take(rows))
        rest.final_states = self.final_states[:left]
        return rest

    def copy(self, *, match: bool = True, history: bool | None = None) -> Self:
        """A copy whose `origins` are its own rows.

        With `match=False`, a match becomes the current deal, which then pays the margin in the whole score. With
        `history=True` it keeps up whatever history there is, and with `history=False` it has none.
        """
        rows = np.arange(len(self))
        past = self._past if history is None else self.kept_history(read=True) if history else None
        twin = self._like(rows, self.state_array.take(rows), past and past.take(rows))
        twin.origins = rows
        if self.rule_options.match and not match:
            twin.rule_options = self.rule_options.model_copy(update={"match": False})
            twin.state_array["match"] = False
            twin.state_array["first_scores"] = 0
        return twin

    def until_next_deal(self) -> Self:
        """A copy in which a match that the current deal does not decide is cut off at the end of that deal."""
        twin = self.copy()
        twin.state_array["max_deals"] = twin.state_array["deals"]
        return twin

    def resample(self, seed: int | None = None, *, bidding: str | None = None) -> Self:
        """Determinizations: copies in which all that each seat to move cannot know is dealt anew.

        With a `bidding`, like `"club"`, the others' bids are taken to be true by that convention.
        """
        rows = np.arange(len(self))
        states = self.state_array.take(rows)
        states["stream"] = streams(Purpose.RESAMPLE, checked_seed(seed), len(self))
        self.spec.rule_loops.resample(states, self.seats, room := np.empty_like(self.spec.pack.cards, np.int64))
        if bidding is not None:
            self.spec.convention(bidding).fit_worlds(states, room)
        return self._like(rows, states, self._past and self._past.kept_by(self.seats))

    def shuffle_stocks(self, seed: int | None = None) -> Self:
        """Copies with the true hands, in which only the cards that are still to be drawn lie in a new order."""
        twin = self.take(np.arange(len(self)))
        decks, drawn = twin.state_array["deck"], twin.state_array["drawn"]
        keys = np.random.default_rng(checked_seed(seed)).random(decks.shape)
        keys[np.arange(decks.shape[1]) < drawn[:, None]] = -1
        decks[:] = np.take_along_axis(decks, keys.argsort(axis=1, kind="stable"), axis=1)
        return twin

    def states(self) -> NDArray[np.float32]:
        """[n, ...]: everything about each game, hidden cards included, as the environment's `state` gives it."""
        with room_for(len(self)):
            return np.hstack([self.observations, arrays.hidden_of(self.spec, self.state_array)])

    def features(self, version: int | None = None) -> BatchFeatures:
        """What the built-in networks read beyond the observation: a player's arithmetic, from what the seat knows.

        Without a `version`, they are the newest.
        """
        version = self.spec.features_version if version is None else version
        contract, legal, rows = self.spec.features(version), self.legal, np.arange(len(self))
        names = feature_names(contract.POSITION_FEATURES), feature_names(contract.ACTION_FEATURES)
        positions = np.empty((len(self), len(names[0])), np.float32)
        by_action = np.empty((len(legal.actions), len(names[1])), np.float32)

        def compute(part: slice) -> None:
            bounds = legal.bounds[part.start : part.stop + 1]
            out = positions[part], by_action[bounds[0] : bounds[-1]]
            arrays.compute_features(self.spec, version, self.state_array, rows[part], legal.actions, bounds, *out)

        self._in_parts(compute, is_heavy=True)
        return BatchFeatures(positions, by_action, *names)

    def outcomes(self, rewards: NDArray[np.float32], done: NDArray[np.bool_]) -> Outcomes:
        """How the games ended that the last step finished, given what that step returned."""
        return Outcomes.of(self.spec, self.final_states[done], rewards[done])

    def potentials(self) -> NDArray[np.float32]:
        """[n]: for reward shaping, the lead of the side to move as a reward. In a match, which pays only wins, 0."""
        if self.rule_options.match:
            return np.zeros(len(self), np.float32)
        return self._leads(in_this_deal=False)

    def deal_leads(self) -> NDArray[np.float32]:
        """[n]: the lead of the side to move in the current deal alone, as the reward of a single deal would have it."""
        return self._leads(in_this_deal=True)

    def opening_scores(self) -> NDArray[np.int64]:
        """[n, sides]: the scores at which each game's current deal began."""
        return self.state_array["opening_scores"][:, : self.spec.sides].astype(np.int64)

    def _leads(self, *, in_this_deal: bool) -> NDArray[np.float32]:
        leads = np.empty(len(self), np.float32)
        self._in_parts(lambda part: self.spec.rule_loops.leads(self.state_array[part], in_this_deal, leads[part]))
        return leads
