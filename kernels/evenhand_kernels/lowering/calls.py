"""Calls. A short function is written into its caller, and any other is translated once for each signature."""

import ast
import functools
import inspect
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FunctionType
from typing import Any

from evenhand_kernels.core.annotations import signature_of
from evenhand_kernels.core.rule import is_rule
from evenhand_kernels.core.toolkit.chance import below
from evenhand_kernels.core.toolkit.sets import lowest
from evenhand_kernels.lowering import prelude
from evenhand_kernels.lowering.code import (
    ALLOCATES,
    NOT_CONSTANT,
    OUTLASTS,
    PAUSES,
    USES_LUCK,
    WRITES,
    Assign,
    Call,
    Function,
    Line,
    Return,
    Value,
    Verb,
    as_verb,
    falls_through,
)
from evenhand_kernels.lowering.generators import PerhapsAList, generated, yields
from evenhand_kernels.lowering.mixed import other_in
from evenhand_kernels.lowering.notes import changing_parts
from evenhand_kernels.lowering.runtime import knowledge
from evenhand_kernels.lowering.scope import (
    NEVER,
    NONE,
    STATIC,
    Routine,
    Scope,
    Writer,
    boolean,
    expression,
    stored,
    unbuilt,
)
from evenhand_kernels.lowering.sequences import Stream, arity, each, frozen, items, listed, new_list, parts_of
from evenhand_kernels.lowering.truth import first_of
from evenhand_kernels.lowering.types import INT, Fails, Type, Unsupported
from evenhand_kernels.lowering.variables import Variable, Variables

Handler = Callable[..., Value]  # takes the scope, and then the call's arguments
HANDLERS: dict[Any, Handler] = {}  # by the Python function or class that each stands for
UNEVALUATED: set[Any] = set()  # these only print, so compiled play drops them
OTHER_ARGUMENTS = "cannot take these arguments when compiled. Give it fewer, or write its work out."
MOST_NODES_INLINED = 70
HINTED = {"Card": "card", "Pile": "pile", "Player": "player", "int": "int"}


def stands_for(*functions: Any) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(functions, handler))
        return handler

    return register


@dataclass(frozen=True)
class Bound:
    function: Value
    receiver: Value


@dataclass(frozen=True)
class Dispatch:
    """One of several functions: the first whose test holds."""

    branches: Sequence[tuple[Callable[[], Value], Value]]


@dataclass(frozen=True)
class Kept:
    """A method of the game, or a lambda, as a function with a number. It needs nothing from where it was written."""

    key: Hashable
    function: Value = field(compare=False)


@dataclass
class Captured:
    values: dict[Variable, Value] = field(default_factory=dict)

    def read(self, variable: Variable) -> Value:
        return self.values[variable]


def run(scope: Scope, function: Callable[..., Any], *arguments: Value, **keywords: Value) -> Value:
    """Call a function of the prelude."""
    return call(scope, scope.constant(function), arguments, keywords)


def call(
    scope: Scope, function: Value, arguments: Sequence[Value], keywords: Mapping[str, Value] | None = None
) -> Value:
    keywords, python = keywords or {}, function.constant
    match function.unbuilt:
        case Bound(method, receiver):
            return call(scope, method, [receiver, *arguments], keywords)
        case Routine() as routine:
            return _invoke(scope, routine, arguments, keywords)
        case Dispatch(branches):
            return _dispatch(scope, branches, arguments, keywords)
    if python is NOT_CONSTANT or python is None:
        number = scope.out.fixed(scope.sure(function, "function"))
        branches = [
            (
                functools.partial(boolean, f"({number.text} == {scope.layout.function_number(each)})"),
                each.function if isinstance(each, Kept) else scope.constant(each),
            )
            for each in number.type.of
        ]
        return _dispatch(scope, branches, arguments, keywords)
    python = prelude.SUBSTITUTES.get(python, python) if python not in HANDLERS else python
    handler = HANDLERS.get(python) or (HANDLERS[type] if isinstance(python, type) else None)
    if handler:
        given = [function, *arguments] if handler is HANDLERS[type] else arguments
        try:
            inspect.signature(handler).bind(scope, *given, **keywords)
        except TypeError:
            raise Unsupported(f"`{python.__name__}` {OTHER_ARGUMENTS}") from None
        return handler(scope, *given, **keywords)
    if (is_rule(python) or python in (below, lowest)) and not scope.routine.is_designers:
        return _call_rule(scope, python, arguments)
    return _invoke(scope, _routine(scope, python), arguments, keywords)


def _dispatch(
    scope: Scope,
    branches: Sequence[tuple[Callable[[], Value], Value]],
    arguments: Sequence[Value],
    keywords: Mapping[str, Value],
) -> Value:
    arguments = [_storable(scope, scope.lasting(each)) for each in arguments]
    keywords = {name: _storable(scope, scope.lasting(each)) for name, each in keywords.items()}
    calls = [(test, functools.partial(call, scope, function, arguments, keywords)) for test, function in branches]
    if not any(are_generators := [found for _, function in branches for found in _are_generators(scope, function)]):
        return whichever(scope, calls)

    def run(*how: Any) -> None:
        loops = [(test, lambda made=made: each(scope, made(), *how)) for test, made in calls]
        first_of(scope, [*loops, (lambda: boolean("True"), scope.out.fail)])

    return unbuilt(Stream(run) if all(are_generators) else PerhapsAList(run))


def _are_generators(scope: Scope, function: Value) -> Iterator[bool]:
    """For each function that it may be."""
    match function.unbuilt:
        case Bound(method):
            yield from _are_generators(scope, method)
        case Dispatch(branches):
            yield from (found for _, own in branches for found in _are_generators(scope, own))
        case Routine() as routine:
            yield yields(routine)
        case _:
            for own in function.type.of if function.type.kind == "function" else [None]:
                yield from (
                    _are_generators(scope, own.function)
                    if isinstance(own, Kept)
                    else [inspect.isgeneratorfunction(own)]
                )


def whichever(scope: Scope, branches: Sequence[tuple[Callable[[], Value], Callable[[], Value]]]) -> Value:
    """The value of the first branch whose test holds. It fails if none does."""
    out, cell = scope.out, scope.cell("whichever", scope.out.count(scope.path, scope.here, whichever))
    result = out.new_name(cell.type)

    def take(work: Callable[[], Value]) -> None:
        text = scope.converted(work(), cell)
        out.emit(Assign(result, text))

    taken = [(test, functools.partial(take, work)) for test, work in branches]
    first_of(scope, [*taken, (lambda: boolean("True"), out.fail)])
    return Value(result, cell.type)


@stored.register(Bound)
@stored.register(Routine)
@stored.register(Value)
def _(code: Bound | Routine | Value, scope: Scope) -> Value:
    function, passing = code if isinstance(code, Value) else unbuilt(code), _Passing()
    key = passing.key(function)
    if passing.values:
        raise Unsupported(
            "Only a method of the game, or a function that uses no local but `self`, can be kept for later. Give it "
            "what it needs as arguments."
        )
    kept = Kept(key, _Receiving(iter(())).rebuilt(function))
    return Value(str(scope.layout.function_number(kept)), Type("function", of=(kept,)))


def _storable(scope: Scope, value: Value) -> Value:
    return scope.out.fixed(scope.built(value) if hasattr(value.unbuilt, "build") else value)


def _call_rule(scope: Scope, function: FunctionType, arguments: Sequence[Value]) -> Value:
    texts = [prelude.PLACES.get(each.constant) if each.type is STATIC else scope.built(each).text for each in arguments]
    text = f"{function.__name__}({', '.join(map(str, texts))})"
    if function.__module__ == knowledge.__name__:
        scope.out.track(text)
        return NONE
    scope.out.emit(effects=[ALLOCATES if function in prelude.HARMLESS else WRITES, *[USES_LUCK] * ("chance" in texts)])
    if function.__annotations__["return"] is None:
        scope.out.emit(Line(text))
        return NONE
    result = scope.out.keep(f"int({text})" if function.__annotations__["return"] is bool else text, INT)
    return replace(result, small=function in prelude.HARMLESS)


def _routine(scope: Scope, function: Any) -> Routine:
    routines, name = scope.game.routines, getattr(function, "__name__", type(function).__name__)
    if function not in routines:
        sources = {id(each.names): each.syntax for each in scope.game.definition.sources}
        names = getattr(function, "__globals__", None)
        if names is not vars(prelude) and id(names) not in sources:
            is_luck = "random" in str(
                getattr(function, "__module__", None) or type(getattr(function, "__self__", None))
            )
            instead = "Use `self.roll`, `self.pick` or a pile's `shuffle`." if is_luck else "Write its work as a loop."
            raise Unsupported(f"`{name}` cannot be compiled. {instead}")
        syntax = _syntax_of(function, sources.get(id(names)) or _prelude_syntax())
        routines[function] = Routine(syntax, Variables(syntax), function, id(names) in sources)
    return routines[function]


@functools.cache
def _prelude_syntax() -> ast.Module:
    return ast.parse(Path(prelude.__file__).read_bytes())


@functools.lru_cache(maxsize=8)
def _functions_in(module: ast.Module) -> list[ast.FunctionDef | ast.Lambda]:
    return [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef | ast.Lambda)]


def _syntax_of(function: FunctionType, module: ast.Module) -> ast.FunctionDef | ast.Lambda:
    code = function.__code__
    spans = [
        (line, column)
        for line, end, column, last in code.co_positions()
        if line and (end, last) != (line, column) and last
    ]
    found: list[ast.FunctionDef | ast.Lambda] = []
    for node in _functions_in(module):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            if min([node.lineno, *(each.lineno for each in node.decorator_list)]) == code.co_firstlineno:
                found.append(node)
        elif isinstance(node, ast.Lambda) and (code.co_name, code.co_firstlineno) == ("<lambda>", node.lineno):
            start, end = (node.body.lineno, node.body.col_offset), (node.end_lineno, node.end_col_offset)
            if all(start <= each <= end for each in spans):
                found.append(node)
    if not found:
        raise Unsupported(f"The text of `{function.__name__}` cannot be found. Write it with `def`.")
    return found[-1]


def _invoke(scope: Scope, routine: Routine, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    given = _bind(scope, routine, arguments, keywords)
    if yields(routine):
        signature = tuple(each.type.signature() for each in given.values())
        return generated(scope, routine, signature, functools.partial(_enter, given=given))
    if routine.syntax not in scope.out.inlining and _is_short(routine):
        inlined = functools.partial(_inline, scope, routine, given)
        return _leaving_no_litter(scope.out, inlined) if routine.is_designers else inlined()
    passing = _Passing()
    key = passing.key(unbuilt(routine)), *map(passing.key, given.values())
    game = scope.game
    # Lists that meet in one translation come to share a type, which two that are both still empty must not.
    if not any(game.syntax_of.get(each) is routine.syntax for each in game.under_way):
        key = *key, *(cell for value in passing.values for cell in value.type.open_cells())
    if key not in game.functions:
        name = getattr(routine.syntax, "name", "lambda")
        game.functions[key] = Function(f"{name if name.isascii() else 'named'}_{len(game.functions)}", game.cell(key))
    function = game.functions[key]
    game.syntax_of[function] = routine.syntax
    cells = [game.cell(function, place) for place in range(len(passing.values))]
    texts = [scope.converted(value, cell) for value, cell in zip(passing.values, cells, strict=True)]
    if function in game.under_way:
        scope.mark_site()
        scope.out.emit(effects=[PAUSES])
    elif function not in game.done:

        def body(out: Writer) -> None:
            parameters = [Value(out.new_name(cell.type), cell.type) for cell in cells]
            function.parameters = [each.text for each in parameters]
            receiving = _Receiving(iter(parameters))
            inner = Scope(out, receiving.rebuilt(unbuilt(routine)).unbuilt, function)
            out.inlining.append(routine.syntax)
            _enter(inner, {node: receiving.rebuilt(value) for node, value in given.items()})
            if isinstance(routine.syntax, ast.Lambda):
                give_back(inner, inner.lazy(routine.syntax.body))
            else:
                inner.block(routine.syntax.body)
                give_back(inner, NONE)

        translate(game, function, body)
    result = scope.out.new_name(function.result.type)
    scope.out.emit(Call(result, function, texts), effects=list(function.effects))
    if function.result.type.kind == "unknown":
        return NONE if function.result.type.optional else NEVER
    return Value(result, function.result.type)


def translate(game: Any, function: Function, body: Callable[[Writer], object]) -> None:
    out = Writer(game, function)
    game.under_way.append(function)
    body(out)
    game.done.add(game.under_way.pop())
    function.body = out.body
    if not out.effects <= function.effects:
        function.effects |= out.effects
        game.changed()


def give_back(scope: Scope, value: Value) -> None:
    if falls_through(scope.out.body):
        scope.out.emit(Return(scope.converted(value, scope.out.function.result)))


def _bind(
    scope: Scope, routine: Routine, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> dict[ast.arg, Value]:
    given = routine.syntax.args
    if given.kwarg:
        raise Unsupported("A function with `**` among its parameters cannot be compiled. Name them.")
    positional = [*given.posonlyargs, *given.args]
    named = {each.arg: each for each in (*positional, *given.kwonlyargs)}
    found = dict(zip(positional, arguments, strict=False))
    rest = arguments[len(positional) :]
    if (rest and not given.vararg) or any(name not in named or named[name] in found for name in keywords):
        if routine.is_designers:
            raise Fails
        raise Unsupported(f"This call {OTHER_ARGUMENTS}")
    found |= {named[name]: value for name, value in keywords.items()}
    if given.vararg:
        named[given.vararg.arg] = given.vararg
        found[given.vararg] = items(scope, rest) if rest else frozen(new_list(scope, scope.cell("no arguments")))
    if routine.is_designers:
        found = {parameter: scope.lasting(value) for parameter, value in found.items()}
    defaults = dict(zip(reversed(positional), reversed(given.defaults), strict=False))
    defaults |= {each: default for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True) if default}
    for parameter in named.values():
        if parameter not in found:
            found[parameter] = _default(scope, routine, parameter, defaults.get(parameter))
        hint = "" if routine.is_designers or not parameter.annotation else ast.unparse(parameter.annotation)
        if hint in HINTED:
            found[parameter] = scope.sure(found[parameter], HINTED[hint])
        elif hint == Verb.__name__:
            found[parameter] = as_verb(found[parameter])
        elif hint.startswith("list["):
            found[parameter] = listed(scope, found[parameter])
            if hint != "list[Any]" and found[parameter].type.item.kind not in ("unknown", HINTED[hint[5:-1]]):
                raise Unsupported(f"This needs a list of {hint[5:-1].lower()}s.")
        found[parameter] = _storable(scope, found[parameter])
    return {each: found[each] for each in named.values()}


def _default(scope: Scope, routine: Routine, parameter: ast.arg, default: ast.expr | None) -> Value:
    if default is None and not routine.is_designers:
        raise Unsupported("This call needs more arguments when it is compiled. Give them all.")
    if default is None:
        raise Fails
    if routine.around is None:
        return scope.constant(signature_of(routine.python).parameters[parameter.arg].default)
    if isinstance(default, ast.Name) and (variable := routine.variables.of(default)):
        return routine.around.read(variable)
    if not isinstance(getattr(default, "operand", default), ast.Constant):
        raise Unsupported("The default of an inner function must be a plain value. Pass it in the call.")
    return scope.constant(ast.literal_eval(default))


def _is_short(routine: Routine) -> bool:
    syntax = routine.syntax
    if "is short" not in vars(syntax):
        nodes = list(ast.walk(syntax))
        last = syntax.body[-1] if isinstance(syntax.body, list) else None
        is_straight = not any(
            isinstance(each, ast.For | ast.While | ast.Return)
            and (each is not last or not isinstance(each, ast.Return))
            for each in nodes
        )
        vars(syntax)["is short"] = isinstance(syntax, ast.Lambda) or (is_straight and len(nodes) <= MOST_NODES_INLINED)
    return bool(vars(syntax)["is short"])


def _inline(scope: Scope, routine: Routine, given: Mapping[ast.arg, Value]) -> Value:
    signature = tuple(each.type.signature() for each in given.values())
    inner, syntax = (
        Scope(scope.out, routine, (scope.path, scope.here, routine.syntax, signature), scope),
        routine.syntax,
    )
    scope.out.inlining.append(syntax)
    try:
        _enter(inner, given)
        if isinstance(syntax, ast.Lambda):
            return inner.lazy(syntax.body)
        last, start = syntax.body[-1], len(scope.out.body)
        inner.block(syntax.body[:-1] if isinstance(last, ast.Return) else syntax.body)
        if not falls_through(scope.out.body[start:]):
            return NEVER
        return inner.value(last.value) if isinstance(last, ast.Return) and last.value else NONE
    finally:
        scope.out.inlining.pop()


def _leaving_no_litter(out: Writer, work: Callable[[], Value]) -> Value:
    """If it only works out a number, the lists that it made are given up at once. Collecting them takes far longer."""
    try:
        with out.apart() as part:
            value = work()
            is_litter = ALLOCATES in part.effects and not {OUTLASTS, PAUSES} & part.effects
            if is_litter and value.type.kind in ("int", "float") and falls_through(part.body):
                value, mark = out.fixed(value), out.new_name(INT)
                part.body[:] = [Assign(mark, "heap_mark(mem)"), *part.body, Line(f"release(mem, {mark})")]
    finally:
        out.emit(*part.body)
    return value


def _enter(scope: Scope, given: Mapping[ast.arg, Value]) -> None:
    variables = scope.routine.variables
    for variable in variables.within(scope.routine.syntax):
        if variable.may_be_unset and variable.owner is scope.routine.syntax:
            scope.unset(variable)
    for parameter, value in given.items():
        own = variables.of(parameter)
        assert own
        if own.assignments == 1:
            scope.bound[own] = value
            scope.note_local(value.text, own.name)
        else:
            scope.write(own, value)


def _free(routine: Routine) -> list[Variable]:
    inside = set(ast.walk(routine.syntax))
    return (
        [each for each in routine.variables.within(routine.syntax) if each.owner not in inside]
        if routine.around
        else []
    )


def _is_static(value: Value) -> bool:
    return (
        value.type is STATIC
        or value.type.kind == "game"
        or isinstance(value.constant, Verb)
        or (value.type.kind == "function" and value.constant is not NOT_CONSTANT)
    )


class _Passing:
    """A closure is passed as the values that it captures. Its code is part of the signature."""

    def __init__(self) -> None:
        self.values: list[Value] = []
        self._seen: set[ast.AST] = set()

    def key(self, value: Value) -> Hashable:
        match value.unbuilt:
            case Routine(syntax) if syntax in self._seen:
                return syntax
            case Routine(syntax, _, python, _, around) as routine:
                self._seen.add(syntax)
                return syntax, python, *(self.key(around.read(each)) for each in _free(routine) if around)
            case Bound(function, receiver):
                return self.key(function), self.key(receiver)
        if value.unbuilt:
            raise Unsupported("A function that is picked from several cannot be passed on. Call it here.")
        if _is_static(value):
            return value.type.kind, value.constant if isinstance(value.constant, Verb) else id(value.constant)
        self.values.append(value)
        return value.type.signature()


class _Receiving:
    """The other half of `_Passing`: the same values, made from the function's parameters."""

    def __init__(self, parameters: Iterator[Value]) -> None:
        self._parameters = parameters
        self._seen: dict[ast.AST, Value] = {}

    def rebuilt(self, value: Value) -> Value:
        match value.unbuilt:
            case Routine(syntax) if syntax in self._seen:
                return self._seen[syntax]
            case Routine(syntax, _, _, _, around) as routine:
                captured = Captured()
                self._seen[syntax] = unbuilt(replace(routine, around=around and captured))
                captured.values |= {each: self.rebuilt(around.read(each)) for each in _free(routine) if around}
                return self._seen[syntax]
            case Bound(function, receiver):
                return unbuilt(Bound(self.rebuilt(function), self.rebuilt(receiver)))
        return value if _is_static(value) else next(self._parameters)


def _unprinted(scope: Scope, node: ast.Call) -> Value:
    """Nothing is printed, but a die that is rolled within the text is still rolled."""
    for part in changing_parts(node, [source.syntax for source in scope.game.definition.sources]):
        scope.out.fixed(scope.value(part))
    return NONE


@expression.register
def _(node: ast.Lambda, scope: Scope) -> Value:
    return unbuilt(replace(scope.routine, syntax=node, around=scope))


@expression.register
def _(node: ast.Call, scope: Scope) -> Value:
    function = scope.lazy(node.func)
    called = getattr(function.unbuilt, "function", function).constant
    if function.type is STATIC and getattr(called, "__func__", called) in UNEVALUATED:
        return _unprinted(scope, node)
    if any(each.arg is None for each in node.keywords):
        raise Unsupported("`**` cannot be compiled. Name the arguments.")
    function = scope.out.fixed(function) if function.type is not STATIC else function
    nodes = [
        *(each.value if isinstance(each, ast.Starred) else each for each in node.args),
        *(each.value for each in node.keywords),
    ]
    values = scope.operands(nodes, scope.lazy)
    if (
        function.constant is zip
        and len(node.args) == 1
        and isinstance(node.args[0], ast.Starred)
        and not arity(values[0])
    ):
        return run(scope, prelude.transposed, *values)
    arguments: list[Value] = []
    for written, value in zip(node.args, values, strict=False):
        if not isinstance(written, ast.Starred):
            arguments.append(value)
        elif arity(value := value if arity(value) else scope.sure(other_in(value))):
            arguments += parts_of(scope, value, arity(value))
        else:
            raise Unsupported("`*` can unpack only a tuple here. Pass the list itself.")
    keywords = {str(each.arg): value for each, value in zip(node.keywords, values[len(node.args) :], strict=True)}
    return call(scope, function, arguments, keywords)
