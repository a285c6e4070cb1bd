"""The compiled walk over every line of play, which knows no rule: it asks the game's own.

Chance picks each card of the stock only when a move turns out to draw it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.bits import wide
from meldzoo.envs.core.contracts import Rules
from meldzoo.envs.core.events import DEAL, Log, log_event
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.loops import clear, forget_game, prepare_deal
from meldzoo.envs.core.state import NOBODY, Ints, State, States
from meldzoo.envs.history.loops import NO_ACTION, append
from meldzoo.envs.trees.keys import Keys, mixed, with_row

MOST_DEPTH = 128  # Moves and draws. With a small pack every turn draws or lays a card, so no deal comes near it.
EMPTY = -1

NODE = np.dtype(
    (
        np.record,
        [
            ("branches", "i8"),
            ("tried", "i8"),
            ("waiting", "i8"),  # At a chance node, the action that waits for its card. Else NO_ACTION.
            ("fixed", "i8"),  # The places of the deck whose cards have been picked.
            ("moves", "i8"),  # Made so far.
            ("chance", "f8"),
            ("first_sequence", "i8"),  # Those of its information state, if it has a choice.
            ("sequences", "i8", 2),  # Each seat's last.
            ("keys", "u8", 2),  # Of what each seat has watched.
        ],
    )
)
COUNTS = LEAVES, STATES, SEQUENCES, MOVES = range(4)


class Arrays(NamedTuple):
    """A tree in sequence form. A *sequence* is one action in one information state, with all that led its seat there.

    Sequences 0 and 1 are the empty ones of the seat that moves first and of the other. An information state comes after
    those that lead to it, and only those with a choice are kept.
    """

    leaf_sequences: NDArray[np.int32]
    """[leaves, 2]: each seat's last."""
    leaf_margins: NDArray[np.float64]
    """[leaves]: the first seat's margin in points, times the chance of the cards."""
    keys: Keys
    """[states]: of all that the seat has watched."""
    position_keys: Keys
    """[states]: of all that the seat can know without its history."""
    parents: NDArray[np.int32]
    """[states]: the sequence that leads to it."""
    bounds: NDArray[np.int32]
    """[states + 1]: where its sequences begin. They are in the order of its legal actions."""
    decks: NDArray[np.int8]
    """[states, cards]: with the `moves`, one game that reaches it."""
    moves: NDArray[np.int16]
    move_bounds: NDArray[np.int64]
    """[states + 1]: where its moves begin."""


class Room(NamedTuple):
    """The walk's working memory, with a row for each depth where it needs one."""

    states: States
    nodes: NDArray[Any]
    branches: Ints
    """A node's legal actions, or the cards that chance can pick."""
    moves: Ints
    logs: Any
    watched: Ints
    rows_watched: Ints
    cards: Ints


class TreeLoops(NamedTuple):
    walk: Callable[[States, Ints, NDArray[np.float64], int, int, Room, Ints, Arrays, Ints], bool]
    replay: Callable[[States, Ints, Arrays, States, Any, Ints, Ints], None]


@compiled
def note_events(log: Log, action: int, room: Room, node: Any) -> None:
    clear(room.rows_watched)
    append(log, action, room.watched, room.rows_watched)
    for seat in range(2):
        for index in range(room.rows_watched[seat]):
            node.keys[seat] = with_row(node.keys[seat], room.watched[seat, index], seat)


@compiled
def list_stock(state: State, first: int, out: Ints) -> int:
    """Each card from the place `first` on, once."""
    found = seen = 0
    for card in state.deck[first:]:
        out[found] = card
        found, seen = found + (not seen >> card & 1), seen | 1 << card
    return found


@compiled
def bring_up(state: State, place: int, card: int) -> float:
    """Move a copy of the card from below to that place of the deck, and return the chance that it was there."""
    copies = found = 0
    for other in range(place, len(state.deck)):
        if state.deck[other] == card:
            copies, found = copies + 1, other
    state.deck[found], state.deck[place] = state.deck[place], card
    return copies / (len(state.deck) - place)


@compiled
def slot_of(key: np.uint64, table: Ints, keys: Keys) -> int:
    """In an open hash table of information states, the slot that has the key, or else the free one for it."""
    slot = np.int64(key >> np.uint64(1)) & len(table) - 1
    while table[slot] != EMPTY and keys[table[slot]] != key:
        slot = slot + 1 & len(table) - 1
    return int(slot)


@compiled
def add_state(state: State, node: Any, moves: Ints, out: Arrays, counts: Ints) -> None:
    index, first_move = counts[STATES], counts[MOVES]
    out.keys[index], out.parents[index] = node.keys[state.to_move], node.sequences[state.to_move]
    out.bounds[index + 1], out.move_bounds[index + 1] = counts[SEQUENCES] + node.branches, first_move + node.moves
    for place in range(out.decks.shape[1]):
        out.decks[index, place] = state.deck[state.left_out + place]
    for move in range(node.moves):
        out.moves[first_move + move] = moves[move]


@cache
def tree_loops(rules: Rules, title: str) -> TreeLoops:
    compile_entry, pack = entry(f"{title} tree", nogil=True), rules.PACK.cards

    @compile_entry
    def walk(
        blank: States,
        decks: Ints,
        chances: NDArray[np.float64],
        dealt: int,
        most_leaves: int,
        room: Room,
        table: Ints,
        out: Arrays,
        counts: Ints,
    ) -> bool:
        """Walk each deal, in which seat 0 moves first, and say whether that stayed within the limits.

        With an empty `table` it only counts, and takes every node with a choice for a new information state.
        """
        states, nodes, log, builds = room.states, room.nodes, room.logs[0], len(table) > 0
        for deal in range(len(decks)):
            states[0], node = blank[0], nodes[0]
            forget_game(states[0])
            prepare_deal(states[0], pack, decks[deal : deal + 1])
            rules.deal(states[0])
            node.fixed, node.moves, node.chance = states[0].left_out + dealt, 0, chances[deal]
            node.sequences[0], node.sequences[1], node.waiting, node.tried = 0, 1, NO_ACTION, EMPTY
            log.length = 0
            log_event(log, states[0].dealer, DEAL)
            rules.log_deal(states[0], log)
            note_events(log, NO_ACTION, room, node)

            depth = 0
            while depth >= 0:
                state, node = states[depth], nodes[depth]
                if node.tried == EMPTY:  # The walk has just come here.
                    node.tried = node.branches = 0
                    if node.waiting != NO_ACTION:
                        node.branches = list_stock(state, node.fixed, room.branches[depth])
                    elif state.to_move != NOBODY:
                        node.branches = rules.legal_actions(state, room.branches[depth])
                    elif counts[LEAVES] == most_leaves:
                        return False
                    else:
                        if builds:
                            out.leaf_margins[counts[LEAVES]] = node.chance * (state.scores[0] - state.scores[1])
                            for seat in range(2):
                                out.leaf_sequences[counts[LEAVES], seat] = node.sequences[seat]
                        counts[LEAVES] += 1
                    if node.waiting == NO_ACTION and node.branches > 1:
                        slot = slot_of(node.keys[state.to_move], table, out.keys) if builds else 0
                        is_new = not builds or table[slot] == EMPTY
                        if builds and is_new:
                            table[slot] = counts[STATES]
                            add_state(state, node, room.moves, out, counts)
                            # What the seat cannot see is put in a fixed order, and the rest of the record is its key.
                            states[depth + 1], known, key = state, states[depth + 1], np.uint64(0)
                            rules.place_unseen(
                                known, state.to_move, room.cards[: rules.unseen_cards(known, state.to_move, room.cards)]
                            )
                            clear(known.deck[: known.drawn])
                            for word in states[depth + 1 : depth + 2].view(np.uint64):
                                key = mixed(key, word) if word else key + np.uint64(1)
                            out.position_keys[counts[STATES]] = key
                        counts[STATES] += is_new
                        counts[SEQUENCES] += is_new * node.branches
                        counts[MOVES] += is_new * node.moves
                        node.first_sequence = out.bounds[table[slot]] if builds else 0
                if node.tried == node.branches:
                    depth -= 1
                    continue
                if depth + 2 == MOST_DEPTH:
                    return False

                nodes[depth + 1], child, action = node, nodes[depth + 1], room.branches[depth, node.tried]
                if node.waiting != NO_ACTION:
                    child.chance *= bring_up(state, node.fixed, action)
                    child.fixed, action = node.fixed + 1, node.waiting
                elif node.branches > 1:
                    child.sequences[state.to_move] = node.first_sequence + node.tried
                node.tried, child.tried, child.waiting = node.tried + 1, EMPTY, NO_ACTION
                depth += 1
                states[depth] = state
                rules.apply(states[depth], action)
                if states[depth].drawn > child.fixed:
                    states[depth], child.waiting = state, action
                    continue
                room.moves[child.moves] = action
                child.moves += 1
                if builds and states[depth].to_move != NOBODY:
                    log.length = log.number = 0
                    rules.log_move(state, action, states[depth], log)
                    note_events(log, action, room, child)
        return True

    @compile_entry
    def replay(
        states: States, wanted: Ints, tree: Arrays, before: States, logs: Any, watched: Ints, counts: Ints
    ) -> None:
        """Play each of the blank `states` to its `wanted` information state, with a history if `counts` has rows."""
        log = logs[0]
        for row, index in enumerate(wanted):
            state = states[row]
            forget_game(state)
            prepare_deal(state, pack, tree.decks[index : index + 1])
            rules.deal(state)
            if len(counts):
                log.length = 0
                log_event(log, state.dealer, DEAL)
                rules.log_deal(state, log)
                append(log, NO_ACTION, watched[row], counts[row])
            for move in range(tree.move_bounds[index], tree.move_bounds[index + 1]):
                action = wide(tree.moves[move])
                if len(counts):
                    before[0] = state
                rules.apply(state, action)
                if len(counts):
                    log.length = log.number = 0
                    rules.log_move(before[0], action, state, log)
                    append(log, action, watched[row], counts[row])

    return TreeLoops(walk, replay)
