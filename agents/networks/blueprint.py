"""The one description of a built-in architecture, which PyTorch and the compiled forward pass both follow."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from meldzoo.envs.core.cards import SUITS
from meldzoo.envs.core.state import Indices

Floats = NDArray[np.float32]
Weights = Mapping[str, Floats]
"""By their names in a bot file."""
NO_COLUMNS = np.empty(0, np.uint32)


class Per(IntEnum):
    """What an input or a layer has one row for. A choice is one legal action of one position."""

    SUIT = 0
    POSITION = 1
    CHOICE = 2


SUIT_INPUTS, POSITION_INPUTS, CHOICE_INPUTS = INPUTS = "observations", "positions", "action_features"
"""The fields of `Inputs` that a layer can read, in the order of `Per`."""


class Linear(NamedTuple):
    """A linear map of an input or of an earlier layer.

    A position reads the sum of its suits. A choice reads its position, or the suit of its action's card if it has one.
    """

    name: str
    source: str
    bias: bool = True
    begins_at_zero: bool = False


class SuitBias(NamedTuple):
    """A learned row for each suit."""

    name: str


class ActionEmbedding(NamedTuple):
    """A learned row for each action."""

    name: str


class Layer(NamedTuple):
    """The ReLU of the sum of its terms."""

    name: str
    per: Per
    width: int
    terms: tuple[Linear | SuitBias | ActionEmbedding, ...]


class Head(NamedTuple):
    """One more layer of that `width`, and then one number for each row of the `source`."""

    name: str
    source: str
    width: int


class Input(NamedTuple):
    """Columns of the observation and the features, side by side."""

    shown: NDArray[np.bool_]
    """For each of them, whether the network may see it."""
    standardizer: str | None = None
    """The name of the weights by which they get a mean of 0 and a spread of about 1."""


class Columns(NamedTuple):
    """The numbers of the observation that are among the inputs."""

    suits: NDArray[np.uint32]
    """Those of each suit, one suit after another."""
    summary: NDArray[np.uint32]
    """Those that come before a position's features."""
    planes: NDArray[np.uint32]
    """Where each plane begins. After its features, a choice gets its card's place in each."""
    action_cards: Indices
    """By action, its card or NO_CARD."""


@dataclass(frozen=True, eq=False)
class Blueprint:
    columns: Columns
    inputs: dict[str, Input]
    layers: tuple[Layer, ...]
    value: Head
    score: Head
    prior: int | None = None
    """The action feature, if any, that holds log-odds to which the `score` is added."""
    reads_events: bool = False
    """Whether the encoded events of the deal take the place of the features."""
    action_suits: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    """By action, the suit of its card, or the number of suits if it has none."""

    def per(self, source: str) -> Per:
        return Per(INPUTS.index(source)) if source in INPUTS else self._layer(source).per

    def width(self, source: str) -> int:
        return len(self.inputs[source].shown) if source in INPUTS else self._layer(source).width

    def linear_terms(self) -> Iterator[Linear]:
        return (term for layer in self.layers for term in layer.terms if isinstance(term, Linear))

    def shapes(self) -> dict[str, tuple[int, ...]]:
        """Of all the weights."""
        shapes: dict[str, tuple[int, ...]] = {}
        for shown, standardizer in self.inputs.values():
            if standardizer:
                shapes[f"{standardizer}.mean"] = shapes[f"{standardizer}.scale"] = shown.shape
        for layer in self.layers:
            for term in layer.terms:
                match term:
                    case Linear(name, source, bias):
                        shapes[f"{name}.weight"] = layer.width, self.width(source)
                        shapes |= {f"{name}.bias": (layer.width,)} if bias else {}
                    case SuitBias(name):
                        shapes[name] = len(SUITS), layer.width
                    case ActionEmbedding(name):
                        shapes[f"{name}.weight"] = len(self.columns.action_cards), layer.width
        for name, source, width in (self.value, self.score):
            shapes |= {f"{name}.0.weight": (width, self.width(source)), f"{name}.0.bias": (width,)}
            shapes |= {f"{name}.2.weight": (1, width), f"{name}.2.bias": (1,)}
        return shapes

    def scales_and_shifts(self, source: str, weights: Weights) -> Floats:
        """[2, width]: the network reads each number of that input times its scale, plus its shift."""
        shown, standardizer = self.inputs[source]
        if standardizer is None:
            return np.array([shown, np.zeros_like(shown)], np.float32)
        mean, scale = weights[f"{standardizer}.mean"], weights[f"{standardizer}.scale"]
        return np.array([scale * shown, -mean * scale])

    def damage(self, weights: Weights) -> str | None:
        """Not every file has a checksum. Training never leaves a unit that began at random with only zeros."""
        names = [term.name for term in self.linear_terms() if not term.begins_at_zero]
        names += [f"{head.name}.{layer}" for head in (self.value, self.score) for layer in (0, 2)]
        if not all(weights[f"{name}.weight"].any(axis=1).all() for name in names):
            return "some of the weights have been wiped"
        return None if all(np.isfinite(each).all() for each in weights.values()) else "the weights are not finite"

    def _layer(self, name: str) -> Layer:
        return next(layer for layer in self.layers if layer.name == name)
