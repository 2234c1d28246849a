"""Statements."""

import ast
import collections
import functools
from collections.abc import Sequence
from dataclasses import replace

from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.attributes import assign_attribute, attribute, ends_of, item, set_item, sliced
from evenhand_kernels.lowering.calls import call, give_back, run
from evenhand_kernels.lowering.code import Assign, If, Jump, Line, Loop, Value
from evenhand_kernels.lowering.generators import hand_over
from evenhand_kernels.lowering.mixed import holds_for
from evenhand_kernels.lowering.operators import LIST_OR_TUPLE, SIGNS, arithmetic, equal, is_same
from evenhand_kernels.lowering.scope import NONE, Scope, boolean, expression, statement, unbuilt
from evenhand_kernels.lowering.sequences import Generator, Store, Stream, each, listed, parts_of
from evenhand_kernels.lowering.truth import condition, first_of, joined, negated
from evenhand_kernels.lowering.types import INT, MAY_BE_A_PILE, SEQUENCES, Unsupported
from evenhand_kernels.lowering.variables import Variable

IN_PLACE = {("list", "+"): "extend", ("pile", "+"): "extend", ("set", "|"): "update", ("set", "-"): "difference_update"}
IN_PLACE |= {("set", "&"): "intersection_update"}
COUNTS_IN_PLACE = {"+": prelude.counts_gain, "-": prelude.counts_lose}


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
            for own, part in zip(targets, parts, strict=True):
                store(scope, own, part)
        case ast.Tuple(targets) | ast.List(targets):
            for own, part in zip(targets, _starred_parts(scope, targets, value), strict=True):
                store(scope, own.value if isinstance(own, ast.Starred) else own, part)
        case ast.Attribute(owner, name):
            value = scope.out.fixed(scope.built(scope.lasting(value)))
            assign_attribute(scope, scope.lazy(owner), name, value)
        case ast.Subscript(container, ast.Slice() as ends):
            _replace_slice(scope, container, ends, listed(scope, value, fresh=True))
        case ast.Subscript(container, index):
            value = scope.out.fixed(scope.built(scope.lasting(value)))
            holder, place = scope.operands([container, index], scope.lazy)
            set_item(scope, holder, place, value)


def _starred_parts(scope: Scope, targets: Sequence[ast.expr], value: Value) -> list[Value]:
    """For `first, *rest = ...`."""
    before = next(place for place, own in enumerate(targets) if isinstance(own, ast.Starred))
    after, whole = len(targets) - 1 - before, scope.out.fixed(listed(scope, value))
    scope.out.when(f"mem[{whole.text} + LENGTH] < {before + after}", scope.out.fail)
    parts = [
        scope.out.fixed(item(scope, whole, scope.constant(place))) for place in (*range(before), *range(-after, 0))
    ]
    return [*parts[:before], sliced(scope, whole, str(before), str(-after or "NONE"), "1"), *parts[before:]]


def _replace_slice(scope: Scope, container: ast.expr, ends: ast.Slice, new: Value) -> None:
    target, start, stop, _ = scope.operands([container, *ends_of(ends)])
    if ends.step or target.type.kind == "pile" or target.type.of == MAY_BE_A_PILE:
        raise Unsupported("A slice of a pile, or one with a step, cannot be changed. Change the items one by one.")
    run(scope, prelude.replace_slice, target, start, stop, new)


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
        value = scope.out.fixed(scope.built(scope.lasting(value)))
    for target in node.targets:
        store(scope, target, value)


@statement.register
def _(node: ast.AnnAssign, scope: Scope) -> None:
    if node.value:
        store(scope, node.target, scope.lazy(node.value))


@expression.register
def _(node: ast.NamedExpr, scope: Scope) -> Value:
    value = scope.lazy(node.value)
    value = value if hasattr(value.unbuilt, "is_there") else scope.out.fixed(scope.built(scope.lasting(value)))
    store(scope, node.target, value)
    return value


@statement.register
def _(node: ast.AugAssign, scope: Scope) -> None:
    out, target, sign = scope.out, node.target, SIGNS.get(type(node.op), "@")
    if isinstance(target, ast.Name):
        old = scope.read(_variable(scope, target))
    elif isinstance(target, ast.Attribute):
        old = attribute(scope, owner := out.fixed(_holder(scope, target.value)), target.attr)
    elif isinstance(target.slice, ast.Slice):
        raise Unsupported("A slice cannot be given a value. Give the whole list one.")
    else:
        owner, index = map(out.fixed, scope.operands([target.value, target.slice], scope.lazy))
        old = item(scope, owner, index := scope.built(index))
    with out.apart() as part:
        change = scope.lazy(node.value)
    old = out.fixed(old) if part.body or change.unbuilt else old
    out.emit(*part.body)
    if old.type.is_frozen is None:
        raise Unsupported(LIST_OR_TUPLE)
    if old.type.kind in ("list", "pile", "set", "dict") and not old.type.is_frozen:
        _change_in_place(scope, sign, old, change)
        return
    new = arithmetic(scope, sign, old, change)
    if isinstance(target, ast.Name):
        scope.write(_variable(scope, target), new)
    elif isinstance(target, ast.Attribute):
        assign_attribute(scope, owner, target.attr, new, was_read=True)
    else:
        set_item(scope, owner, index, out.fixed(scope.built(new)))


def _holder(scope: Scope, node: ast.expr) -> Value:
    holder = scope.lazy(node)
    return scope.built(holder) if holder.unbuilt else holder


def _change_in_place(scope: Scope, sign: str, old: Value, change: Value) -> None:
    if method := IN_PLACE.get((old.type.kind, sign)):
        call(scope, attribute(scope, old, method), [change])
    elif old.type.of is collections.Counter and sign in COUNTS_IN_PLACE:
        run(scope, COUNTS_IN_PLACE[sign], old, change)
    else:
        raise Unsupported(f"`{sign}=` cannot change a {old.type} in compiled play. Write `x = x {sign} y`, or a loop.")


@statement.register
def _(node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise Unsupported("`del` takes only items of a list or a dict. Set this to None.")
        if isinstance(target.slice, ast.Slice):
            _replace_slice(scope, target.value, target.slice, scope.constant(()))
            continue
        container, index = scope.operands([target.value, target.slice])
        if container.type.of is collections.Counter:
            run(scope, prelude.forget, container, index)
        else:
            call(scope, attribute(scope, container, "pop"), [index])


@statement.register
def _(node: ast.Expr, scope: Scope) -> None:
    if isinstance(node.value, ast.Yield | ast.YieldFrom):
        hand_over(scope, node.value)
    elif not isinstance(node.value, ast.Constant) and not (value := scope.lazy(node.value)).safe:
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
    value = scope.value(node.value) if node.value else NONE
    if scope.reader:
        scope.reader.leave(scope)
    else:
        give_back(scope, value)


@statement.register
def _(node: ast.Raise, scope: Scope) -> None:
    scope.out.fail()


@statement.register
def _(node: ast.Assert, scope: Scope) -> None:
    scope.out.when(negated(str(condition(scope, node.test).truth)), scope.out.fail)


@statement.register
def _(node: ast.If, scope: Scope) -> None:
    chain = [node]
    while len(chain[-1].orelse) == 1 and isinstance(chain[-1].orelse[0], ast.If):
        chain.append(chain[-1].orelse[0])
    branches = [
        (functools.partial(condition, scope, own.test), functools.partial(scope.block, own.body)) for own in chain
    ]
    first_of(scope, [*branches, (lambda: boolean("True"), lambda: scope.block(chain[-1].orelse))])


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
    source = scope.lazy(node.iter) if isinstance(node, ast.For) else NONE
    is_nested = isinstance(source.unbuilt, Generator | Stream)  # a `break` may have several loops to leave
    broken = out.keep("0", INT).text if node.orelse or is_nested else ""
    scope.loops.append(broken)
    try:
        if isinstance(node, ast.For):
            each(scope, source, functools.partial(_turn, scope, node), f"{broken} != 0" if is_nested else "")
        else:
            with out.apart() as part:
                test = str(condition(scope, node.test).truth)
                out.emit(*[If(negated(test), [Jump("break")])] * (test != "True"))
                out.emit(*[Line(f"spin(mem, {scope.site})")] * scope.routine.is_designers)
                scope.block(node.body if test != "False" else [])
            out.emit(Loop(part.body, part.effects, scope.routine.is_designers, is_counted=False))
    finally:
        scope.loops.pop()
    if scope.reader:
        scope.reader.go_on_leaving(scope)
    if node.orelse:
        out.when(f"{broken} == 0", lambda: scope.block(node.orelse))


def _turn(scope: Scope, node: ast.For, value: Value) -> None:
    with scope.at(node.target):
        store(scope, node.target, value)
    scope.block(node.body)


@statement.register
def _(node: ast.Match, scope: Scope) -> None:
    subject = scope.out.fixed(scope.value(node.subject))

    def applies(case: ast.match_case) -> Value:
        tests = [functools.partial(_matches, scope, subject, case.pattern)]
        return joined(scope, tests + ([functools.partial(condition, scope, case.guard)] if case.guard else []), True)

    first_of(scope, [(functools.partial(applies, own), functools.partial(scope.block, own.body)) for own in node.cases])


def _matches(scope: Scope, subject: Value, pattern: ast.pattern) -> Value:
    def all_match(pairs: Sequence[tuple[Value, ast.pattern]]) -> Value:
        tests = [functools.partial(_matches, scope, *pair) for pair in pairs]
        return joined(scope, tests, every=True) if tests else boolean("True")

    match pattern:
        case ast.MatchValue(value):
            return equal(scope, subject, scope.value(value))
        case ast.MatchSingleton(value):
            return is_same(scope, subject, scope.constant(value))
        case ast.MatchOr(patterns):
            return joined(scope, [functools.partial(_matches, scope, subject, own) for own in patterns], every=False)
        case ast.MatchAs(inner, name):

            def named() -> Value:
                if name:
                    scope.write(_variable(scope, pattern), subject)
                return boolean("True")

            return joined(scope, [lambda: all_match([(subject, inner)] if inner else []), named], every=True)
        case ast.MatchSequence() if subject.type.is_mixed:
            return holds_for(scope, subject, lambda each: _matches(scope, scope.out.fixed(each), pattern))
        case ast.MatchSequence(patterns) if not any(isinstance(own, ast.MatchStar) for own in patterns):
            kind = subject.type
            if kind.kind not in SEQUENCES or (kind.kind == "tuple" and len(kind.cells) != len(patterns)):
                return boolean("False")
            present = f"{subject.text} != NONE and " * subject.type.optional
            fits = boolean(f"({present}mem[{subject.text} + LENGTH] == {len(patterns)})")

            def parts_match() -> Value:
                return all_match(list(zip(parts_of(scope, subject, len(patterns)), patterns, strict=True)))

            return joined(scope, [lambda: fits, parts_match], every=True)
    raise Unsupported("`case` can compare only plain values and tuples in compiled play. Use `if`.")
