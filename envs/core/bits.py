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

from meldzoo.envs.core.jit import compiled

Plane = NDArray[np.float32]

LANES = 24  # Floats that `mark` adds at a time. LLVM splits them over the registers that the processor has.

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

    if config.BOUNDSCHECK or width % LANES:  # The vector instructions would escape the checks, or the plane.
        return compiled(mark)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        plane, bits, value = arguments
        start = context.make_array(signature.args[0])(context, builder, plane).data
        for first in range(0, width, LANES):
            place = ir.IntType(64)(first)
            _add_where_set(builder, builder.gep(start, [place]), builder.lshr(bits, place), value)
        return context.get_dummy_value()

    def vector_add(typing: Any, plane: Any, bits: Any, value: Any) -> Any:
        return types.none(types.float32[::1], types.int64, types.float32), emit

    add = intrinsic(vector_add)
    overload(mark, jit_options={"_nrt": False, "forceinline": True})(
        lambda plane, bits, value: lambda plane, bits, value: add(plane[:], bits, value)
    )
    return mark


def _add_where_set(builder: Any, address: Any, bits: Any, value: Any) -> None:
    """Emit the addition of `value` to those of the LANES floats at `address` whose bit is set.

    Every lane gets a copy of the bits and tests its own: for 0b101, `[5, 5, 5] & [1, 2, 4]` is `[1, 0, 4]`. Casting
    the bits straight to a vector of flags is shorter, but at some widths LLVM aborts on that without AVX-512.
    """
    word = ir.IntType(32)
    words, floats = ir.VectorType(word, LANES), ir.VectorType(ir.FloatType(), LANES)

    def in_every_lane(scalar: Any, vector: Any) -> Any:
        zeros = ir.Constant(vector, None)
        return builder.shuffle_vector(builder.insert_element(zeros, scalar, word(0)), zeros, ir.Constant(words, None))

    own_bits = ir.Constant(words, [1 << lane for lane in range(LANES)])
    tested = builder.and_(in_every_lane(builder.trunc(bits, word), words), own_bits)
    chosen = builder.icmp_unsigned("==", tested, own_bits)
    address = builder.bitcast(address, floats.as_pointer())
    added = builder.select(chosen, in_every_lane(value, floats), ir.Constant(floats, None))
    builder.store(builder.fadd(builder.load(address, align=4), added), address, align=4)


def _count_bits(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


_popcount = intrinsic(_count_bits)
overload(size, jit_options={"_nrt": False})(lambda bits: lambda bits: _popcount(bits))
