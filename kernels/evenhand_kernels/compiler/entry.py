"""How a kernel takes its arguments from a row of words, and gives its result as one."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from evenhand_kernels.compiler.intrinsics import WORD
from evenhand_kernels.compiler.specialising import RULES_AT
from evenhand_kernels.core.contract import GameRules
from evenhand_kernels.core.records import fields_of

RULES_FIELDS = fields_of(GameRules).keys()


def arguments_at(kinds: Any) -> Any:
    """A function for compiled code, which takes the row's address and gives a tuple of these Numba types."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        row = builder.inttoptr(given[0], WORD.as_pointer())
        return _value(context, builder, kinds, (builder.load(builder.gep(row, [WORD(place)])) for place in count()))

    return intrinsic(lambda typing, address: (kinds(types.int64), emit))


def _value(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    if isinstance(kind, types.BaseTuple):
        return context.make_tuple(builder, kind, [_value(context, builder, each, words) for each in kind])
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape, strides = ([next(words) for _ in range(kind.ndim)] for _ in range(2))
        size = context.get_abi_sizeof(context.get_data_type(kind.dtype))
        return context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )._getvalue()
    if isinstance(kind, types.Record):
        record = builder.inttoptr(next(words), context.get_value_type(kind))
        return _rules_at(builder, record) if kind.fields.keys() >= RULES_FIELDS else record
    if isinstance(kind, types.Float):
        return builder.bitcast(next(words), context.get_value_type(kind))
    return context.get_dummy_value() if kind == types.none else context.cast(builder, next(words), types.int64, kind)


def _rules_at(builder: Any, rules: Any) -> Any:
    """The function is weak, so that `specialising` can put another in its place."""
    function = cgutils.get_or_insert_function(builder.module, ir.FunctionType(rules.type, [rules.type]), RULES_AT)
    if function.is_declaration:
        function.linkage = "weak"
        ir.IRBuilder(function.append_basic_block()).ret(function.args[0])
    return builder.call(function, [rules])


@intrinsic  # type: ignore[untyped-decorator]
def as_word(typing: Any, result: Any) -> Any:
    """0 for what is no number."""

    def emit(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        is_a_number = isinstance(result, types.Number | types.Boolean)
        return context.cast(builder, given[0], result, types.int64) if is_a_number else WORD(0)

    return types.int64(result), emit
