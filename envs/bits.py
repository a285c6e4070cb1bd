"""Sets of cards as the bits of an integer. Each function is plain Python, with a few machine instructions as its
compiled twin, since Numba would otherwise visit the bits one at a time.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import config, types
from numba.extending import intrinsic, overload
from numpy.typing import NDArray

from meldzoo.envs.jit import compiled

Plane = NDArray[np.float32]

wide: Callable[[Any], int] = np.int64  # type: ignore[assignment]
"""Compiled, `int` would leave a narrow integer narrow."""


@compiled
def has(bits: int, index: int) -> bool:
    return (bits >> index) & 1 == 1


def size(bits: int) -> int:
    """How many bits are set."""
    return int(bits).bit_count()


@compiled
def lowest(bits: int) -> int:
    """The index of the lowest bit that is set."""
    return size((bits & -bits) - 1)


@compiled
def list_members(bits: int, base: int, out: NDArray[np.integer[Any]], found: int) -> int:
    """Append `base + index` for each set bit to the `found` numbers in `out`, and return the new count."""
    while bits:
        out[found] = base + lowest(bits)
        found += 1
        bits &= bits - 1
    return found


def members(bits: int) -> list[int]:
    """The indices of the set bits, for Python alone."""
    return [index for index in range(int(bits).bit_length()) if has(bits, index)]


def marker(width: int) -> Callable[[Plane, int, float], None]:
    """Make `mark(plane, bits, value)`, which adds `value` to a contiguous plane of `width` wherever a bit is set."""

    def mark(plane: Plane, bits: int, value: float) -> None:
        for index in range(width):
            plane[index] += value * has(bits, index)

    if config.BOUNDSCHECK:  # The vector instructions would escape the checks.
        return compiled(mark)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        plane, bits, value = arguments
        floats = ir.VectorType(ir.FloatType(), width)
        zeros = ir.Constant(floats, None)
        address = builder.bitcast(
            context.make_array(signature.args[0])(context, builder, plane).data, floats.as_pointer()
        )
        chosen = builder.bitcast(builder.trunc(bits, ir.IntType(width)), ir.VectorType(ir.IntType(1), width))
        first = builder.insert_element(zeros, value, ir.IntType(32)(0))
        values = builder.shuffle_vector(first, zeros, ir.Constant(ir.VectorType(ir.IntType(32), width), None))
        total = builder.fadd(builder.load(address, align=4), builder.select(chosen, values, zeros))
        builder.store(total, address, align=4)
        return context.get_dummy_value()

    def vector_add(typing: Any, plane: Any, bits: Any, value: Any) -> Any:
        return types.none(types.float32[::1], types.int64, types.float32), emit

    add = intrinsic(vector_add)
    overload(mark, jit_options={"_nrt": False, "forceinline": True})(
        lambda plane, bits, value: lambda plane, bits, value: add(plane[:], bits, value)
    )
    return mark


def _count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount = intrinsic(_count_bits)
overload(size, jit_options={"_nrt": False})(lambda bits: lambda bits: _popcount(bits))
