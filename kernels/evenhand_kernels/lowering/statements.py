"""Statements."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.attributes import attribute, item, set_attribute, set_item
from evenhand_kernels.lowering.calls import call, give_back, run
from evenhand_kernels.lowering.code import Assign, If, Jump, Loop, Value
from evenhand_kernels.lowering.operators import SIGNS, arithmetic, equal
from evenhand_kernels.lowering.scope import NONE, Scope, boolean, expression, statement, unbuilt
from evenhand_kernels.lowering.sequences import Store, loop, parts_of, walk_over
from evenhand_kernels.lowering.truth import condition, joined, negated
from evenhand_kernels.lowering.types import INT, Unsupported
from evenhand_kernels.lowering.variables import Variable

IN_PLACE = {("list", "+"): "extend", ("pile", "+"): "extend", ("set", "|"): "update", ("set", "-"): "difference_update"}


def _variable(scope: Scope, node: ast.AST) -> Variable:
    variable = scope.routine.variables.of(node)
    assert variable
    return variable


def store(scope: Scope, target: ast.expr, value: Value) -> None:
    match target:
        case ast.Name():
            scope.write(_variable(scope, target), value)
        case ast.Tuple(targets) | ast.List(targets) if not any(isinstance(each, ast.Starred) for each in targets):
            parts = [scope.out.fixed(each) for each in parts_of(scope, value, len(targets))]
            for each, part in zip(targets, parts, strict=True):
                store(scope, each, part)
        case ast.Attribute(owner, name):
            value = scope.out.fixed(scope.built(value))
            set_attribute(scope, scope.value(owner), name, value)
        case ast.Subscript(container, index) if not isinstance(index, ast.Slice):
            value = scope.out.fixed(scope.built(value))
            holder, place = scope.operands([container, index], scope.lazy)
            set_item(scope, holder, place, value)
        case _:
            raise Unsupported("A slice, or a name with `*`, cannot be given a value. Give the whole list one.")


@statement.register
def _(node: Store, scope: Scope) -> None:
    store(scope, node.target, node.value)


@statement.register
def _(node: ast.Assign, scope: Scope) -> None:
    definition = scope.game.definition
    secrets = definition.secrets(definition.game_class, definition.player_class)
    scope.out.in_secret = any(getattr(each, "attr", "") in secrets for each in node.targets)
    value = scope.lazy(node.value)
    scope.out.in_secret = False
    if len(node.targets) > 1:
        value = scope.out.fixed(scope.built(value))
    for target in node.targets:
        store(scope, target, value)


@statement.register
def _(node: ast.AnnAssign, scope: Scope) -> None:
    if node.value:
        store(scope, node.target, scope.lazy(node.value))


@expression.register
def _(node: ast.NamedExpr, scope: Scope) -> Value:
    value = scope.out.fixed(scope.value(node.value))
    store(scope, node.target, value)
    return value


@statement.register
def _(node: ast.AugAssign, scope: Scope) -> None:
    out, target, sign = scope.out, node.target, SIGNS.get(type(node.op), "@")
    if isinstance(target, ast.Name):
        old = scope.read(_variable(scope, target))
    elif isinstance(target, ast.Attribute):
        old = attribute(scope, owner := out.fixed(scope.value(target.value)), target.attr)
    elif isinstance(target.slice, ast.Slice):
        raise Unsupported("A slice cannot be given a value. Give the whole list one.")
    else:
        owner, index = (out.fixed(each) for each in scope.operands([target.value, target.slice], scope.lazy))
        old = item(scope, owner, index := scope.built(index))
    with out.apart() as part:
        change = scope.lazy(node.value)
    old = out.fixed(old) if part.body or change.unbuilt else old
    out.emit(*part.body)
    if method := IN_PLACE.get((old.type.kind, sign)):
        call(scope, attribute(scope, old, method), [change])
        return
    if old.type.kind in ("list", "pile", "set", "dict"):
        raise Unsupported(f"`{sign}=` cannot change a {old.type} in compiled play. Write `x = x {sign} y`, or a loop.")
    new = arithmetic(scope, sign, old, change)
    if isinstance(target, ast.Name):
        scope.write(_variable(scope, target), new)
    elif isinstance(target, ast.Attribute):
        set_attribute(scope, owner, target.attr, new)
    else:
        set_item(scope, owner, index, out.fixed(scope.built(new)))


@statement.register
def _(node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript) or isinstance(target.slice, ast.Slice):
            raise Unsupported("`del` takes only one item of a list or a dict. Use `clear`, or make a new list.")
        container, index = scope.operands([target.value, target.slice])
        is_count = container.type.kind == "dict" and container.type.of is not dict
        run(scope, prelude.forget, container, index) if is_count else call(
            scope, attribute(scope, container, "pop"), [index]
        )


@statement.register
def _(node: ast.Expr, scope: Scope) -> None:
    if not isinstance(node.value, ast.Constant) and not (value := scope.lazy(node.value)).safe:
        scope.out.fixed(value)


@statement.register
def _(node: ast.Pass, scope: Scope) -> None:
    pass


@statement.register
def _(node: ast.FunctionDef, scope: Scope) -> None:
    if node.decorator_list:
        raise Unsupported("An inner function cannot have a decorator. Make it a method.")
    scope.write(_variable(scope, node), unbuilt(replace(scope.routine, syntax=node, around=scope)))


@statement.register
def _(node: ast.Return, scope: Scope) -> None:
    give_back(scope, scope.value(node.value) if node.value else NONE)


@statement.register
def _(node: ast.Raise, scope: Scope) -> None:
    scope.out.fail()


@statement.register
def _(node: ast.Assert, scope: Scope) -> None:
    scope.out.when(negated(str(condition(scope, node.test).truth)), scope.out.fail)


@statement.register
def _(node: ast.If, scope: Scope) -> None:
    test = str(condition(scope, node.test).truth)
    scope.out.when(test, lambda: scope.block(node.body), lambda: scope.block(node.orelse))


@statement.register
def _(node: ast.Break, scope: Scope) -> None:
    if broken := scope.loops[-1]:
        scope.out.emit(Assign(broken, "1"))
    scope.out.emit(Jump("break"))


@statement.register
def _(node: ast.Continue, scope: Scope) -> None:
    scope.out.emit(Jump("continue"))


@statement.register(ast.While)
@statement.register(ast.For)
def _(node: ast.While | ast.For, scope: Scope) -> None:
    out = scope.out
    broken = out.keep("0", INT).text if node.orelse else ""
    scope.loops.append(broken)
    try:
        if isinstance(node, ast.For):
            _for(scope, node)
        else:
            with out.apart() as part:
                test = str(condition(scope, node.test).truth)
                out.emit(*[If(negated(test), [Jump("break")])] * (test != "True"))
                scope.block(node.body if test != "False" else [])
            out.emit(Loop(part.body))
    finally:
        scope.loops.pop()
    if node.orelse:
        out.when(f"{broken} == 0", lambda: scope.block(node.orelse))


def _for(scope: Scope, node: ast.For) -> None:
    def body(value: Value) -> None:
        with scope.at(node.target):
            store(scope, node.target, value)
        scope.block(node.body)

    loop(scope, walk_over(scope, scope.lazy(node.iter)), body)


@statement.register
def _(node: ast.Match, scope: Scope) -> None:
    _cases(scope, scope.out.fixed(scope.value(node.subject)), node.cases)


def _cases(scope: Scope, subject: Value, cases: Sequence[ast.match_case]) -> None:
    if cases:
        guard = cases[0].guard
        tests = [
            lambda: _matches(scope, subject, cases[0].pattern),
            *([lambda: condition(scope, guard)] if guard else []),
        ]
        test = str(joined(scope, tests, every=True).truth)
        scope.out.when(test, lambda: scope.block(cases[0].body), lambda: _cases(scope, subject, cases[1:]))


def _matches(scope: Scope, subject: Value, pattern: ast.pattern) -> Value:
    match pattern:
        case ast.MatchValue(value):
            return equal(scope, subject, scope.value(value))
        case ast.MatchSingleton(value):
            return equal(scope, subject, scope.constant(value))
        case ast.MatchOr(patterns):
            return joined(scope, [lambda each=each: _matches(scope, subject, each) for each in patterns], every=False)
        case ast.MatchAs(None, name):
            if name:
                scope.write(_variable(scope, pattern), subject)
            return boolean("True")
    raise Unsupported("`case` can compare only plain values in compiled play. Use `if`.")
