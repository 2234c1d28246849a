"""The compiled forms of the few toolkit functions that plain Python cannot express quickly."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.arraydecl import RecordAttribute
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, overload_method, register_model

from evenhand_kernels.core import memory
from evenhand_kernels.core.contract import Actions
from evenhand_kernels.core.rule import Rule
from evenhand_kernels.core.toolkit import bags, chance, sets

WORD, WIDE, FLAG = ir.IntType(64), ir.IntType(128), ir.IntType(1)
NUMBER, FRACTION, RECORD, ARRAY = types.Integer, types.Float, types.Record, types.Array


def compiles(function: Rule, takes: list[Any], gives: Any, with_type: bool = False) -> Callable[[Rule], None]:
    """Give `function` a body in LLVM, `emit(context, builder, *arguments)`, to which every number is a 64-bit word.

    `with_type` adds the Numba type of the first argument.
    """

    def signature_for(template: Any, given: Any, keywords: Any) -> Any:
        if keywords or len(given) != len(takes) or not all(map(isinstance, given, takes)):
            return None
        return gives(*(types.int64 if isinstance(each, NUMBER) else each for each in given))

    def register(emit: Rule) -> None:
        def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data if isinstance(kind, ARRAY) else value
                for kind, value in zip(signature.args, given, strict=True)
            ]
            result = emit(context, builder, *arguments, *signature.args[:with_type])
            return context.get_dummy_value() if gives == types.none else result

        infer_global(function)(type(function.__name__, (AbstractTemplate,), {"generic": signature_for}))
        lower_builtin(function, *takes)(lower)

    return register


def words(builder: Any, record: Any) -> Any:
    return builder.bitcast(record, WORD.as_pointer())


def word_at_place(builder: Any, record: Any, place: Any) -> Any:
    return builder.load(builder.gep(words(builder, record), [place]))


def wide_product(builder: Any, one: Any, other: Any) -> tuple[Any, Any]:
    product = builder.mul(builder.zext(one, WIDE), builder.zext(other, WIDE))
    return builder.trunc(builder.lshr(product, WIDE(64)), WORD), builder.trunc(product, WORD)


def without_lowest(builder: Any, group: Any) -> Any:
    return builder.and_(group, builder.sub(group, WORD(1)))


@compiles(chance.below, [RECORD, NUMBER], types.int64)
def below(context: Any, builder: Any, stream: Any, limit: Any) -> Any:
    position = builder.add(builder.load(words(builder, stream)), WORD(chance.STEP))
    builder.store(position, words(builder, stream))
    bits = builder.xor(*wide_product(builder, position, builder.xor(position, WORD(chance.TWIST))))
    # The mask shows LLVM that the result is not negative.
    return builder.and_(wide_product(builder, bits, limit)[0], WORD(chance.WORD >> 1))


@compiles(chance.mix, [NUMBER, NUMBER], types.int64)
def mix(context: Any, builder: Any, key: Any, salt: Any) -> Any:
    bits = builder.add(key, builder.mul(builder.add(salt, WORD(1)), WORD(chance.STEP)))
    for shift, factor in chance.SCRAMBLES:
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, WORD(shift))), WORD(factor))
    return bits


@compiles(bags.wrapping_product, [NUMBER, NUMBER], types.int64)
def wrapping_product(context: Any, builder: Any, one: Any, other: Any) -> Any:
    return builder.mul(one, other)


@compiles(sets.set_size, [NUMBER], types.int64)
def set_size(context: Any, builder: Any, group: Any) -> Any:
    return builder.ctpop(group)


@compiles(sets.lowest, [NUMBER], types.int64)
def lowest(context: Any, builder: Any, group: Any) -> Any:
    return builder.cttz(group, FLAG(0))


@compiles(sets.highest, [NUMBER], types.int64)
def highest(context: Any, builder: Any, group: Any) -> Any:
    return builder.sub(WORD(63), builder.ctlz(group, FLAG(0)))


@compiles(sets.nth, [NUMBER, NUMBER], types.int64)
def nth(context: Any, builder: Any, group: Any, place: Any) -> Any:
    possible = builder.icmp_unsigned("<", place, WORD(64))
    triple, _, features = context.codegen().magic_tuple()
    if triple.startswith("x86_64") and "+bmi2" in features:
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(WORD, [WORD, WORD]), "llvm.x86.bmi.pdep.64"
        )
        bit = builder.shl(builder.zext(possible, WORD), builder.and_(place, WORD(63)))
        return builder.cttz(builder.call(deposit, [bit, group]), FLAG(0))
    rest = cgutils.alloca_once_value(builder, group)
    with cgutils.for_range(builder, builder.select(possible, place, WORD(64))):
        builder.store(without_lowest(builder, builder.load(rest)), rest)
    return builder.cttz(builder.load(rest), FLAG(0))


class Members(types.SimpleIteratorType):  # type: ignore[misc]
    """A loop over a set. Its value points to the members still to come."""


MEMBERS = Members("members", types.int64)


@register_model(Members)
class MembersModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@compiles(sets.members, [NUMBER], MEMBERS)
def members(context: Any, builder: Any, group: Any) -> Any:
    return cgutils.alloca_once_value(builder, group)


def next_member(context: Any, builder: Any, signature: Any, arguments: Any, result: Any) -> None:
    rest = builder.load(arguments[0])
    result.set_valid(builder.icmp_unsigned("!=", rest, WORD(0)))
    result.yield_(builder.cttz(rest, FLAG(0)))
    builder.store(without_lowest(builder, rest), arguments[0])


lower_builtin("iternext", Members)(iternext_impl(RefType.UNTRACKED)(next_member))


@compiles(memory.clear, [RECORD], types.none, with_type=True)
def clear(context: Any, builder: Any, record: Any, kind: Any) -> None:
    cgutils.memset(builder, record, WORD(kind.offset(memory.USED) if memory.USED in kind.fields else kind.size), 0)


@compiles(memory.copy_into, [RECORD, RECORD], types.none, with_type=True)
def copy_into(context: Any, builder: Any, target: Any, source: Any, kind: Any) -> None:
    count = WORD(kind.size // 8)
    if memory.USED in kind.fields:
        count = word_at_place(builder, source, WORD(kind.offset(memory.USED) // 8))
    cgutils.raw_memcpy(builder, target, source, count, 8)


@compiles(memory.memory_of, [RECORD], types.CPointer(types.int64))
def memory_of(context: Any, builder: Any, record: Any) -> Any:
    return words(builder, record)


@compiles(memory.call_at, [NUMBER, *[types.CPointer] * 3, NUMBER, NUMBER], types.int64)
def call_at(context: Any, builder: Any, address: Any, *arguments: Any) -> Any:
    entry = ir.FunctionType(WORD, [each.type for each in arguments])
    return builder.call(builder.inttoptr(address, entry.as_pointer()), arguments)


@compiles(memory.as_bits, [FRACTION], types.int64)
def as_bits(context: Any, builder: Any, number: Any) -> Any:
    return builder.bitcast(number, WORD)


@compiles(memory.as_float, [NUMBER], types.float64)
def as_float(context: Any, builder: Any, bits: Any) -> Any:
    return builder.bitcast(bits, ir.DoubleType())


@compiles(memory.word_at, [RECORD, NUMBER], types.int64)
def word_at(context: Any, builder: Any, record: Any, place: Any) -> Any:
    return word_at_place(builder, record, place)


@compiles(memory.is_raised, [ARRAY], types.boolean)
def is_raised(context: Any, builder: Any, flag: Any) -> Any:
    return builder.icmp_unsigned("!=", builder.load_atomic(flag, "monotonic", 8), WORD(0))


@compiles(memory.seldom, [types.Boolean], types.boolean)
def seldom(context: Any, builder: Any, condition: Any) -> Any:
    expect = cgutils.get_or_insert_function(builder.module, ir.FunctionType(FLAG, [FLAG, FLAG]), "llvm.expect.i1")
    return builder.call(expect, [condition, FLAG(0)])


@compiles(memory.loops_are_short, [], types.none)
def loops_are_short(context: Any, builder: Any) -> None:
    builder.function.attributes.add("optsize")
    builder.function.attributes.add("noimplicitfloat")  # which is how LLVM is told not to use vectors


@compiles(memory.arguments_never_overlap, [], types.none)
def mark_arguments(context: Any, builder: Any) -> None:
    builder.function.attributes.discard("alwaysinline")  # inlining would lose the promise
    builder.function.attributes.add("noinline")
    for argument in builder.function.args:
        if isinstance(argument.type, ir.PointerType):
            argument.add_attribute("noalias")


def append(self: Any, action: Any) -> Any:
    return Actions.append if "_moves" in self.fields and isinstance(action, NUMBER | types.Boolean) else None


overload_method(RECORD, "append", strict=False)(append)
# If Numba has compiled anything before, it looks for a field of that name first, and must not fail there.
RecordAttribute.resolve_append = lambda _, record: record.typeof("append") if "append" in record.fields else None
