"""Some of a batch's games as a network is to see them, without a copy of any game."""

from collections.abc import Callable

import numpy as np

from meldzoo.common.threads import in_parts
from meldzoo.common.validation import whole_number
from meldzoo.envs.batches import arrays
from meldzoo.envs.batches.batch import Batch
from meldzoo.envs.batches.core import HEAVY_PART
from meldzoo.envs.batches.legal_actions import LegalActions
from meldzoo.envs.core.loops import Floats
from meldzoo.envs.core.state import Indices


class Decisions:
    """The games in some `rows` of a batch, by default all. It holds until the batch next changes.

    `legal` has their legal actions, and `places` where those lie in `batch.legal`. With `lowest_bids`, each game keeps
    only so many of the bids that are open. With a `bidding`, like `"club"`, it keeps only what that convention allows.
    A `part` is a slice of these decisions.
    """

    def __init__(
        self, batch: Batch, rows: Indices | None = None, lowest_bids: int | None = None, bidding: str | None = None
    ) -> None:
        self.batch = batch
        self.rows = np.arange(len(batch)) if rows is None else batch.checked_rows(rows)
        first_bid, limits = batch.spec.definition.first_bid, list[int]()
        if lowest_bids is not None and first_bid is not None:
            limits = [first_bid, whole_number("lowest_bids", lowest_bids, 1, 2**31)]
        if bidding is None:
            self.legal, self.places = batch.legal.select(self.rows, *limits)
            return
        legal, places = batch.legal.select(self.rows)
        kept = np.empty(len(places), np.bool_)
        batch.spec.convention(bidding).allowed(batch.state_array, self.rows, legal.actions, legal.bounds, kept)
        allowed = LegalActions(legal.actions[kept], np.r_[0, kept.cumsum()][legal.bounds], legal.threads)
        self.legal, among_allowed = allowed.select(np.arange(len(self)), *limits)
        self.places = places[kept][among_allowed]

    def __len__(self) -> int:
        return len(self.rows)

    def in_parts(self, work: Callable[[slice], object]) -> None:
        """Call `work` on small parts, on the batch's threads."""
        in_parts(work, len(self), self.batch.threads, most_rows=HEAVY_PART)

    def choices(self, part: slice) -> slice:
        """Where the choices of a part lie in `legal`."""
        start, stop, _ = part.indices(len(self))
        return slice(self.legal.bounds[start], self.legal.bounds[stop])

    def observations(self, part: slice = slice(None)) -> Floats:
        """[decisions, size]"""
        rows, variant = np.ascontiguousarray(self.rows[part]), self.batch.spec
        out = np.empty((len(rows), variant.observation_size), np.float32)
        arrays.observe(variant, self.batch.state_array, rows, out)
        return out

    def features(self, version: int, part: slice = slice(None)) -> tuple[Floats, Floats]:
        """[decisions, P] and [choices, A], as `Batch.features` has them."""
        variant, (start, stop, _) = self.batch.spec, part.indices(len(self))
        rows, bounds = self.rows[start:stop], self.legal.bounds[start : stop + 1]
        of_position, of_action = arrays.feature_widths(variant, version)
        positions = np.empty((len(rows), of_position), np.float32)
        by_action = np.empty((bounds[-1] - bounds[0], of_action), np.float32)
        arrays.compute_features(
            variant, version, self.batch.state_array, rows, self.legal.actions, bounds, positions, by_action
        )
        return positions, by_action
