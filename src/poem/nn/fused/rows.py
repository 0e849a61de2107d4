"""A row of states as one value in Numba, with +, - and *. LLVM keeps it in the CPU's widest registers.

Numba does not see a change to this file. After one, delete the `__pycache__` beside it.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from poem.nn.fused.plan import WIDTH

_VECTOR, _FLAGS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(1), WIDTH)
_ZEROS = ir.Constant(_VECTOR, None)
_ANY_ORDER = ("contract", "reassoc")


class Row(types.Type):  # type: ignore[misc]
    pass


ROW = Row("Row")
register_model(Row)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(result: Any, build: Callable[..., Any]) -> Any:
    """A function of two values for compiled code. `build` gets LLVM's builder and both, with a float as a row."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return build(builder, *(_spread(builder, arg) if arg.type == _VECTOR.element else arg for arg in values))

    return intrinsic(lambda typing, first, second: (result(first, second), emit))


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(_ZEROS, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), None))


def _place(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    start = context.make_array(signature.args[0])(context, builder, values[0]).data
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(start, _VECTOR.as_pointer()), [index])


@intrinsic
def load(typing: Any, matrix: Any, index: Any) -> Any:
    """From a contiguous float32 matrix of that width. As everywhere in Numba, the index is not checked."""
    return ROW(matrix, index), lambda context, builder, *call: builder.load(_place(context, builder, *call), align=4)


@intrinsic
def store(typing: Any, matrix: Any, index: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _place(context, builder, signature, values), align=4)
        return context.get_dummy_value()

    return types.none(matrix, index, row), emit


def _dot(builder: Any, first: Any, second: Any) -> Any:
    kind = ir.FunctionType(ir.FloatType(), [ir.FloatType(), _VECTOR])
    add_up = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.fadd.v{WIDTH}f32")
    return builder.call(add_up, [ir.FloatType()(0), builder.fmul(first, second)], fastmath=_ANY_ORDER)


def _define(symbol: Any, name: str) -> None:
    apply = _instruction(ROW, lambda builder, *both: getattr(builder, name)(*both, flags=["contract"]))

    @overload(symbol)
    def _(first, second):  # type: ignore[no-untyped-def]
        return (lambda first, second: apply(first, second)) if first == ROW and second in (ROW, types.float32) else None


dot = _instruction(types.float32, _dot)
# A bit for each place where the first is the greater.
above = _instruction(
    types.uint32, lambda b, row, limit: b.bitcast(b.fcmp_unordered(">", row, limit), ir.IntType(WIDTH))
)
# The row with 0 wherever the bit is.
masked = _instruction(ROW, lambda b, row, bits: b.select(b.bitcast(bits, _FLAGS), row, _ZEROS))
for _symbol, _name in ((operator.add, "fadd"), (operator.sub, "fsub"), (operator.mul, "fmul")):
    _define(_symbol, _name)
