"""Arithmetic and comparisons."""

import ast
import collections
import dataclasses
import functools
from collections.abc import Callable, Sequence
from typing import Any

from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.calls import run
from evenhand_kernels.lowering.code import Assign, Value
from evenhand_kernels.lowering.layout import CLASS, RANK
from evenhand_kernels.lowering.mixed import holds_for, other_in
from evenhand_kernels.lowering.scope import STATIC, TEXT, Scope, boolean, exact, expression, from_word, is_code, unbuilt
from evenhand_kernels.lowering.sequences import (
    Items,
    Walk,
    arity,
    each,
    extend,
    frozen,
    items,
    listed,
    new_list,
    part_of,
    parts_of,
)
from evenhand_kernels.lowering.truth import condition, joined, negated, truth
from evenhand_kernels.lowering.types import (
    FLOAT,
    INT,
    SEQUENCES,
    TARGETS,
    WORDS,
    Fails,
    Type,
    Unsupported,
    frozen_if_both,
)

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
SIGNS |= {ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
CHECKED = {"*": "multiplied", "**": "whole_power", "<<": "shifted_left", ">>": "shifted_right"}
ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
NUMBERS, SETS = ("int", "float"), ("set", "words")
SET_OPERATIONS = {
    "&": prelude.intersection,
    "|": prelude.union,
    "-": prelude.difference,
    "^": prelude.symmetric_difference,
}
COUNT_OPERATIONS = {"+": prelude.counts_plus, "-": prelude.counts_minus}
LIST_OR_TUPLE = (
    "This may be a list or a tuple, which differ here. Make it one of them, with `list(...)` or `tuple(...)`."
)


@dataclasses.dataclass(frozen=True)
class BuiltText:
    """It is never put together, but may name a field for `getattr`."""

    parts: Sequence[tuple[ast.expr, Value]]
    is_text = True

    def build(self, scope: Scope) -> Value:
        raise Unsupported(TEXT)


def arithmetic(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if sign in SET_OPERATIONS and (_is_set_view(left) or _is_set_view(right)):
        left, right = _as_set(scope, left, "left"), _as_set(scope, right, "right")
    if sign == "+" and arity(left) and arity(right):
        return items(scope, [*parts_of(scope, left, arity(left)), *parts_of(scope, right, arity(right))])
    left, right = _operands(scope, left, right)
    kinds = {left.type.kind, right.type.kind}
    if kinds <= {*NUMBERS}:
        return _on_numbers(scope, sign, left, right)
    if kinds == {"words"} and sign in SET_OPERATIONS:
        return Value(f"({left.text} {'& ~' if sign == '-' else sign} {right.text})", WORDS, left.safe and right.safe)
    if kinds <= {*SETS} and sign in SET_OPERATIONS:
        return frozen(run(scope, SET_OPERATIONS[sign], left, right), left.type.is_frozen)
    if _are_counts(left, right) and sign in COUNT_OPERATIONS:
        return run(scope, COUNT_OPERATIONS[sign], left, right)
    if (sign == "+" and kinds <= {*SEQUENCES}) or (sign == "*" and "int" in kinds and kinds & {*SEQUENCES}):
        left, right = map(scope.out.fixed, (right, left) if left.type.kind == "int" else (left, right))
        if collections.deque in (left.type.of, right.type.of):
            raise Unsupported(f"`{sign}` cannot take a deque. Make a list of it first.")
        if sign == "+" and {left.type.is_frozen, right.type.is_frozen} == {True, False}:
            raise Fails
        made = new_list(scope, scope.cell("joined"))
        extend(scope, made, left, right.text if sign == "*" else "1")
        if sign == "+":
            extend(scope, made, right)
        return frozen(made, left.type.is_frozen)
    if kinds & TARGETS:
        raise Fails
    raise Unsupported(
        TEXT if "word" in kinds else f"`{sign}` cannot take a {left.type} and a {right.type}. Write a loop."
    )


def _is_set_view(value: Value) -> bool:
    return isinstance(value.unbuilt, Walk) and value.unbuilt.is_set


def _as_set(scope: Scope, source: Value, side: str) -> Value:
    made = new_list(scope, scope.cell("as a set", side), "set")
    put_in(scope, made, source)
    return made


def put_in(scope: Scope, made: Value, source: Value) -> None:
    """Fill a new set."""

    def add(item: Value) -> None:
        with scope.out.on_new_things():
            run(scope, prelude.add, made, item)

    each(scope, source, add, any_order=True)


def _operands(scope: Scope, left: Value, right: Value) -> tuple[Value, Value]:
    """What meets a number is no word."""
    if left.type.kind in NUMBERS or right.type.kind in NUMBERS:
        left, right = other_in(left), other_in(right)
    return scope.sure(left), scope.sure(right)


def _one_is_a_deque(left: Value, right: Value) -> bool:
    return (left.type.of is collections.deque) != (right.type.of is collections.deque)


def _are_counts(left: Value, right: Value) -> bool:
    return left.type.of is right.type.of is collections.Counter


def _on_numbers(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if sign == "**" and left.type.kind == right.type.kind == "int" and right.constant == 2:
        sign, left = "*", scope.out.fixed(left)
        right = left
    is_fraction = sign == "/" or "float" in (left.type.kind, right.type.kind)
    if is_fraction and sign in ("<<", ">>", "&", "|", "^"):
        scope.sure(left, "int"), scope.sure(right, "int")
    if sign == "**" and (is_fraction or (right.is_constant and right.constant < 0)):
        return Value(f"fraction_power(float({left.text}), float({right.text}))", FLOAT, safe=False)
    may_overflow = sign == "*" and not is_fraction and not (left.small and right.small)
    is_shift = sign in ("<<", ">>") and scope.routine.is_designers  # the prelude's own stay within a word
    if may_overflow or is_shift or sign == "**":
        return Value(f"{CHECKED[sign]}(mem, {scope.site}, {left.text}, {right.text})", INT, safe=False)
    if sign in "+-" and not (is_fraction or left.small or right.small):  # small steps cannot get so far in a game
        return Value(f"bounded(mem, {scope.site}, {left.text} {sign} {right.text})", INT, left.safe and right.safe)
    may_fail = sign in ("/", "//", "%", "<<", ">>") and not (right.is_constant and right.constant > 0)
    safe = left.safe and right.safe and not may_fail
    return Value(
        f"({left.text} {sign} {right.text})", FLOAT if is_fraction else INT, safe, small=sign == "%" and right.small
    )


def identical(scope: Scope, left: Value, right: Value) -> Value:
    if left.type.is_mixed or right.type.is_mixed:
        return _of_mixed(scope, identical, left, right)
    if STATIC in (left.type, right.type) and "unknown" in (left.type.kind, right.type.kind):
        return (
            _denied(truth(scope, code))
            if is_code(code := left if left.type is STATIC else right)
            else _not_none(scope, code)
        )
    left, right = exact(scope.built(left)), exact(scope.built(right))
    kinds, safe = {left.type.kind, right.type.kind}, left.safe and right.safe
    if left.is_constant and right.is_constant:
        return boolean(str(bool(left.constant == right.constant)))
    if kinds == {"unknown"}:
        return _regardless(scope, True, left, right)
    if len(kinds) == 1 or kinds <= {*NUMBERS} or kinds <= {*SEQUENCES} or (kinds <= TARGETS and "target" in kinds):
        return boolean(f"({left.text} == {right.text})", safe)
    if left.type.optional and right.type.optional:
        tests = [f"({each.text} == NONE)" for each in (left, right) if not each.is_constant]
        return boolean(f"({' & '.join(tests)})", safe)
    return _regardless(scope, False, left, right)


def _not_none(scope: Scope, thing: Value) -> Value:
    getattr(thing.unbuilt, "is_iterator", None)  # which refuses a thing that may be None after all
    return _regardless(scope, False, thing)


def _of_mixed(scope: Scope, test: Callable[[Scope, Value, Value], Value], left: Value, right: Value) -> Value:
    """The test is the same either way round."""
    left, right = (scope.out.fixed(scope.built(each)) for each in (left, right))
    mixed, rest = (left, right) if left.type.is_mixed else (right, left)
    return holds_for(scope, mixed, lambda each: test(scope, each, rest))


def is_same(scope: Scope, left: Value, right: Value) -> Value:
    """Python's `is`, by which True is not 1."""
    numbers = [each for each in (left, right) if each.type.kind in NUMBERS]
    if scope.routine.is_designers and {each.type.of is bool for each in numbers} == {True, False}:
        raise Unsupported("Compiled play cannot tell True from 1, or False from 0. Use `==`, or None for no value.")
    return identical(scope, left, right)


def _regardless(scope: Scope, result: bool, *operands: Value) -> Value:
    """The result is known, but the operands may yet fail."""
    for operand in operands:
        if not operand.safe:
            scope.out.fixed(operand)
    return boolean(str(result))


def equal(scope: Scope, left: Value, right: Value) -> Value:
    if left.type.is_mixed or right.type.is_mixed:
        return _of_mixed(scope, equal, left, right)
    if arity(left) and arity(right):
        if arity(left) != arity(right):
            return _regardless(scope, False, left, right)
        pairs = zip(parts_of(scope, left, arity(left)), parts_of(scope, right, arity(right)), strict=True)
        return joined(scope, [lambda pair=pair: equal(scope, *pair) for pair in pairs], every=True)
    if "unknown" in (left.type.kind, right.type.kind):
        return identical(scope, left, right)
    left, right = (scope.built(scope.lasting(each)) for each in (left, right))
    kinds = {left.type.kind, right.type.kind}
    by_fields = kinds == {"object"} and any(each.__eq__ is not object.__eq__ for each in left.type.of)
    if not (kinds <= {*SEQUENCES} or (kinds <= {*SETS} and kinds != {"words"}) or kinds == {"dict"} or by_fields):
        return identical(scope, left, right)
    if left.type.optional or right.type.optional:
        return _test(run(scope, prelude.equal_or_none, left, right))
    if by_fields:
        left, right = scope.out.fixed(left), scope.out.fixed(right)
        owners = [each for each in left.type.of if each in right.type.of]
        tests = [functools.partial(_equal_objects, scope, each, left, right) for each in owners]
        return joined(scope, tests, every=False) if tests else boolean("False")
    if arity(left) and arity(right):
        return equal(scope, left, right)
    if kinds == {"dict"}:
        return _test(run(scope, prelude.same_counts if _are_counts(left, right) else prelude.same_pairs, left, right))
    if kinds <= {*SETS}:
        return _test(run(scope, prelude.same_members, left, right))
    if None in (left.type.is_frozen, right.type.is_frozen):
        raise Unsupported(LIST_OR_TUPLE)
    if frozen_if_both(left.type, right.type) is None or _one_is_a_deque(left, right):  # no two such kinds are equal
        return _regardless(scope, False, left, right)
    return _test(run(scope, prelude.same_items, left, right))


def _equal_objects(scope: Scope, owner: Any, left: Value, right: Value) -> Value:
    def alike() -> Value:
        if owner.__eq__ is object.__eq__:
            return identical(scope, left, right)
        fields = _compared(scope, owner, "__eq__", left, right)
        return equal(scope, *fields) if arity(fields[0]) else boolean("True")

    tests = [functools.partial(is_of_class, scope, each, [owner]) for each in (left, right)]
    return joined(scope, [*tests, alike], every=True)


def is_of_class(scope: Scope, made: Value, owners: Sequence[type]) -> Value:
    """Whether an object is of one of these very classes."""
    wanted = [each for each in made.type.of if each in owners]
    if len(wanted) in (0, len(made.type.of)):
        return boolean(str(bool(wanted)))
    own = f"mem[{made.text} + HEAD + {scope.layout.object_field(wanted[0], CLASS).place}]"
    return boolean(f"({' | '.join(f'({own} == {scope.layout.class_number(each)})' for each in wanted)})")


def _compared(scope: Scope, owner: type, method: str, *records: Value) -> list[Value]:
    """Dataclasses, as the tuples that their `__eq__` or `__lt__` compares."""
    declaring: Any = next(each for each in owner.__mro__ if method in vars(each))
    fields = [scope.layout.object_field(owner, each.name) for each in dataclasses.fields(declaring) if each.compare]
    return [
        items(scope, [from_word(f"mem[{record.text} + HEAD + {each.place}]", each.cell.type) for each in fields])
        for record in map(scope.out.fixed, records)
    ]


def ordered(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if arity(left) and arity(left) == arity(right):
        return _by_parts(scope, sign, parts_of(scope, left, arity(left)), parts_of(scope, right, arity(right)))
    left, right = _operands(scope, left, right)
    kinds, safe = {left.type.kind, right.type.kind}, left.safe and right.safe
    if kinds <= {*NUMBERS}:
        return boolean(f"({left.text} {sign} {right.text})", safe)
    if kinds == {"word"}:
        ranks = [by_word(scope, RANK, lambda word: 0, each).text for each in (left, right)]
        if left.type.of or right.type.of:  # the members of an Enum have no order
            return boolean(f"(existing({ranks[0]}) {sign} existing({ranks[1]}))", safe=False)
        return boolean(f"({ranks[0]} {sign} {ranks[1]})", safe)
    if arity(left) and arity(left) == arity(right):
        return ordered(scope, sign, left, right)
    if kinds <= {*SEQUENCES}:
        if {left.type.is_frozen, right.type.is_frozen} == {True, False} or _one_is_a_deque(left, right):
            raise Fails
        return boolean(f"({run(scope, prelude.compare_items, left, right).text} {sign} 0)")
    if kinds <= {*SETS} or _are_counts(left, right):
        within = prelude.is_subset if kinds <= {*SETS} else prelude.counts_within
        less, more = map(scope.out.fixed, (left, right) if "<" in sign else (right, left))
        tests = [lambda: _test(run(scope, within, less, more)), lambda: _denied(equal(scope, less, more))]
        return joined(scope, tests[: 1 if "=" in sign else 2], every=True)
    if kinds == {"object"} and len(owners := {*left.type.of, *right.type.of}) == 1:
        [owner] = owners
        if not any("__lt__" in vars(base) for base in owner.__mro__[:-1]):
            raise Fails
        return ordered(scope, sign, *_compared(scope, owner, "__lt__", left, right))
    if kinds & TARGETS:
        raise Fails
    raise Unsupported(f"`{sign}` cannot take a {left.type} and a {right.type}. Compare numbers.")


def _by_parts(scope: Scope, sign: str, left: Sequence[Value], right: Sequence[Value]) -> Value:
    """As Python does: by the first parts that differ."""
    if len(left) == 1 and left[0].type.kind in NUMBERS and not left[0].type.optional:
        return ordered(scope, sign, left[0], right[0])
    if not left:
        return boolean(str("=" in sign))
    same = scope.out.fixed(equal(scope, left[0], right[0]))
    level, apart = (lambda: boolean(f"({same.text} != 0)")), (lambda: boolean(f"({same.text} == 0)"))
    by_first = [apart, lambda: ordered(scope, sign, left[0], right[0])]
    by_rest = [level, lambda: _by_parts(scope, sign, left[1:], right[1:])]
    return joined(scope, [lambda: joined(scope, by_first, True), lambda: joined(scope, by_rest, True)], every=False)


def by_word(scope: Scope, key: Any, read: Callable[[Any], Any], word: Value) -> Value:
    """Something about a word that plain Python works out beforehand, for every word in the game."""
    index = f"max({word.text}, -1)" if word.type.optional else word.text
    return Value(f"table[table[{scope.layout.word_table(key, read)}] + {index}]", INT, word.safe)


def contains(scope: Scope, container: Value, item: Value) -> Value:
    if isinstance(container.unbuilt, Items):
        item = scope.out.fixed(item)
        return joined(
            scope, [lambda each=each: equal(scope, item, each) for each in container.unbuilt.values], every=False
        )
    is_whole = item.type.kind == "int" and not item.type.optional
    if isinstance(container.unbuilt, Walk) and container.unbuilt.has and is_whole:
        return boolean(container.unbuilt.has(scope.out.fixed(item).text))
    if container.unbuilt:
        return _is_among(scope, scope.out.fixed(item), container)
    container = scope.sure(container)
    kind = container.type.kind
    if kind == "words" and item.type.is_mixed:
        return holds_for(scope, item, functools.partial(contains, scope, scope.out.fixed(container)))
    if kind == "words":
        if (item := exact(scope.built(item))).type.kind != "word":
            return _regardless(scope, False, container, item)
        place = f"min({item.text} & ~(-1 << 63), 63)"  # never negative, not even for None, so the shift needs no test
        return boolean(f"({container.text} >> {place} & 1 != 0)", container.safe and item.safe)
    if kind == "word":
        part, whole = item.constant, container.constant
        if isinstance(part, str) or isinstance(whole, str):
            read = (lambda word: part in str(word)) if isinstance(part, str) else (lambda word: str(word) in whole)
            key = ("holds", part) if isinstance(part, str) else ("within", whole)
            return _test(by_word(scope, key, read, container if isinstance(part, str) else scope.sure(item, "word")))
        raise Unsupported("This looks for one text within another. Declare the column as `set[str]`, or use `==`.")
    if kind in ("set", "dict") and item.type.kind != "set":
        item = hashable(scope, item)
    found = index_of(scope, part_of(scope, container, 0) if kind == "dict" else container, item)
    return boolean(f"({found.text} >= 0)", found.safe)


def _is_among(scope: Scope, item: Value, source: Value) -> Value:
    """A generator is read only as far as the item."""
    found = scope.out.keep("0", INT).text
    each(
        scope,
        source,
        lambda other: scope.out.emit(Assign(found, equal(scope, item, other).text)),
        f"{found} != 0",
        True,
    )
    return boolean(f"({found} != 0)")


def index_of(scope: Scope, container: Value, item: Value) -> Value:
    """Where the first equal item lies, or -1."""
    container = container if container.type.kind == "set" else listed(scope, container)
    held = container.type.item
    if container.type.shared and isinstance(container.constant, list) and held.kind == item.type.kind == "word":
        words = tuple(container.constant)  # such as the names of all the cards that have an effect
        return by_word(scope, ("index", words), lambda word: words.index(word) if word in words else -1, item)
    if held.kind == item.type.kind and held.kind in ("int", "word", "card", "player"):
        return Value(f"find(mem, {container.text}, {item.text})", INT, container.safe and item.safe)
    return run(scope, prelude.first_equal, container, item)


def hashable(scope: Scope, key: Value) -> Value:
    """A key of a dict, or a member of a set."""
    kind = key.type
    changes = kind.kind in ("list", "set", "pile", "dict") and kind.is_frozen is False
    if (changes or (kind.kind == "object" and not any(each.__hash__ for each in kind.of))) and not kind.optional:
        raise Fails
    return key


def _denied(test: Value) -> Value:
    return boolean(negated(str(test.truth)), test.safe)


def _test(value: Value) -> Value:
    return boolean(f"({value.text} != 0)", value.safe)


def compare(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> Value:
    if not isinstance(operator, ast.In | ast.NotIn | ast.Is | ast.IsNot):
        left, right = (
            _as_set(scope, own, side) if _is_set_view(own) else own for own, side in ((left, "left"), (right, "right"))
        )
    if type(operator) in ORDERS:
        return ordered(scope, ORDERS[type(operator)], left, right)
    if isinstance(operator, ast.In | ast.NotIn):
        found = contains(scope, right, left)
    else:
        found = (equal if isinstance(operator, ast.Eq | ast.NotEq) else is_same)(scope, left, right)
    denies = isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot)
    return _denied(found) if denies else found


@expression.register
def _(node: ast.Compare, scope: Scope) -> Value:
    if len(node.ops) == 1:
        right = node.comparators[0]
        if isinstance(node.ops[0], ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Set) and right.elts:
            right = vars(right).setdefault("as a tuple", ast.copy_location(ast.Tuple(right.elts, ast.Load()), right))
        return compare(scope, node.ops[0], *scope.operands([node.left, right], scope.lazy))
    values = [scope.out.fixed(scope.value(node.left))]

    def link(place: int) -> Value:
        values.append(scope.out.fixed(scope.value(node.comparators[place])))
        return compare(scope, node.ops[place], values[place], values[place + 1])

    return joined(scope, [lambda place=place: link(place) for place in range(len(node.ops))], every=True)


@expression.register
def _(node: ast.BinOp, scope: Scope) -> Value:
    if type(node.op) not in SIGNS:
        raise Unsupported("Write this with a loop.")
    nodes = [node.left, node.right]
    values = scope.operands(nodes, scope.lazy)
    if isinstance(node.op, ast.Add) and all(e.type.kind == "word" or isinstance(e.unbuilt, BuiltText) for e in values):
        pairs = zip(nodes, map(scope.out.fixed, values), strict=True)
        return unbuilt(BuiltText([part for pair in pairs for part in getattr(pair[1].unbuilt, "parts", [pair])]))
    return arithmetic(scope, SIGNS[type(node.op)], *values)


@expression.register
def _(node: ast.UnaryOp, scope: Scope) -> Value:
    if isinstance(node.op, ast.Not):
        return _denied(condition(scope, node.operand))
    sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(node.op)]
    value = scope.sure(scope.value(node.operand), *(NUMBERS if sign != "~" else ["int"]))
    if value.is_constant and sign == "-":
        return scope.constant(-value.constant)
    return Value(f"({sign}{value.text})", Type(value.type.kind), value.safe)
