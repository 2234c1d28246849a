"""Arithmetic and comparisons."""

import ast
import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.calls import run
from evenhand_kernels.lowering.code import NOT_CONSTANT, Value
from evenhand_kernels.lowering.scope import STATIC, Scope, boolean, expression, from_word
from evenhand_kernels.lowering.sequences import Items, extend, items, listed, new_list, part_of, parts_of
from evenhand_kernels.lowering.truth import condition, joined, negated
from evenhand_kernels.lowering.types import FLOAT, INT, SEQUENCES, WORDS, Fails, Unsupported

SIGNS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
SIGNS |= {ast.LShift: "<<", ast.RShift: ">>", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^"}
ORDERS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
NUMBERS, SETS = ("int", "float"), ("set", "words")
SET_OPERATIONS = {"&": prelude.intersection, "|": prelude.union, "-": prelude.difference}
TEXT = "Text can be put together only in `self.note(...)`. Elsewhere use a tuple, or words written in full."


def arithmetic(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if sign == "+" and _arity(left) and _arity(right):
        return items(scope, [*parts_of(scope, left, _arity(left)), *parts_of(scope, right, _arity(right))])
    left, right = scope.sure(left), scope.sure(right)
    kinds = {left.type.kind, right.type.kind}
    if kinds <= {*NUMBERS}:
        return _on_numbers(scope, sign, left, right)
    if kinds == {"words"} and sign in SET_OPERATIONS:
        return Value(f"({left.text} {'& ~' if sign == '-' else sign} {right.text})", WORDS, left.safe and right.safe)
    if kinds <= {*SETS} and sign in SET_OPERATIONS:
        return run(scope, SET_OPERATIONS[sign], left, right)
    if (sign == "+" and kinds <= {*SEQUENCES}) or (sign == "*" and "int" in kinds and kinds & {*SEQUENCES}):
        left, right = map(scope.out.fixed, (right, left) if left.type.kind == "int" else (left, right))
        made = new_list(scope, scope.cell("joined"))
        extend(scope, made, left, right.text if sign == "*" else "1")
        if sign == "+":
            extend(scope, made, right)
        return made
    if kinds & {"card", "player"}:
        raise Fails
    raise Unsupported(
        TEXT if "word" in kinds else f"`{sign}` cannot take a {left.type} and a {right.type}. Write a loop."
    )


def _on_numbers(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    is_fraction = sign == "/" or "float" in (left.type.kind, right.type.kind)
    if is_fraction and sign in ("<<", ">>", "&", "|", "^"):
        scope.sure(left, "int"), scope.sure(right, "int")
    if sign == "**" and not is_fraction:  # Python would give a fraction
        right = scope.out.fixed(right)
        scope.out.when(f"{right.text} < 0", scope.out.fail)
    divides = sign in ("/", "//", "%", "**", "<<", ">>") and not (
        right.constant is not NOT_CONSTANT and right.constant > 0
    )
    return Value(
        f"({left.text} {sign} {right.text})", FLOAT if is_fraction else INT, left.safe and right.safe and not divides
    )


def _arity(value: Value) -> int:
    if isinstance(value.unbuilt, Items):
        return len(value.unbuilt.values)
    return len(value.type.cells) if value.type.kind == "tuple" and not value.type.optional else 0


def identical(scope: Scope, left: Value, right: Value) -> Value:
    kinds = {left.type.kind, right.type.kind}
    if STATIC in (left.type, right.type) and "unknown" in kinds:
        return boolean("False")
    left, right = scope.built(left), scope.built(right)
    kinds, safe = {left.type.kind, right.type.kind}, left.safe and right.safe
    if all(each.constant is not NOT_CONSTANT and not each.type.in_heap for each in (left, right)):
        return boolean(str(bool(left.constant == right.constant)))
    if kinds == {"unknown"}:
        return boolean("True")
    if len(kinds) == 1 or kinds <= {*NUMBERS} or kinds <= {*SEQUENCES}:
        return boolean(f"({left.text} == {right.text})", safe)
    if left.type.optional and right.type.optional:
        tests = [f"({each.text} == NONE)" for each in (left, right) if each.type.kind != "unknown"]
        return boolean(f"({' & '.join(tests)})", safe)
    for each in (left, right):
        scope.out.fixed(each) if not each.safe else None
    return boolean("False")


def equal(scope: Scope, left: Value, right: Value) -> Value:
    if _arity(left) and _arity(right):
        if _arity(left) != _arity(right):
            return boolean("False")
        pairs = zip(parts_of(scope, left, _arity(left)), parts_of(scope, right, _arity(right)), strict=True)
        return joined(scope, [lambda pair=pair: equal(scope, *pair) for pair in pairs], every=True)
    if "unknown" in (left.type.kind, right.type.kind):
        return identical(scope, left, right)
    left, right = scope.built(left), scope.built(right)
    kinds = {left.type.kind, right.type.kind}
    by_fields = kinds == {"object"} and left.type.of is right.type.of and left.type.of.__eq__ is not object.__eq__
    if not (kinds <= {*SEQUENCES} or (kinds <= {*SETS} and kinds != {"words"}) or kinds == {"dict"} or by_fields):
        return identical(scope, left, right)
    if left.type.optional or right.type.optional:
        return _test(run(scope, prelude.equal_or_none, left, right))
    if by_fields:
        return equal(scope, *(items(scope, fields_in(scope, each)) for each in (left, right)))
    if _arity(left) and _arity(right):
        return equal(scope, left, right)
    if kinds == {"dict"}:
        raise Unsupported("Two dicts cannot be compared. Compare what they hold, in a loop.")
    return _test(run(scope, prelude.same_items if kinds <= {*SEQUENCES} else prelude.same_members, left, right))


def fields_in(scope: Scope, record: Value) -> list[Value]:
    record = scope.out.fixed(record)
    fields = [scope.layout.object_field(record.type.of, each.name) for each in dataclasses.fields(record.type.of)]
    return [from_word(f"mem[{record.text} + HEAD + {each.place}]", each.cell.type) for each in fields]


def ordered(scope: Scope, sign: str, left: Value, right: Value) -> Value:
    if _arity(left) and _arity(left) == _arity(right):
        return _by_parts(scope, sign, parts_of(scope, left, _arity(left)), parts_of(scope, right, _arity(right)))
    left, right = scope.sure(left), scope.sure(right)
    kinds, safe = {left.type.kind, right.type.kind}, left.safe and right.safe
    if kinds <= {*NUMBERS}:
        return boolean(f"({left.text} {sign} {right.text})", safe)
    if kinds == {"word"}:
        ranks = [by_word(scope, "rank", lambda word: 0, each).text for each in (left, right)]
        return boolean(f"({ranks[0]} {sign} {ranks[1]})", safe)
    if _arity(left) and _arity(left) == _arity(right):
        return ordered(scope, sign, left, right)
    if kinds <= {*SEQUENCES}:
        return boolean(f"({run(scope, prelude.compare_items, left, right).text} {sign} 0)")
    if kinds <= {*SETS} and sign in ("<=", ">="):
        return _test(run(scope, prelude.is_subset, *((left, right) if sign == "<=" else (right, left))))
    if kinds & {"card", "player"}:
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


def by_word(scope: Scope, key: Any, read: Callable[[Any], int], word: Value) -> Value:
    """Something about a word that plain Python works out beforehand, for every word in the game."""
    index = f"max({word.text}, -1)" if word.type.optional else word.text
    return Value(f"table[table[{scope.layout.word_table(key, read)}] + {index}]", INT, word.safe)


def contains(scope: Scope, container: Value, item: Value) -> Value:
    if isinstance(container.unbuilt, Items):
        item = scope.out.fixed(item)
        return joined(
            scope, [lambda each=each: equal(scope, item, each) for each in container.unbuilt.values], every=False
        )
    if isinstance(container.constant, range) or hasattr(container.unbuilt, "build"):
        container = listed(scope, container)
    container = scope.sure(container)
    kind = container.type.kind
    if kind == "words":
        if (item := scope.built(item)).type.kind != "word":
            return boolean("False")
        place = f"min({item.text} & ~(-1 << 63), 63)"  # never negative, not even for None, so the shift needs no test
        return boolean(f"({container.text} >> {place} & 1 != 0)", container.safe and item.safe)
    if kind == "word":
        part, whole = item.constant, container.constant
        if isinstance(part, str) or isinstance(whole, str):
            read = (lambda word: part in str(word)) if isinstance(part, str) else (lambda word: str(word) in whole)
            key = ("holds", part) if isinstance(part, str) else ("within", whole)
            return _test(by_word(scope, key, read, container if isinstance(part, str) else scope.sure(item, "word")))
        raise Unsupported("This looks for one text within another. Declare the column as `set[str]`, or use `==`.")
    found = index_of(scope, part_of(scope, container, 0) if kind == "dict" else container, item)
    return boolean(f"({found.text} >= 0)", found.safe)


def index_of(scope: Scope, container: Value, item: Value) -> Value:
    """Where the first equal item lies, or -1."""
    container = container if container.type.kind == "set" else listed(scope, container)
    held = container.type.item
    if held.kind == item.type.kind and held.kind in ("int", "word", "card", "player"):
        return Value(f"find(mem, {container.text}, {item.text})", INT, container.safe and item.safe)
    return run(scope, prelude.first_equal, container, item)


def _test(value: Value) -> Value:
    return boolean(f"({value.text} != 0)", value.safe)


def compare(scope: Scope, operator: ast.cmpop, left: Value, right: Value) -> Value:
    if type(operator) in ORDERS:
        return ordered(scope, ORDERS[type(operator)], left, right)
    if isinstance(operator, ast.In | ast.NotIn):
        found = contains(scope, right, left)
    else:
        found = (equal if isinstance(operator, ast.Eq | ast.NotEq) else identical)(scope, left, right)
    denies = isinstance(operator, ast.NotIn | ast.NotEq | ast.IsNot)
    return boolean(negated(str(found.truth)), found.safe) if denies else found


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
    return arithmetic(scope, SIGNS[type(node.op)], *scope.operands([node.left, node.right], scope.lazy))


@expression.register
def _(node: ast.UnaryOp, scope: Scope) -> Value:
    if isinstance(node.op, ast.Not):
        test = condition(scope, node.operand)
        return boolean(negated(str(test.truth)), test.safe)
    sign = {ast.USub: "-", ast.UAdd: "+", ast.Invert: "~"}[type(node.op)]
    value = scope.sure(scope.value(node.operand), *(NUMBERS if sign != "~" else ["int"]))
    if value.constant is not NOT_CONSTANT and sign == "-":
        return scope.constant(-value.constant)
    return Value(f"({sign}{value.text})", value.type, value.safe)
