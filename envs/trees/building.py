"""Building the tree of a small pack, within limits, and keeping it."""

import hashlib
import tempfile
import zipfile
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.common.errors import BadInput, within_memory
from meldzoo.envs.core.compile_cache import folder_for_results
from meldzoo.envs.core.events import LOG, MOST_ROWS
from meldzoo.envs.core.options import MatchOptions
from meldzoo.envs.core.variant import Variant
from meldzoo.envs.history.loops import COLUMNS
from meldzoo.envs.trees.deals import distinct_deals
from meldzoo.envs.trees.tree import DEALER, GameTree
from meldzoo.envs.trees.walking import COUNTS, EMPTY, MOST_DEPTH, NODE, SEQUENCES, Arrays, Room, tree_loops

MOST_LEAVES = 40_000_000
SAMPLED_ONE_IN = 32  # Of the deals, to refuse a tree that is far too large before it has all been counted.
SAMPLE_MARGIN = 1.5
NO_TABLE = np.empty(0, np.int32)


class NoTree(BadInput):
    """The rules are beyond exact figures."""


def tree_of(variant: Variant, options: MatchOptions) -> GameTree:
    """The last few are kept in memory, and all beside the compiled code. Rules that have no tree raise `NoTree`."""
    if "pack" not in type(options).model_fields:
        raise NoTree(
            f"exact figures need a small pack, which only pinochle-2p and pinella-2p take, and not {variant.name}"
        )
    if options.match:
        raise NoTree("exact figures are for single deals, and not for a match")
    if reason := options.why_endless():
        raise NoTree(f"the tree of these rules is all but endless, since {reason}")
    return _tree(variant, options.model_dump_json(exclude=set(MatchOptions.model_fields)))


@lru_cache(maxsize=4)
def _tree(variant: Variant, rules: str) -> GameTree:
    options = variant.definition.options.model_validate_json(rules)
    folder = folder_for_results(tree_loops(variant.rules, variant.definition.title).walk)
    # The rules are known by the record that they make, which also follows any change to their tables.
    name = hashlib.sha256(variant.blank_states(options, np.zeros(1, np.uint64)).tobytes()).hexdigest()[:16]
    with within_memory("this tree", "take a smaller pack"):
        arrays = folder and _read(folder / f"{name}.npz")
        if not arrays:
            arrays = built(variant, options)
            if folder:
                _write(folder / f"{name}.npz", arrays)
    return GameTree(variant, options, arrays)


def built(variant: Variant, options: MatchOptions) -> Arrays:
    """The tree is counted before any memory is taken for it."""
    too_large = NoTree(
        f"the tree of these rules is too large: it may have {MOST_LEAVES:,} leaves, or about ten cards. "
        f"Try the rules {' or '.join(name for name, rules in variant.named_rules.items() if 'pack' in rules)}"
    )
    if (deals := distinct_deals(variant, options)) is None:
        raise too_large
    decks, chances, dealt = deals
    blank, room = variant.blank_states(options, np.zeros(1, np.uint64)), _room(variant)
    blank["dealer"], loop = DEALER, tree_loops(variant.rules, variant.definition.title).walk

    def walk(rows: Any, most_leaves: float, table: NDArray[np.int32], out: Arrays) -> list[int]:
        counts = np.zeros(len(COUNTS), np.int64)
        counts[SEQUENCES] = 2
        if not loop(blank, decks[rows], chances[rows], dealt, int(most_leaves), room, table, out, counts):
            raise too_large
        return counts.tolist()

    nowhere = _empty_arrays(0, 0, 0, 0)
    sample = np.random.default_rng(0).permutation(len(decks))[::SAMPLED_ONE_IN]
    walk(sample, SAMPLE_MARGIN * MOST_LEAVES * len(sample) / len(decks), NO_TABLE, nowhere)
    leaves, most_states, _, most_moves = walk(slice(None), MOST_LEAVES, NO_TABLE, nowhere)
    out = _empty_arrays(leaves, most_states, most_moves, decks.shape[1])
    _, states, _, moves = walk(slice(None), leaves, np.full(1 << most_states.bit_length(), EMPTY, np.int32), out)
    if not states:
        raise NoTree("under these rules no seat ever has a choice")
    lengths = leaves, leaves, states, states, states, states + 1, states, moves, states + 1
    return Arrays._make(np.asarray(array)[:length] for array, length in zip(out, lengths, strict=True))


def _empty_arrays(leaves: int, states: int, moves: int, cards: int) -> Arrays:
    """The part of them that is never written takes no memory."""
    arrays = Arrays(
        leaf_sequences=np.empty((leaves, 2), np.int32),
        leaf_margins=np.empty(leaves),
        keys=np.empty(states, np.uint64),
        position_keys=np.empty(states, np.uint64),
        parents=np.empty(states, np.int32),
        bounds=np.empty(states + 1, np.int32),
        decks=np.empty((states, cards), np.int8),
        moves=np.empty(moves, np.int16),
        move_bounds=np.empty(states + 1, np.int64),
    )
    arrays.bounds[0], arrays.move_bounds[0] = 2, 0
    return arrays


def _room(variant: Variant) -> Room:
    return Room(
        states=np.zeros(MOST_DEPTH, variant.rules.STATE),
        nodes=np.zeros(MOST_DEPTH, NODE),
        branches=np.empty((MOST_DEPTH, variant.actions), np.int64),
        moves=np.empty(MOST_DEPTH, np.int64),
        logs=np.zeros(1, LOG),
        watched=np.empty((2, MOST_ROWS, len(COLUMNS)), np.int16),
        rows_watched=np.empty(2, np.int64),
        cards=np.empty(len(variant.pack.cards), np.int64),
    )


def _read(path: Path) -> Arrays | None:
    """The archive's checksums show any damage."""
    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile), np.load(path) as stored:
        return Arrays._make(stored[name] for name in Arrays._fields)
    return None


def _write(path: Path, arrays: Arrays) -> None:
    """Whole or not at all. Other processes may be writing the same."""
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        np.savez(partial := Path(folder, path.name), **arrays._asdict())
        partial.replace(path)
