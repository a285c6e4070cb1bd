"""The compiled forward pass. It follows a list of operations, and skips each input or activation that is zero.

A few positions go through all the operations together, so that the weights of each are read from the nearest cache. No
row affects another, so a result depends neither on the batch nor on its threads.
"""

from typing import Any

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from meldzoo.agents.networks.vectors import LANES, Floats, at_least, load, lowest_bit, multiply_add, nonzero_bits, store
from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.jit import compiled, entry
from meldzoo.envs.core.state import NO_CARD, Ints

Operations = NDArray[Any]
Operation = Any  # One record of those.

ROWS = 64  # That a matrix in the working memory has room for.
SUIT_COUNT = len(SUITS)
POSITIONS = ROWS // SUIT_COUNT
WORD = 2 * LANES  # Inputs that are tested for zero at one time.
ALIGNMENT = 64  # Bytes. A vector that straddles two lines of the cache takes twice as long to load.

OPERATION = np.dtype(
    [
        (name, np.int64)
        for name in (
            "kind",  # One of the three below.
            "rows",  # Of suits, positions or choices: a `Per`.
            "source",  # Where its first row is in the working memory, or for ADD_WEIGHTS in the weights.
            "source_stride",
            "inputs",  # The numbers in a row of the source.
            "link",  # For an addition: the row of the links that says which row of the source each target gets.
            "weights",  # For a product: where its matrix [inputs, width] is.
            "target",
            "target_stride",
            "width",
            "bias",  # Where in the weights a target begins from, or KEEP to add to what it holds.
            "floor",  # Where in the weights the least that a target may become is: zeros for a ReLU.
        )
    ]
)
PRODUCT, ADD_ROWS, ADD_WEIGHTS = range(3)
KEEP = NO_ROW = -1
ITS_POSITION, ITS_SUIT, ITS_ACTION = range(3)  # The links of the choices. Those that never change come after them.

MATRIX = np.dtype([(name, np.int64) for name in ("first", "stride", "width", "weights")])
"""An input or a head's last layer in the working memory. A head's `weights` end in its bias."""
SUIT_INPUTS, POSITION_INPUTS, CHOICE_INPUTS, VALUE_HEAD, SCORE_HEAD = range(5)


@compiled
def multiply(operation: Operation, weights: Floats, memory: Floats, rows: int, vectors: int) -> None:
    """Its width is two `vectors` or three, which is as many sums as fit the registers of AVX2."""
    width, floor, one = vectors * LANES, load(weights, operation.floor), np.uint64(1)
    inputs, matrix, bias = operation.inputs, operation.weights, operation.bias
    source, source_stride = operation.source, operation.source_stride
    target, target_stride = operation.target, operation.target_stride
    begun = memory if bias == KEEP else weights
    for _ in range(rows):
        start = target if bias == KEEP else bias
        left, middle, right = load(begun, start), load(begun, start + LANES), load(begun, start + width - LANES)
        for word in range(0, inputs, WORD):
            first = source + word
            bits = nonzero_bits(load(memory, first)) | nonzero_bits(load(memory, first + LANES)) << np.uint64(LANES)
            bits &= ~np.uint64(0) >> np.uint64(max(0, word + WORD - inputs))
            while bits:
                index = lowest_bit(bits)
                bits &= bits - one
                value, place = memory[np.uint64(first + index)], matrix + (word + index) * width
                left = multiply_add(value, load(weights, place), left)
                middle = multiply_add(value, load(weights, place + LANES), middle)
                if vectors == 3:
                    right = multiply_add(value, load(weights, place + 2 * LANES), right)
        store(at_least(left, floor), memory, target)
        store(at_least(middle, floor), memory, target + LANES)
        if vectors == 3:
            store(at_least(right, floor), memory, target + 2 * LANES)
        source, target = source + source_stride, target + target_stride


@compiled
def add(operation: Operation, weights: Floats, memory: Floats, rows: int, links: Ints) -> None:
    table, floor = weights if operation.kind == ADD_WEIGHTS else memory, load(weights, operation.floor)
    source, source_stride, linked = operation.source, operation.source_stride, links[operation.link]
    target, target_stride, bias = operation.target, operation.target_stride, operation.bias
    begun = memory if bias == KEEP else weights
    for column in range(0, operation.width, LANES):
        for row in range(rows):
            place = target + row * target_stride + column
            total = load(begun, place if bias == KEEP else bias + column)
            if linked[row] != NO_ROW:
                total = multiply_add(np.float32(1), load(table, source + linked[row] * source_stride + column), total)
            store(at_least(total, floor), memory, place)


@register_jitable(_nrt=False)  # type: ignore[untyped-decorator]
def follow(operations: Operations, weights: Floats, memory: Floats, links: Ints, rows: tuple[int, int, int]) -> None:
    for operation in operations:
        if operation.kind != PRODUCT:
            add(operation, weights, memory, rows[operation.rows], links)
        elif operation.width == 2 * LANES:
            multiply(operation, weights, memory, rows[operation.rows], 2)
        else:
            multiply(operation, weights, memory, rows[operation.rows], 3)


@register_jitable(_nrt=False, forceinline=True, fastmath={"reassoc", "contract"})  # type: ignore[untyped-decorator]
def output(head: Any, weights: Floats, memory: Floats, row: int) -> np.float32:
    units, own = memory[start_of(head, row) :], weights[head.weights :]
    total = own[head.width]
    for unit in range(head.width):
        total += units[unit] * own[unit]
    return total


@compiled
def start_of(matrix: Any, row: int) -> int:
    return matrix.first + row * matrix.stride


@compiled
def pick(source: Floats, columns: Ints, row: Floats) -> None:
    for index in range(len(columns)):
        row[index] = source[columns[index]]


@compiled
def copy(source: Floats, row: Floats) -> None:
    for index in range(len(source)):
        row[index] = source[index]


@entry("networks", nogil=True)
def forward(
    for_positions: Operations,
    for_values: Operations,
    for_choices: Operations,
    matrices: NDArray[Any],
    weights: Floats,
    suit_columns: Ints,
    summary_columns: Ints,
    planes: Ints,
    action_cards: Ints,
    action_suits: Ints,
    prior: int,
    links: Ints,
    room: Floats,
    actions: Ints,
    bounds: Ints,
    observations: Floats,
    positions: Floats,
    by_action: Floats,
    scores: Floats,
    values: Floats,
) -> None:
    """`by_action` and `scores` begin with the choice `actions[bounds[0]]`. Empty `values` are not worked out."""
    memory = room[(ALIGNMENT - np.int64(room.ctypes.data) % ALIGNMENT) // room.itemsize :]
    of_suit = len(suit_columns) // SUIT_COUNT
    for first in range(0, len(positions), POSITIONS):
        count = min(POSITIONS, len(positions) - first)
        for row in range(count):
            seen, summary = observations[first + row], memory[start_of(matrices[POSITION_INPUTS], row) :]
            for suit in range(SUIT_COUNT):
                columns = suit_columns[suit * of_suit : (suit + 1) * of_suit]
                pick(seen, columns, memory[start_of(matrices[SUIT_INPUTS], row * SUIT_COUNT + suit) :])
            pick(seen, summary_columns, summary)
            copy(positions[first + row], summary[len(summary_columns) :])
        follow(for_positions, weights, memory, links, (count * SUIT_COUNT, count, 0))
        if len(values):
            follow(for_values, weights, memory, links, (0, count, 0))
            for row in range(count):
                values[first + row] = output(matrices[VALUE_HEAD], weights, memory, row)

        position, end = first, bounds[first + count]
        for first_place in range(bounds[first], end, ROWS):
            choices, first_choice = min(ROWS, end - first_place), first_place - bounds[0]
            for row in range(choices):
                while first_place + row >= bounds[position + 1]:
                    position += 1
                action, described = actions[first_place + row], memory[start_of(matrices[CHOICE_INPUTS], row) :]
                copy(by_action[first_choice + row], described)
                if action_cards[action] == NO_CARD:
                    described[by_action.shape[1] :][: len(planes)] = 0
                else:
                    pick(observations[position][action_cards[action] :], planes, described[by_action.shape[1] :])
                suit = action_suits[action] if len(action_suits) else SUIT_COUNT
                links[ITS_POSITION, row], links[ITS_ACTION, row] = position - first, action
                links[ITS_SUIT, row] = (position - first) * SUIT_COUNT + suit if suit < SUIT_COUNT else NO_ROW
            follow(for_choices, weights, memory, links, (0, 0, choices))
            for row in range(choices):
                score = output(matrices[SCORE_HEAD], weights, memory, row)
                scores[first_choice + row] = score + by_action[first_choice + row, prior] if prior >= 0 else score
