"""The compiled form of `core.vectors`. Each is one LLVM vector, which becomes AVX or NEON as the machine allows."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model, type_callable

from evenhand_kernels.compiler import intrinsics
from evenhand_kernels.compiler.lowering import OUT_OF_BOUNDS
from evenhand_kernels.core import vectors
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.vectors import BLOCK, WIDTH

LANE = ir.IntType(32)
WIDENED = ir.VectorType(LANE, WIDTH)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Vector({dtype})")


WHOLE, FRACTIONS = Vector(types.int16), Vector(types.float32)
NUMBER, ROWS = types.Number, types.Array


@register_model(Vector)
class VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(manager.lookup(kind.dtype).get_value_type(), WIDTH))


def compiles(function: Rule, takes: list[Any], gives: Callable[[Any], Any]) -> Callable[[Rule], Rule]:
    """`gives` has the type of the first argument. A number that follows a vector is spread over one like it."""

    def signature_for(template: Any, given: Any, keywords: Any) -> Any:
        fits = not keywords and len(given) == len(takes) and all(map(isinstance, given, takes))
        return gives(given[0])(*given) if fits else None

    def register(emit: Rule) -> Rule:
        def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            first, arguments = signature.args[0], list(given)
            if isinstance(first, ROWS):
                place = context.cast(builder, given[1], signature.args[1], types.int64)
                arguments[:2] = [
                    _address(context, builder, first, given[0], place, function is not vectors.unchecked_row)
                ]
            for place, kind in enumerate(signature.args if isinstance(first, Vector) else ()):
                if isinstance(kind, NUMBER):
                    arguments[place] = _spread(builder, context.cast(builder, given[place], kind, first.dtype))
            return emit(builder, *arguments) or context.get_dummy_value()

        infer_global(function)(type(function.__name__, (AbstractTemplate,), {"generic": signature_for}))
        lower_builtin(function, *takes)(lower)
        return emit

    return register


def _address(context: Any, builder: Any, kind: Any, rows: Any, place: Any, is_checked: bool) -> Any:
    array = context.make_array(kind)(context, builder, rows)
    if is_checked:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, builder.extract_value(array.shape, 0))):
            context.call_conv.return_user_exc(builder, IndexError, (OUT_OF_BOUNDS,))
    return builder.gep(builder.bitcast(array.data, context.get_value_type(Vector(kind.dtype)).as_pointer()), [place])


def _spread(builder: Any, number: Any) -> Any:
    one = builder.insert_element(ir.VectorType(number.type, WIDTH)(None), number, LANE(0))
    return builder.shuffle_vector(one, one, WIDENED(None))


def _is_whole(vector: Any) -> bool:
    return isinstance(vector.type.element, ir.IntType)


def _below(builder: Any, one: Any, other: Any) -> Any:
    return (builder.icmp_signed if _is_whole(one) else builder.fcmp_ordered)("<", one, other)


def _same(kind: Any) -> Any:
    return kind


def _arithmetic(name: str) -> Rule:
    return lambda builder, one, other: getattr(builder, name if _is_whole(one) else f"f{name}")(one, other)


for _name in ("add", "sub", "mul"):
    for _other in (Vector, NUMBER):
        compiles(getattr(operator, _name), [Vector, _other], _same)(_arithmetic(_name))


@compiles(vectors.unchecked_row, [ROWS, NUMBER], lambda rows: Vector(rows.dtype))
@compiles(vectors.row, [ROWS, NUMBER], lambda rows: Vector(rows.dtype))
def row(builder: Any, address: Any) -> Any:
    return builder.load(address, align=2)


@compiles(vectors.set_row, [ROWS, NUMBER, Vector], lambda rows: types.none)
def set_row(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, address, align=2)


@compiles(vectors.clipped, [Vector, NUMBER, NUMBER], _same)
def clipped(builder: Any, vector: Any, low: Any, high: Any) -> Any:
    vector = builder.select(_below(builder, low, vector), vector, low)
    return builder.select(_below(builder, vector, high), vector, high)


@compiles(vectors.where_between, [Vector, NUMBER, NUMBER, Vector], _same)
def where_between(builder: Any, vector: Any, low: Any, high: Any, kept: Any) -> Any:
    inside = builder.and_(_below(builder, low, vector), _below(builder, vector, high))
    return builder.select(inside, kept, kept.type(None))


@compiles(vectors.shifted_product, [Vector, Vector, NUMBER], _same)
def shifted_product(builder: Any, one: Any, other: Any, shift: Any) -> Any:
    product = builder.mul(builder.sext(one, WIDENED), builder.sext(other, WIDENED))
    return builder.trunc(builder.ashr(product, builder.sext(shift, WIDENED)), one.type)


@compiles(vectors.dot, [Vector, Vector], lambda kind: types.int32 if kind == WHOLE else types.float32)
def dot(builder: Any, one: Any, other: Any) -> Any:
    if _is_whole(one):
        terms = _products(builder, one, other)
        return _call(builder, f"llvm.vector.reduce.add.v{terms.type.count}i32", LANE, terms)
    terms = builder.fmul(one, other)
    while half := terms.type.count // 2:
        terms = builder.fadd(*_pieces(builder, terms, half))
    return builder.extract_element(terms, LANE(0))


def _products(builder: Any, one: Any, other: Any) -> Any:
    """Some may be added together. LLVM does not find AVX2's instruction for that when one side is used in a loop."""
    if "+avx2" not in cpu_target.target_context.codegen().magic_tuple()[2]:
        return builder.mul(builder.sext(one, WIDENED), builder.sext(other, WIDENED))
    pairs = zip(_pieces(builder, one, 16), _pieces(builder, other, 16), strict=True)
    sums = (_call(builder, "llvm.x86.avx2.pmadd.wd", ir.VectorType(LANE, 8), *pair) for pair in pairs)
    return functools.reduce(builder.add, sums)


def _pieces(builder: Any, vector: Any, size: int) -> list[Any]:
    places = (ir.VectorType(LANE, size)([*range(start, start + size)]) for start in range(0, vector.type.count, size))
    return [builder.shuffle_vector(vector, vector, each) for each in places]


def _call(builder: Any, name: str, gives: Any, *given: Any) -> Any:
    kind = ir.FunctionType(gives, [each.type for each in given])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), given)


@compiles(vectors.as_fractions, [Vector], lambda kind: FRACTIONS)
def as_fractions(builder: Any, vector: Any) -> Any:
    return builder.sitofp(vector, ir.VectorType(ir.FloatType(), WIDTH))


@compiles(vectors.as_whole, [Vector], lambda kind: WHOLE)
def as_whole(builder: Any, vector: Any) -> Any:
    rounded = _call(builder, f"llvm.rint.v{WIDTH}f32", vector.type, vector)
    return builder.trunc(builder.fptosi(rounded, WIDENED), ir.VectorType(ir.IntType(16), WIDTH))


@type_callable(vectors.unchecked)  # type: ignore[untyped-decorator]
def type_of_unchecked(context: Any) -> Any:
    return lambda array: types.CPointer(array.dtype) if array.layout == "C" else None


@lower_builtin(vectors.unchecked, types.Array)  # type: ignore[untyped-decorator]
def unchecked(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    return context.make_array(signature.args[0])(context, builder, given[0]).data


@intrinsics.compiles(vectors.differences, [types.Record, types.Integer, types.CPointer, types.Integer], types.int64)
def differences(context: Any, builder: Any, record: Any, start: Any, others: Any, other_start: Any) -> Any:
    starts = builder.gep(intrinsics.words(builder, record), [start]), builder.gep(others, [other_start])
    block = ir.VectorType(intrinsics.WORD, BLOCK).as_pointer()
    differ = builder.icmp_signed("!=", *(builder.load(builder.bitcast(each, block), align=8) for each in starts))
    return builder.zext(builder.bitcast(differ, ir.IntType(BLOCK)), intrinsics.WORD)
