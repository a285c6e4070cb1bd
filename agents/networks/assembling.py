"""From a blueprint and its weights to the operations that the compiled forward pass follows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meldzoo.agents.networks import forward_loops as loops
from meldzoo.agents.networks.blueprint import (
    CHOICE_INPUTS,
    INPUTS,
    ActionEmbedding,
    Blueprint,
    Floats,
    Head,
    Layer,
    Linear,
    Per,
    SuitBias,
    Weights,
)
from meldzoo.agents.networks.forward_loops import ALIGNMENT, KEEP, ROWS, SUIT_COUNT, WORD, Operations
from meldzoo.agents.networks.vectors import LANES
from meldzoo.envs.core.state import Indices

# After the links of the choices: each suit's own number, and then for each suit its row in each position.
OWN_SUIT, FIRST_SUIT = 3, 4
LINKS = np.zeros((FIRST_SUIT + SUIT_COUNT, ROWS), np.int64)
LINKS[OWN_SUIT] = np.arange(ROWS) % SUIT_COUNT
LINKS[FIRST_SUIT:] = np.arange(ROWS) * SUIT_COUNT + np.arange(SUIT_COUNT)[:, None]


class Assembly(NamedTuple):
    """The first arguments of `forward_loops.forward`."""

    for_positions: Operations
    for_values: Operations
    for_choices: Operations
    matrices: NDArray[Any]
    weights: Floats
    suit_columns: NDArray[np.uint32]
    summary_columns: NDArray[np.uint32]
    planes: NDArray[np.uint32]
    action_cards: Indices
    action_suits: Indices
    prior: int


class _Matrix(NamedTuple):
    """A place in the working memory."""

    first: int
    stride: int
    width: int
    per: Per


class _Product(NamedTuple):
    source: _Matrix
    matrix: NDArray[np.floating]
    """[inputs, width]"""


class _Addition(NamedTuple):
    kind: int
    source: _Matrix
    link: int


def assembled(blueprint: Blueprint, weights: Weights) -> tuple[Assembly, int]:
    """Also how many floats of working memory it needs."""
    assembler = _Assembler(blueprint, weights)
    for layer in blueprint.layers:
        assembler.add_layer(layer, "choices" if layer.per == Per.CHOICE else "positions")
    matrices: list[tuple[int, ...]] = [(*assembler.matrices[name][:3], 0) for name in INPUTS]
    matrices += [assembler.add_head(blueprint.value, "values"), assembler.add_head(blueprint.score, "choices")]
    for_positions, for_values, for_choices = (_records(each, loops.OPERATION) for each in assembler.operations.values())
    assembly = Assembly(
        for_positions,
        for_values,
        for_choices,
        _records(matrices, loops.MATRIX),
        _aligned(np.concatenate(assembler.stored)),
        *blueprint.columns,
        blueprint.action_suits,
        -1 if blueprint.prior is None else blueprint.prior,
    )
    return assembly, assembler.memory + WORD + ALIGNMENT


class _Assembler:
    def __init__(self, blueprint: Blueprint, weights: Weights) -> None:
        self._blueprint, self._weights = blueprint, weights
        self.stored: list[Floats] = []
        self.memory = 0
        self.operations: dict[str, list[tuple[int, ...]]] = {"positions": [], "values": [], "choices": []}
        self.matrices = {
            name: self._new_matrix(blueprint.width(name) if name in blueprint.inputs else 0, Per(per))
            for per, name in enumerate(INPUTS)
        }
        self._floors = {False: self._store(np.full(LANES, -np.inf)), True: self._store(np.zeros(LANES))}

    def add_layer(self, layer: Layer, stage: str) -> None:
        target = self.matrices[layer.name] = self._new_matrix(layer.width, layer.per)
        terms: list[_Product | _Addition] = []
        bias = np.zeros(layer.width)
        for term in layer.terms:
            match term:
                case Linear():
                    matrix, own_bias = self._folded(term)
                    terms.append(self._linear_term(self.matrices[term.source], matrix, target))
                    bias += own_bias
                case SuitBias(name):
                    terms.append(self._table_term(self._weights[name], OWN_SUIT, target))
                case ActionEmbedding(name):
                    terms.append(self._table_term(self._weights[f"{name}.weight"], loops.ITS_ACTION, target))
        self._add_sum(stage, target, terms, bias, rectified=True)

    def add_head(self, head: Head, stage: str) -> tuple[int, ...]:
        """Returns the head as a `forward_loops.MATRIX`."""
        blueprint, weights = self._blueprint, self._weights
        self.add_layer(
            Layer(head.name, blueprint.per(head.source), head.width, (Linear(f"{head.name}.0", head.source),)), stage
        )
        bias = weights[f"{head.name}.2.bias"]
        if head is blueprint.score and blueprint.prior is not None:
            bias = bias - weights[f"{blueprint.inputs[CHOICE_INPUTS].standardizer}.mean"][blueprint.prior]
        return *self.matrices[head.name][:3], self._store(np.r_[weights[f"{head.name}.2.weight"][0], bias])

    def _folded(self, term: Linear) -> tuple[NDArray[np.floating], NDArray[np.floating] | float]:
        """Its matrix [inputs, width] and its bias. An input's standardizer is folded in, so that a zero stays one."""
        matrix = self._weights[f"{term.name}.weight"].T
        bias = self._weights[f"{term.name}.bias"] if term.bias else 0.0
        if term.source not in INPUTS:
            return matrix, bias
        scales, shifts = self._blueprint.scales_and_shifts(term.source, self._weights)[:, :, None]
        return scales * matrix, bias + (shifts * matrix).sum(axis=0, dtype=np.float64)

    def _linear_term(self, source: _Matrix, matrix: NDArray[np.floating], target: _Matrix) -> _Product | _Addition:
        """Whatever the choices of a position share is worked out first, and once."""
        if source.per == target.per:
            return _Product(source, matrix)
        if target.per == Per.POSITION:
            suits = [_Addition(loops.ADD_ROWS, source, FIRST_SUIT + suit) for suit in range(SUIT_COUNT)]
            self._add_sum("positions", pooled := self._new_matrix(source.width, Per.POSITION), suits)
            return _Product(pooled, matrix)
        self._add_sum("positions", shared := self._new_matrix(target.width, source.per), [_Product(source, matrix)])
        return _Addition(loops.ADD_ROWS, shared, loops.ITS_SUIT if source.per == Per.SUIT else loops.ITS_POSITION)

    def _table_term(self, table: Floats, link: int, target: _Matrix) -> _Addition:
        return _Addition(loops.ADD_WEIGHTS, target._replace(first=self._store(_padded(table, target.stride))), link)

    def _add_sum(
        self,
        stage: str,
        target: _Matrix,
        terms: Sequence[_Product | _Addition],
        bias: ArrayLike = (),
        *,
        rectified: bool = False,
    ) -> None:
        """The first term is added to the `bias`, and the others to that."""
        first_bias = self._store(_padded(bias, target.stride))
        for term in terms:
            for column, width in _panels(target.stride) if isinstance(term, _Product) else [(0, target.stride)]:
                operation = np.zeros((), loops.OPERATION).view(np.recarray)
                if isinstance(term, _Product):
                    panel = _padded(term.matrix, target.stride)[:, column : column + width]
                    operation.kind, operation.weights = loops.PRODUCT, self._store(panel)
                else:
                    operation.kind, operation.link = term.kind, term.link
                operation.source, operation.source_stride, operation.inputs, _ = term.source
                operation.target, operation.target_stride = target.first + column, target.stride
                operation.rows, operation.width = target.per, width
                operation.bias = first_bias + column if term is terms[0] else KEEP
                operation.floor = self._floors[rectified and term is terms[-1]]
                self.operations[stage].append(operation.item())

    def _new_matrix(self, width: int, per: Per) -> _Matrix:
        matrix = _Matrix(self.memory, max(WORD, width + -width % LANES), width, per)
        self.memory += matrix.stride * (loops.POSITIONS if per == Per.POSITION else ROWS)
        return matrix

    def _store(self, numbers: NDArray[np.floating]) -> int:
        """Returns where in the weights they begin."""
        first = sum(map(len, self.stored))
        self.stored.append(_padded(numbers.ravel(), numbers.size + -numbers.size % LANES))
        return first


def _panels(width: int) -> list[tuple[int, int]]:
    """The first column and the width of each part of a product. Each is two vectors or three, and wider is faster."""
    vectors, widths = width // LANES, []
    while vectors:
        widths.append(2 if vectors in (2, 4) else 3)
        vectors -= widths[-1]
    return [(LANES * sum(widths[:index]), LANES * each) for index, each in enumerate(widths)]


def _padded(numbers: ArrayLike, width: int) -> Floats:
    *rows, given = np.shape(numbers)
    padded = np.zeros((*rows, width), np.float32)
    padded[..., :given] = numbers
    return padded


def _aligned(numbers: Floats) -> Floats:
    room = np.empty(len(numbers) + ALIGNMENT, np.float32)
    aligned = room[-room.ctypes.data % ALIGNMENT // room.itemsize :][: len(numbers)]
    aligned[:] = numbers
    return aligned


def _records(rows: list[tuple[int, ...]], record: np.dtype[Any]) -> NDArray[Any]:
    return np.array(rows, record).view(np.recarray)
