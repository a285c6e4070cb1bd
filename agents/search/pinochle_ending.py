"""The last twelve tricks of two-hand Pinochle.

A double-dummy solver: a null-window search asks "can the seat to move take at least so many of the points left?", and a
value is found by bisection. A transposition table, the memo, keeps the bounds proved for each position between tricks.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.bits import has, lowest, wide
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NO_CARD, Ints, State, States
from meldzoo.envs.pinochle.rules.cards import LAST_TRICK, POINTS, count, minus, once
from meldzoo.envs.pinochle.rules.state import TRICK_POINTS
from meldzoo.envs.tricks.cards import KINDS, RANKS, suit_cards, suit_of
from meldzoo.envs.tricks.following import beating, duty

# A position, seen by the seat to move, and how far its moves have been tried.
NODE = np.dtype((np.record, [(name, "i8") for name in ("own", "other", "led", "left", "need", "untried", "turned")]))
MEMO = np.dtype(
    (np.record, [("own", "i8"), ("other", "i8"), ("least", "i2"), ("most", "i2"), ("lead", "i4")]), align=True
)
MEMO_BITS = 16
ACES = 0x41041  # One bit in each suit. Shifted by a rank, it is the four cards of that rank.
NO, YES, OPEN = 0, 1, 2


def solvable(states: States) -> NDArray[np.bool_]:
    """Not if both sides can reach the target of a match in this deal, since the race then counts and not the margin."""
    points_left = states["copies"] @ POINTS + LAST_TRICK - states["deal_score"][:, :2, TRICK_POINTS].sum(axis=1)
    is_race = states["match"] & (states["scores"][:, :2].min(axis=1) + points_left >= states["target"])
    is_solvable: NDArray[np.bool_] = (states["upcard"] == NO_CARD) & ~is_race
    return is_solvable


def solve(states: States, legal: Ints, bounds: Ints, proposed: Ints) -> NDArray[np.int64]:
    found = np.empty((3, len(states)), np.int64)
    found[0] = proposed
    _solve(states, legal, bounds, np.zeros(2 * KINDS, NODE), np.zeros(1 << MEMO_BITS, MEMO), found[0], found[1:])
    return found


@compiled
def recall(memo: Any, state: State, node: Any) -> Any:
    """The memo's entry for a position, which replaces whatever had its slot."""
    own = node.own | state.trump << 2 * KINDS
    mixed = (np.uint64(own) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(node.other)) * np.uint64(0xBF58476D1CE4E5B9)
    known = memo[mixed >> np.uint64(64 - MEMO_BITS)]
    if known.own != own or known.other != node.other:
        known.own, known.other, known.least, known.most, known.lead = own, node.other, 0, node.left, 0
    return known


@compiled
def play(state: State, node: Any, card: int, child: Any) -> None:
    """Fill `child` with the position after a card."""
    own, points, wins = minus(node.own, 1 << card), 0, False
    if node.led != NO_CARD:
        points = POINTS[node.led] + POINTS[card] + (0 if own else LAST_TRICK)
        wins = has(beating(node.led, state.trump), card)
    child.led, child.left, child.turned = card if node.led == NO_CARD else NO_CARD, node.left - points, not wins
    child.own, child.other = (own, node.other) if wins else (node.other, own)
    child.need = node.need - points if wins else child.left - node.need + 1


@compiled
def open_node(state: State, node: Any, memo: Any) -> int:
    """Answer at once if that is possible, or else list the cards to try."""
    least, most = 0, node.left
    if node.led != NO_CARD:
        node.untried = duty(node.own, node.led, node.led, state.trump, state.must_beat)[0]
    elif 0 < node.need <= node.left:
        known = recall(memo, state, node)
        least, most, node.untried = known.least, known.most, once(node.own)
    return YES if node.need <= least else NO if node.need > most else OPEN


@compiled
def likeliest(state: State, node: Any, memo: Any) -> int:
    """The untried card that is most likely to succeed. The order affects only the speed."""
    cards = node.untried
    if node.led != NO_CARD:
        winners = cards & beating(node.led, state.trump)
        if winners:
            return lowest(winners)
        for rank in range(RANKS - 1, -1, -1):
            if cards & ACES << rank:
                return lowest(cards & ACES << rank)
    remembered = cards & recall(memo, state, node).lead
    if remembered:
        return lowest(remembered)
    best, best_merit = 0, -1000
    while cards:
        card = lowest(cards)
        cards &= cards - 1
        replies = duty(node.other, card, card, state.trump, state.must_beat)[0]
        merit = 20 + POINTS[card] if not replies & beating(card, state.trump) else -POINTS[card]
        merit += 0 if replies & suit_cards(suit_of(card)) else 6  # It forces a trump, or wins a free trick.
        if merit > best_merit:
            best, best_merit = card, merit
    return best


@compiled
def can_take(state: State, path: Any, memo: Any) -> bool:
    """Whether the seat to move in `path[0]` can take its `need`. Depth first, without recursion."""
    depth, answer = 0, open_node(state, path[0], memo)
    while answer == OPEN or depth:
        if answer == OPEN:
            node = path[depth]
            card = likeliest(state, node, memo)
            node.untried &= ~(1 << card)
            depth += 1
            play(state, node, card, path[depth])
            answer = open_node(state, path[depth], memo)
            continue
        child, node = path[depth], path[depth - 1]
        depth, answer = depth - 1, answer ^ child.turned
        if answer == NO and node.untried:
            answer = OPEN
        elif node.led == NO_CARD:
            known = recall(memo, state, node)
            if answer == YES:
                known.least, known.lead = node.need, 1 << child.led
            else:
                known.most = node.need - 1
    return answer == YES


@compiled
def best_take(state: State, path: Any, memo: Any, card: int, least: int) -> int:
    """The most that playing a card takes of the points left, or `least` if that is more."""
    root, child, most, need = path[0], path[1], path[0].left, least + 1
    while least < most:
        root.need = need
        play(state, root, card, child)
        least, most = (need, most) if can_take(state, path[1:], memo) != child.turned else (least, need - 1)
        need = (least + most + 1) // 2
    return least


@entry("Pinochle solver")
def _solve(states: States, legal: Ints, bounds: Ints, path: Any, memo: Any, best: Ints, margins: Ints) -> None:
    root = path[0]
    for row, state in enumerate(states):
        seat = state.to_move
        root.own, root.other, root.led = state.hand[seat], state.hand[1 - seat], state.trick[1 - seat]
        root.left = LAST_TRICK
        for card in range(KINDS):
            root.left += POINTS[card] * (count(root.own, card) + count(root.other, card) + (card == root.led))
        most = best_take(state, path, memo, best[row], 0)
        margins[0, row] = 2 * most - root.left
        for card in legal[bounds[row] : bounds[row + 1]]:
            points = best_take(state, path, memo, wide(card), most)
            if points > most:
                best[row], most = card, points
        margins[1, row] = 2 * most - root.left
