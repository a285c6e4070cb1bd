"""Vectors of floats that stay in the processor's registers, which Numba's own loops over an array cannot arrange.

Each function is plain NumPy, with a few vector instructions as its compiled twin. LLVM splits a vector over the
registers that the processor has.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

F = TypeVar("F", bound=Callable[..., Any])
Floats = NDArray[np.float32]
Vector = NDArray[np.float32]

LANES = 32
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, None)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


register_model(_VectorType)(lambda manager, vector: models.PrimitiveModel(manager, vector, _FLOATS))
_VECTOR, _ARRAY = _VectorType("vector of floats"), types.float32[::1]


def _compiled_as(emit: Callable[..., Any], signature: Any) -> Callable[[F], F]:
    """In compiled code, a call of the function becomes what `emit(context, builder, *arguments)` writes."""

    def decorate(plain: F) -> F:
        type_callable(plain)(lambda _: wraps(plain)(lambda *_: signature))
        lower_builtin(plain, *signature.args)(lambda context, builder, _, given: emit(context, builder, *given))
        return plain

    return decorate


def _address(context: Any, builder: Any, array: Any, first: Any) -> Any:
    fields = context.make_array(_ARRAY)(context, builder, array)
    if context.enable_boundscheck:
        for index in (first, builder.add(first, first.type(LANES - 1))):
            cgutils.do_boundscheck(context, builder, index, fields.nitems)
    return builder.bitcast(builder.gep(fields.data, [first]), _FLOATS.as_pointer())


def _emit_load(context: Any, builder: Any, array: Any, first: Any) -> Any:
    return builder.load(_address(context, builder, array, first), align=4)


@_compiled_as(_emit_load, _VECTOR(_ARRAY, types.int64))
def load(array: Floats, first: int) -> Vector:
    return array[first : first + LANES].copy()


def _emit_store(context: Any, builder: Any, vector: Any, array: Any, first: Any) -> Any:
    builder.store(vector, _address(context, builder, array, first), align=4)
    return context.get_dummy_value()


@_compiled_as(_emit_store, types.none(_VECTOR, _ARRAY, types.int64))
def store(vector: Vector, array: Floats, first: int) -> None:
    array[first : first + LANES] = vector


def _emit_multiply_add(context: Any, builder: Any, factor: Any, vector: Any, total: Any) -> Any:
    first_lanes = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
    factors = builder.shuffle_vector(builder.insert_element(_ZEROS, factor, ir.IntType(32)(0)), _ZEROS, first_lanes)
    return builder.fadd(builder.fmul(factors, vector, flags=["contract"]), total, flags=["contract"])


@_compiled_as(_emit_multiply_add, _VECTOR(types.float32, _VECTOR, _VECTOR))
def multiply_add(factor: np.float32, vector: Vector, total: Vector) -> Vector:
    """It is rounded once where the processor can do that."""
    return factor * vector + total


def _emit_at_least(context: Any, builder: Any, vector: Any, floor: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", vector, floor), floor, vector)


@_compiled_as(_emit_at_least, _VECTOR(_VECTOR, _VECTOR))
def at_least(vector: Vector, floor: Vector) -> Vector:
    """A NaN stays one."""
    return np.where(vector < floor, floor, vector)


def _emit_nonzero_bits(context: Any, builder: Any, vector: Any) -> Any:
    flags = builder.fcmp_unordered("!=", vector, _ZEROS)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


@_compiled_as(_emit_nonzero_bits, types.uint64(_VECTOR))
def nonzero_bits(vector: Vector) -> np.uint64:
    """A bit for each lane that is not zero."""
    return np.uint64(sum(1 << lane for lane in np.flatnonzero(vector).tolist()))


def _emit_lowest_bit(context: Any, builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, cgutils.true_bit)


@_compiled_as(_emit_lowest_bit, types.int64(types.uint64))
def lowest_bit(bits: np.uint64) -> int:
    """The index of the lowest bit that is set. There must be one."""
    return (int(bits) & -int(bits)).bit_length() - 1
