"""Functions that `yield`. One is written into the loop that reads it, so it runs bit by bit, as it does in Python."""

import ast
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evenhand_kernels.lowering.code import Assign, If, Jump, Value
from evenhand_kernels.lowering.scope import NONE, ZERO, Routine, Scope, expression, unbuilt
from evenhand_kernels.lowering.sequences import Consume, Stream, Walk, each, loop
from evenhand_kernels.lowering.types import INT, Unsupported

ONCE = Walk("1", lambda index: ZERO)  # a loop that is only there to be left


@dataclass(frozen=True)
class PerhapsAList(Stream):
    """What a method gives that yields in some classes, and returns a list in others. It can only be looped over."""

    @property
    def is_iterator(self) -> bool:  # type: ignore[override]
        raise Unsupported("This is a generator for some objects, and not for others. Put `list(...)` round it.")


@dataclass(frozen=True)
class Reader:
    """The loop that a generator is written into."""

    consume: Consume
    until: str  # when it wants no more
    has_left: str  # the variable that says that the generator is on its way out, if it may leave early

    def leave(self, scope: Scope) -> None:
        flags = filter(None, [self.has_left, *scope.loops])
        scope.out.emit(*(Assign(flag, "1") for flag in flags), Jump("break"))

    def go_on_leaving(self, scope: Scope) -> None:
        """After each of the generator's own loops."""
        if self.has_left:
            scope.out.emit(If(f"{self.has_left} != 0", [Jump("break")]))


def yields(routine: Routine) -> bool:
    syntax = routine.syntax
    if "yields" not in vars(syntax):
        vars(syntax)["yields"] = any(isinstance(each, ast.Yield | ast.YieldFrom) for each in _own_nodes(syntax))
    return bool(vars(syntax)["yields"])


def generated(scope: Scope, routine: Routine, signature: object, enter: Callable[[Scope], None]) -> Value:
    """`enter` gives its parameters their values."""
    syntax, caller = routine.syntax, scope
    while caller.caller and caller.routine.syntax is not syntax:
        caller = caller.caller
    if caller.routine.syntax is syntax or isinstance(syntax, ast.Lambda):
        raise Unsupported("A generator that calls itself cannot be compiled. Have it return a list.")
    path, returns = (scope.path, scope.here, syntax, signature), any(_is_return(each) for each in _own_nodes(syntax))

    def run(consume: Consume, until: str, any_order: bool) -> None:
        inner = Scope(scope.out, routine, path, scope)
        inner.reader = Reader(consume, until, scope.out.keep("0", INT).text if until or returns else "")
        enter(inner)
        if until or returns:
            loop(inner, ONCE, lambda _: inner.block(syntax.body))
        else:
            inner.block(syntax.body)

    return unbuilt(Stream(run))


def hand_over(scope: Scope, node: ast.Yield | ast.YieldFrom) -> None:
    reader, value = scope.reader, scope.lazy(node.value) if node.value else NONE
    if isinstance(node, ast.YieldFrom):
        each(scope, value, reader.consume, reader.until)
    else:
        item = scope.out.fixed(scope.lasting(value))
        if reader.until:  # the reader may `break` or `continue`
            loop(scope, ONCE, lambda _: reader.consume(item))
        else:
            reader.consume(item)
    if reader.until:
        scope.out.when(reader.until, lambda: reader.leave(scope))


@expression.register(ast.Yield)
@expression.register(ast.YieldFrom)
def _(node: ast.Yield | ast.YieldFrom, scope: Scope) -> Value:
    raise Unsupported("`yield` gives no value in compiled play. Put it on a line of its own.")


def _is_return(node: ast.AST) -> bool:
    return isinstance(node, ast.Return)


def _own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield child
            yield from _own_nodes(child)
