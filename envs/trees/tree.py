"""The tree of a deal with a small pack, in sequence form (von Stengel, 1996).

A *policy* gives each sequence the chance of its last action, and a *plan* the chance that its seat makes all its
actions. Both cover both seats. Every figure is in points a deal.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput
from meldzoo.common.threads import in_parts
from meldzoo.envs.batches.batch import Batch
from meldzoo.envs.core.events import LOG
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.state import Indices
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.history.of_batch import BatchHistory
from meldzoo.envs.trees.keys import keys_of_histories
from meldzoo.envs.trees.sequence_loops import Numbers, add_best_replies, add_payoffs, fill_plan, fill_seats
from meldzoo.envs.trees.walking import Arrays, tree_loops

DEALER = 1  # So seat 0 moves first.
STATES_AT_ONCE = 4096


class GameTree:
    """`tree_of` makes one. Its information states have perfect recall."""

    def __init__(self, variant: Variant, options: MatchOptions, arrays: Arrays) -> None:
        self.variant, self.options, self.arrays = variant, options, arrays
        self.leaves, self.states, self.sequences = len(arrays.leaf_margins), len(arrays.keys), int(arrays.bounds[-1])

    @cached_property
    def seats(self) -> NDArray[np.int8]:
        """[sequences]: 0 for those of the seat that moves first, and 1 for the other's."""
        fill_seats(self.arrays.parents, self.arrays.bounds, seats := np.empty(self.sequences, np.int8))
        return seats

    def ask(
        self, answer: Callable[[Batch], NDArray[np.floating]], *, history: bool, dealer: int = DEALER, threads: int = 1
    ) -> Numbers:
        """[..., sequences]: what `answer` gives [..., choices] for batches that cover all the information states.

        Without `history`, one game stands for all the states that differ only in the past. With more `threads` than
        one, `answer` must allow calls side by side.
        """
        bounds = self.arrays.bounds
        asked, stands_for = (np.arange(self.states), None) if history else self._positions

        def answer_part(part: slice) -> NDArray[np.floating]:
            return answer(self.games_at(asked[part], history=history, dealer=dealer))

        answers = np.concatenate(in_parts(answer_part, len(asked), threads, most_rows=STATES_AT_ONCE), axis=-1)
        if stands_for is not None:
            counts = np.diff(bounds)
            firsts = np.cumsum(counts[asked]) - counts[asked]
            answers = answers[..., np.repeat(firsts[stands_for] - bounds[:-1], counts) + np.arange(2, self.sequences)]
        return np.concatenate([np.ones((*answers.shape[:-1], 2)), answers], axis=-1)

    def games_at(self, states: Indices, *, history: bool = False, dealer: int = DEALER) -> Batch:
        """A game in each of some information states."""
        variant, replay = self.variant, tree_loops(self.variant.rules, self.variant.definition.title).replay
        past = BatchHistory.blank(variant, len(states) * history)
        while True:
            games, past.counts[:] = self._blank.repeat(len(states)), 0
            games["dealer"] = dealer
            replay(games, states, self.arrays, self._blank.copy(), np.zeros(1, LOG), past.watched, past.counts)
            if not past.make_room(int(past.counts.max(initial=0))):
                return Batch(variant, self.options, games, past=past if history else None)

    def first_sequences(self, batch: Batch) -> Indices:
        """[n]: where the sequences begin of each game's information state. Every game must have a choice."""
        keys, order = np.empty(len(batch), np.uint64), self._in_order_of_keys
        if past := batch.kept_history(read=True):
            keys_of_histories(past.watched, past.counts, batch.seats, keys)
            states = order[np.searchsorted(self.arrays.keys, keys, sorter=order).clip(max=self.states - 1)]
            if np.array_equal(self.arrays.keys[states], keys):
                return self.arrays.bounds[states].astype(np.int64)
        raise BadInput("an information state is known by all the events of its deal: keep them with history=True")

    def plan_of(self, policy: Numbers) -> Numbers:
        fill_plan(self.arrays.parents, self.arrays.bounds, np.ascontiguousarray(policy), plan := np.empty(len(policy)))
        return plan

    def payoffs(self, plan: Numbers) -> Numbers:
        """[sequences]: what each wins in the leaves that follow it at once, against the other seat's part of a plan."""
        add_payoffs(self.arrays.leaf_sequences, self.arrays.leaf_margins, plan, payoffs := np.zeros(self.sequences))
        return payoffs

    def first_seats_margin(self, first: Numbers, second: Numbers) -> float:
        """When the seat that moves first keeps one plan, and the other seat the `second`."""
        return float((first * self.payoffs(second)).sum(where=self.seats == 0))

    def exploitability(self, plan: Numbers) -> float:
        """The mean, over the two seats, of the margin that a best response wins: half of OpenSpiel's NashConv."""
        add_best_replies(self.arrays.parents, self.arrays.bounds, payoffs := self.payoffs(plan))
        return max(0.0, float(payoffs[:2].mean()))

    @cached_property
    def _blank(self) -> NDArray[np.void]:
        return self.variant.blank_states(self.options, np.zeros(1, np.uint64))

    @cached_property
    def _positions(self) -> tuple[Indices, Indices]:
        """An information state for each distinct position, and for each state the place of its own among those."""
        _, firsts, places = np.unique(self.arrays.position_keys, return_index=True, return_inverse=True)
        order = np.argsort(firsts)  # Neighbours in the tree are quicker to play and to score together.
        return firsts[order], np.argsort(order)[places]

    @cached_property
    def _in_order_of_keys(self) -> Indices:
        return np.argsort(self.arrays.keys)
