"""The compiled form of `core.vectors`. Each is one LLVM vector, which becomes AVX or NEON as the machine allows."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from evenhand_kernels.compiler.lowering import OUT_OF_BOUNDS
from evenhand_kernels.core import vectors
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.vectors import WIDTH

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
                arguments[:2] = [_address(context, builder, first, given[0], place)]
            for place, kind in enumerate(signature.args if isinstance(first, Vector) else ()):
                if isinstance(kind, NUMBER):
                    arguments[place] = _spread(builder, context.cast(builder, given[place], kind, first.dtype))
            return emit(builder, *arguments) or context.get_dummy_value()

        infer_global(function)(type(function.__name__, (AbstractTemplate,), {"generic": signature_for}))
        lower_builtin(function, *takes)(lower)
        return emit

    return register


def _address(context: Any, builder: Any, kind: Any, rows: Any, place: Any) -> Any:
    array = context.make_array(kind)(context, builder, rows)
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
        kind = ir.FunctionType(LANE, [WIDENED])
        total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.add.v{WIDTH}i32")
        return builder.call(total, [builder.mul(builder.sext(one, WIDENED), builder.sext(other, WIDENED))])
    terms = builder.fmul(one, other)
    while half := terms.type.count // 2:
        halves = (ir.VectorType(LANE, half)(list(range(start, start + half))) for start in (0, half))
        terms = builder.fadd(*(builder.shuffle_vector(terms, terms, each) for each in halves))
    return builder.extract_element(terms, LANE(0))


@compiles(vectors.as_fractions, [Vector], lambda kind: FRACTIONS)
def as_fractions(builder: Any, vector: Any) -> Any:
    return builder.sitofp(vector, ir.VectorType(ir.FloatType(), WIDTH))


@compiles(vectors.as_whole, [Vector], lambda kind: WHOLE)
def as_whole(builder: Any, vector: Any) -> Any:
    kind = ir.FunctionType(vector.type, [vector.type])
    rounded = builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.rint.v{WIDTH}f32"), [vector])
    return builder.trunc(builder.fptosi(rounded, WIDENED), ir.VectorType(ir.IntType(16), WIDTH))
