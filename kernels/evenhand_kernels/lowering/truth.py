"""Conditions: what is true, and `and`, `or`, `not` and `if … else`."""

import ast
import functools
from collections.abc import Callable, Sequence

from evenhand_kernels.lowering.code import Assign, If, Value
from evenhand_kernels.lowering.scope import Scope, boolean, expression, is_code
from evenhand_kernels.lowering.types import INT, TARGETS, TRUTH, Cell, Unsupported, can_join

MOST_NESTED = 12  # Python cannot read code that is nested a hundred deep


def truth(scope: Scope, value: Value) -> Value:
    if value.truth:
        return value
    if value.is_constant:
        return boolean(str(bool(value.constant)))
    if hasattr(value.unbuilt, "is_there"):
        is_there: Value = value.unbuilt.is_there()
        return is_there
    if is_code(value) or getattr(value.unbuilt, "is_iterator", False):
        return boolean("True")
    value = scope.built(value)
    kind, optional = value.type.kind, value.type.optional
    if kind == "unknown":
        scope.out.fixed(value)
        return boolean("False")
    if kind == "word":
        return boolean(f"({value.text} > 0)", value.safe)
    value = scope.out.fixed(value) if optional or not value.safe else value
    text, tests = value.text, []
    if kind == "mixed":
        value = scope.out.fixed(value)
        false = ["NONE", "flipped(0)", *["0"] * (value.type.beside == "int")]
        return boolean(f"({' & '.join(f'({value.text} != {each})' for each in false)})")
    if kind in ("int", "float", "words", "truth"):
        tests = [f"({text} != 0)"]
    elif kind in ("list", "pile", "set", "tuple", "dict"):
        tests = [f"(mem[{f'mem[{text} + HEAD]' if kind == 'dict' else text} + LENGTH] > 0)"]
    tests = [f"({text} != NONE)"] * optional + tests
    return boolean(f"({' and '.join(tests)})" if len(tests) > 1 else "".join(tests) or "True")


def negated(condition: str) -> str:
    if condition.startswith("(not "):
        return condition[5:-1]
    return {"True": "False", "False": "True"}.get(condition, f"(not {condition})")


def condition(scope: Scope, node: ast.expr) -> Value:
    """Where only the truth matters, the parts of `and` and `or` may be of any types."""
    if isinstance(node, ast.BoolOp):
        tests = [lambda each=each: condition(scope, each) for each in node.values]
        return joined(scope, tests, isinstance(node.op, ast.And))
    with scope.at(node):
        return truth(scope, scope.lazy(node))
    return boolean("False")


def joined(scope: Scope, tests: Sequence[Callable[[], Value]], every: bool) -> Value:
    """Whether every test is true, or else any. Each is made only if it is needed, unless that cannot matter."""
    out, decisive = scope.out, str(not every)
    if len(tests) > MOST_NESTED:
        halves = tests[: len(tests) // 2], tests[len(tests) // 2 :]
        tests = [functools.partial(joined, scope, half, every) for half in halves]
    first: Value = out.attempt(tests[0], boolean("False"))
    if len(tests) == 1 or first.truth == decisive:
        return first
    if first.truth == str(every):
        return joined(scope, tests[1:], every)
    with out.apart() as part:
        rest = joined(scope, tests[1:], every)
    if not part.body:
        sign = "|&"[every] if rest.safe else ("or", "and")[every]
        return boolean(f"({first.truth} {sign} {rest.truth})", first.safe and rest.safe)
    result = out.keep(first.text, INT).text
    out.emit(If(f"{result} {'!=' if every else '=='} 0", [*part.body, Assign(result, rest.text)]))
    return boolean(f"({result} != 0)")


def one_of(scope: Scope, test: Value, then: Callable[[], Value], otherwise: Callable[[], Value], cell: Cell) -> Value:
    out = scope.out
    if test.truth in ("True", "False"):
        return then() if test.truth == "True" else otherwise()
    with out.apart() as one_part:
        one = out.attempt(lambda: scope.built(then()))
    with out.apart() as other_part:
        other = out.attempt(lambda: scope.built(otherwise()))
    cell.absorb(other.type)
    texts = scope.converted(one, cell), scope.converted(other, cell)
    if not one_part.body and not other_part.body and one.safe and other.safe:
        return Value(f"either({test.truth}, {texts[0]}, {texts[1]})", cell.type, test.safe)
    result = out.new_name(cell.type)
    out.emit(
        If(str(test.truth), [*one_part.body, Assign(result, texts[0])], [*other_part.body, Assign(result, texts[1])])
    )
    return Value(result, cell.type)


def first_of(scope: Scope, branches: Sequence[tuple[Callable[[], Value], Callable[[], object]]]) -> None:
    """Take the first branch whose test holds, as `if` and `elif` do."""
    out = scope.out
    if len(branches) > MOST_NESTED:
        missed = out.keep("0", INT).text
        on_a_miss = (lambda: boolean("True")), (lambda: out.emit(Assign(missed, "1")))
        first_of(scope, [*branches[: len(branches) // 2], on_a_miss])
        out.when(f"{missed} != 0", lambda: first_of(scope, branches[len(branches) // 2 :]))
    elif branches:
        test, then = branches[0]
        out.when(str(test().truth), then, lambda: first_of(scope, branches[1:]))


@expression.register
def _(node: ast.IfExp, scope: Scope) -> Value:
    then, otherwise = (lambda each=each: scope.lazy(each) for each in (node.body, node.orelse))
    return one_of(scope, condition(scope, node.test), then, otherwise, scope.cell())


class _Mixed(Unsupported):
    """The operands of an `and` or an `or` have no type in common."""


@expression.register
def _(node: ast.BoolOp, scope: Scope) -> Value:
    if all(map(_is_test, node.values)):
        return condition(scope, node)
    try:
        with scope.out.apart() as part:
            deciding = _deciding(scope, node, 0)
    except _Mixed:
        test = condition(scope, node)
        return Value(test.text, TRUTH, test.safe)
    scope.out.emit(*part.body)
    return deciding


def _deciding(scope: Scope, node: ast.BoolOp, place: int) -> Value:
    """The operand that settles it, from this one on."""
    value = scope.value(node.values[place])
    if place == len(node.values) - 1:
        return value
    value = scope.out.fixed(value)
    test, cell = truth(scope, value), scope.cell(place)
    if isinstance(node.op, ast.Or):
        value = Value(value.text, value.type.sure)
    elif value.type.kind in (*TARGETS, "object", "function", "tuple"):  # only None is false
        value = scope.constant(None)

    def rest() -> Value:
        later = _deciding(scope, node, place + 1)
        if not test.is_constant and not can_join(value.type, later.type):
            raise _Mixed
        return later

    first, second = (lambda: value, rest) if isinstance(node.op, ast.Or) else (rest, lambda: value)
    return one_of(scope, test, first, second, cell)


def _is_test(node: ast.expr) -> bool:
    return isinstance(node, ast.Compare) or isinstance(getattr(node, "op", None), ast.Not)
