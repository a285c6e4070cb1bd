"""Reading a heuristic's table of weights."""

from collections.abc import Mapping, Sequence


def column(weights: Mapping[str, Sequence[float]], index: int) -> dict[str, float]:
    return {name: row[index] for name, row in weights.items()}
