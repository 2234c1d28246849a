"""`getattr`, `hasattr` and `setattr`. A name may be built, so long as the text shows which words it is built from."""

import ast
import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from types import FunctionType

from evenhand_kernels.language.referee import OTHER
from evenhand_kernels.lowering.attributes import assign_attribute, attribute, classes_of, has_attribute
from evenhand_kernels.lowering.calls import Dispatch, stands_for, whichever
from evenhand_kernels.lowering.code import Value
from evenhand_kernels.lowering.operators import BuiltText, by_word, equal
from evenhand_kernels.lowering.scope import NONE, TEXT, Scope, boolean, expression, is_code, retyped, unbuilt
from evenhand_kernels.lowering.truth import joined, one_of, truth
from evenhand_kernels.lowering.types import Unsupported

NUMBERS_IN_NAMES = range(32)
Test = Callable[[], Value]


@dataclass(frozen=True)
class MethodOrDefault(Dispatch):
    """A method that may not be there."""

    is_there: Test


@expression.register
def _(node: ast.JoinedStr, scope: Scope) -> Value:
    if any(isinstance(each, ast.FormattedValue) and (each.format_spec or each.conversion > 0) for each in node.values):
        raise Unsupported(TEXT)
    nodes = [each.value if isinstance(each, ast.FormattedValue) else each for each in node.values]
    return unbuilt(BuiltText(list(zip(nodes, map(scope.out.fixed, scope.operands(nodes)), strict=True))))


def _names(scope: Scope, name: Value) -> tuple[dict[str, Test], Test]:
    """Each name that it may be, with a test. Last comes the test of whether it is one of those at all."""
    written = getattr(scope.here, "args", [])[1:2] or [ast.Name("")]
    parts = name.unbuilt.parts if isinstance(name.unbuilt, BuiltText) else [(written[0], scope.out.fixed(name))]
    choices = [_values_of(scope, node, value) for node, value in parts]

    def is_made_of(words: Sequence[object]) -> Value:
        pairs = ((value, word) for (_, value), word in zip(parts, words, strict=True))
        tests = [lambda pair=pair: equal(scope, pair[0], scope.constant(pair[1])) for pair in pairs]
        return joined(scope, tests, every=True)

    def is_among(value: Value, words: Sequence[object]) -> Value:
        if value.is_constant:
            return boolean("True")
        if value.type.kind == "int":
            return boolean(f"(0 <= {value.text} < {len(words)})")
        return truth(scope, by_word(scope, ("among", *words), words.__contains__, scope.sure(value, "word")))

    known = [functools.partial(is_among, value, words) for (_, value), words in zip(parts, choices, strict=True)]
    tests: dict[str, Test] = {
        "".join(map(str, each)): functools.partial(is_made_of, each) for each in product(*choices)
    }
    return tests, lambda: joined(scope, known, every=True)


def _values_of(scope: Scope, node: ast.expr, value: Value) -> Sequence[object]:
    if value.is_constant:
        return [value.constant]
    if value.type.kind == "int":
        return NUMBERS_IN_NAMES
    words = scope.game.definition.flow.names(node)
    if not words or OTHER in words or value.type.of:
        raise Unsupported("This needs the name of a field, written out. Keep such numbers in a `Counts()`, by word.")
    return words


def _by_name(
    scope: Scope, owner: Value, name: Value, work: Callable[[str], Value], otherwise: Value | None = None
) -> Value:
    """Do the work for whichever field is named. `otherwise` is the result for a name that nothing has."""
    if isinstance(name.constant, str):
        return work(name.constant)
    tests, is_known = _names(scope, name)
    found = _fields_among(scope, owner, tests)
    branches = [(tests[field], functools.partial(work, field)) for field in found]
    return whichever(scope, [*branches, *([(is_known, lambda: otherwise)] if otherwise else [])])


def _fields_among(scope: Scope, owner: Value, names: Sequence[str] | dict[str, Test]) -> list[str]:
    """Those that something has from the start, or that the rules may set."""
    flow, layout = scope.game.definition.flow, scope.layout
    if flow.calls("setattr"):
        return [name for name in names if name.isidentifier()]
    stored = {node.attr for _, node in flow.nodes if isinstance(node, ast.Attribute)}
    holders = [*_classes(scope, owner), *layout.kinds, layout.sample, *layout.sample.players]
    declared = {name for each in holders for name in (*dir(each), *getattr(each, "__dataclass_fields__", ()))}
    return [name for name in names if name in stored or name in declared]


def _classes(scope: Scope, owner: Value) -> Sequence[type]:
    return [type(owner.constant)] if is_code(owner) else classes_of(scope, owner.type.other)


def _methods(scope: Scope, owner: Value, name: Value) -> Iterator[tuple[str, Test]]:
    tests = {name.constant: lambda: boolean("True")} if isinstance(name.constant, str) else _names(scope, name)[0]
    for field, test in tests.items():
        found = (inspect.getattr_static(each, field, None) for each in _classes(scope, owner))
        if any(isinstance(each, FunctionType | staticmethod | classmethod) for each in found):
            yield field, test


@stands_for(getattr)
def _getattr(scope: Scope, owner: Value, name: Value, default: Value | None = None, /) -> Value:
    owner, name, default = scope.out.fixed(owner), scope.out.fixed(name), default and scope.out.fixed(default)
    if methods := dict(_methods(scope, owner, name)):
        return _method_named(scope, owner, name, methods, default)

    def read(field: str) -> Value:
        found = functools.partial(attribute, scope, owner, field)
        if default is None:
            return found()
        return one_of(scope, has_attribute(scope, owner, field), found, lambda: default, scope.cell(field))

    return _by_name(scope, owner, name, read, default)


def _method_named(scope: Scope, owner: Value, name: Value, methods: dict[str, Test], default: Value | None) -> Value:
    if not name.is_constant:
        scope.out.when(str(_names(scope, name)[1]().truth), lambda: None, scope.out.fail)
    tests = {
        field: functools.partial(joined, scope, [test, functools.partial(has_attribute, scope, owner, field)], True)
        for field, test in methods.items()
    }
    holder = retyped(owner, replace(owner.type, optional=False))  # the tests see to None
    branches = [(test, attribute(scope, holder, field)) for field, test in tests.items()]
    if default is not None and default.constant is not None:
        return unbuilt(Dispatch([*branches, (lambda: boolean("True"), default)]))
    is_there = functools.partial(joined, scope, list(tests.values()), False)
    return unbuilt(MethodOrDefault(branches, is_there) if default else Dispatch(branches))


@stands_for(hasattr)
def _hasattr(scope: Scope, owner: Value, name: Value, /) -> Value:
    owner = scope.out.fixed(owner)
    return _by_name(scope, owner, name, functools.partial(has_attribute, scope, owner), boolean("False"))


@stands_for(callable)
def _callable(scope: Scope, value: Value, /) -> Value:
    return truth(scope, value) if is_code(value) or value.type.kind == "function" else boolean("False")


@stands_for(setattr)
def _setattr(scope: Scope, owner: Value, name: Value, value: Value, /) -> Value:
    owner, value = scope.out.fixed(owner), scope.out.fixed(scope.built(scope.lasting(value)))

    def write(field: str) -> Value:
        assign_attribute(scope, owner, field, value)
        return NONE

    return _by_name(scope, owner, name, write)
