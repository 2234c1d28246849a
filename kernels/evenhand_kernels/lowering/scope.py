"""The translation of one game, and of one function within it."""

import ast
import builtins
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import singledispatch
from types import FunctionType, ModuleType
from typing import Any, Protocol

from evenhand_kernels.language.cards import Card, Words
from evenhand_kernels.language.definition import Definition
from evenhand_kernels.language.game import Game
from evenhand_kernels.lowering.code import NOT_CONSTANT, Assign, Function, If, Line, Statement, Value, falls_through
from evenhand_kernels.lowering.layout import Layout
from evenhand_kernels.lowering.types import FLOAT, GAME, INT, NOTHING, UNKNOWN, WORD, Cell, Fails, Type, Unsupported
from evenhand_kernels.lowering.variables import Definition as Syntax
from evenhand_kernels.lowering.variables import Variable, Variables

STATIC = Type("static")  # of a module, a class or a closure: known now, and nothing in play
NONE = Value("NONE", NOTHING, constant=None)
THE_GAME = Value("0", GAME)
NEVER = Value("0", UNKNOWN)
INSTEAD = {
    ast.Try: "Test with `if` in place of `try`.",
    ast.Yield: "Return a list in place of `yield`.",
    ast.YieldFrom: "Return a list in place of `yield from`.",
    ast.JoinedStr: "Text can be put together only in `self.note(...)`. Elsewhere use a tuple, or whole words.",
    ast.Global: "Keep what changes in a field of the game, and not in a global.",
    ast.Nonlocal: "Keep what changes in a field of the game, or return it.",
    ast.Import: "Move this `import` to the top of the file.",
    ast.ImportFrom: "Move this `import` to the top of the file.",
    ast.ClassDef: "Move this class to the top of the file.",
}


@singledispatch
def expression(node: ast.AST, scope: "Scope") -> Value:
    raise Unsupported(INSTEAD.get(type(node), "Write this with plain values, lists and calls."))


@singledispatch
def statement(node: ast.AST, scope: "Scope") -> None:
    raise Unsupported(INSTEAD.get(type(node), "Write this with `if`, `for` and `while`."))


class Changes:
    """Call it when a type or an effect grows, so that there is another pass."""

    count = 0

    def __call__(self) -> None:
        self.count += 1


class Translation:
    """What lasts from one pass over the game to the next."""

    def __init__(self, definition: Definition, sample: Game, kinds: Sequence[Card]) -> None:
        self.definition, self.changed = definition, Changes()
        self.layout = Layout(definition, sample, kinds, self.changed)
        self.functions: dict[Hashable, Function] = {}
        self.routines: dict[FunctionType, Routine] = {}
        self.option_types: dict[tuple[Hashable, bool, str | None], tuple[int, Cell]] = {}
        self.tallied: list[str] = []
        self.sites: list[tuple[str, int]] = []
        self.done: set[Function] = set()  # in this pass
        self.under_way: list[Function] = []
        self._cells: dict[Hashable, Cell] = {}

    def cell(self, *key: Hashable) -> Cell:
        if key not in self._cells:
            self._cells[key] = Cell(self.changed)
        return self._cells[key]


class Writer:
    """Gathers the statements of one lowered function, and notes what they do."""

    def __init__(self, game: Translation, function: Function) -> None:
        self.game, self.function = game, function
        self.body: list[Statement] = []
        self.effects: set[str] = set()
        self.settled: set[str] = set()  # variables that keep their value for as long as it is in use
        self.inlining: list[Syntax] = []
        self.in_secret = False  # a choice that is made now goes into a secret field
        function.variables = {}

    def emit(self, *statements: Statement, effects: Sequence[str] = ()) -> None:
        self.body += statements
        self.effects |= {*effects}

    def new_name(self, kind: Type, hint: str = "") -> str:
        name = f"v{self.function.name.rpartition('_')[2]}_{len(self.function.variables)}{hint and '_'}{hint}"
        self.function.variables[name] = kind
        self.settled |= set() if hint else {name}
        return name

    def keep(self, text: str, kind: Type) -> Value:
        """Work this out now."""
        name = self.new_name(kind)
        self.emit(Assign(name, text))
        return Value(name, kind)

    def fixed(self, value: Value) -> Value:
        """The same, in a form that may be used twice, and that no later statement changes."""
        is_known = value.constant is not NOT_CONSTANT or value.type.kind in ("game", "unknown")
        if value.unbuilt or value.text in self.settled or (is_known and value.safe):
            return value
        return self.keep(value.text, value.type)

    @contextmanager
    def apart(self) -> Iterator["Part"]:
        """Statements go into the part, and not the body. Their effects count for both."""
        outside, part = (self.body, self.effects), Part()
        self.body, self.effects = part.body, part.effects
        try:
            yield part
        finally:
            self.body, self.effects = outside
            self.effects |= part.effects

    def when(self, condition: str, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
        if condition in ("True", "False"):
            (then if condition == "True" else otherwise)()
            return
        with self.apart() as one:
            then()
        with self.apart() as other:
            otherwise()
        self.emit(If(condition, one.body, other.body))

    def fail(self) -> None:
        self.emit(Line("fail()", leaves=True))


@dataclass
class Part:
    body: list[Statement] = field(default_factory=list)
    effects: set[str] = field(default_factory=set)


class Surroundings(Protocol):
    def read(self, variable: Variable) -> Value: ...


@dataclass(frozen=True)
class Routine:
    """A function's syntax, and where its names come from."""

    syntax: Syntax
    variables: Variables
    python: FunctionType  # it, or the function that it is written in
    is_designers: bool
    around: Surroundings | None = None


class Scope:
    """One function as it is translated, on its own or into its caller."""

    def __init__(self, out: Writer, routine: Routine, path: Hashable, caller: "Scope | None" = None) -> None:
        self.out, self.game, self.layout = out, out.game, out.game.layout
        self.routine, self.path, self.caller = routine, path, caller
        self.here: ast.AST = routine.syntax
        self.bound: dict[Variable, Value] = {}  # variables that only ever hold one value, and need no place
        self.loops: list[str] = []  # for each loop that has an `else`, the variable that notes a `break`
        self._names: dict[Variable, str] = {}

    def lazy(self, node: ast.AST) -> Value:
        """A value that may be unbuilt."""
        with self.at(node):
            return expression(node, self)
        return NEVER

    def value(self, node: ast.AST) -> Value:
        with self.at(node):
            return self.built(expression(node, self))
        return NEVER

    def built(self, value: Value) -> Value:
        if value.type is STATIC and not hasattr(value.unbuilt, "build"):
            raise Unsupported(
                "A class, a method or a lambda cannot be kept for later. Keep a word, and choose with `if`."
            )
        made: Value = value.unbuilt.build(self) if value.unbuilt else value
        return made

    def operands(self, nodes: Sequence[ast.AST], translate: Callable[[Any], Value] | None = None) -> list[Value]:
        """From left to right: one that needs statements could change what those before it read."""
        parts = []
        for node in nodes:
            with self.out.apart() as part:
                parts.append(((translate or self.value)(node), part.body))
        values = []
        for place, (value, body) in enumerate(parts):
            self.out.emit(*body)
            overtaken = any(later or hasattr(each.unbuilt, "build") for each, later in parts[place + 1 :])
            values.append(self.out.fixed(value) if overtaken else value)
        return values

    def block(self, nodes: Sequence[ast.stmt]) -> None:
        for node in nodes:
            start = len(self.out.body)
            with self.at(node):
                statement(node, self)
            if not falls_through(self.out.body[start:]):
                return

    @contextmanager
    def at(self, node: ast.AST) -> Iterator[None]:
        """Gives a refusal its line, and turns what would fail into code that does."""
        before, self.here = self.here, node
        try:
            yield
        except Fails:
            self.out.fail()
        except Unsupported as refusal:
            refusal.place = refusal.place or self.place
            raise
        finally:
            self.here = before

    @property
    def place(self) -> tuple[str, int] | None:
        if self.routine.is_designers:
            return self.routine.python.__code__.co_filename, getattr(self.here, "lineno", 1)
        return self.caller.place if self.caller else None

    def mark_site(self) -> None:
        """So that an overfull list or too deep a chain can name its line."""
        if place := self.place:
            self.game.sites += [place] * (place not in self.game.sites)
            self.out.emit(Line(f"mem[SITE] = {self.game.sites.index(place) + 1}"))

    def cell(self, *purpose: Hashable) -> Cell:
        """One that belongs to the node at hand."""
        return self.game.cell(self.path, self.here, *purpose)

    def cell_of(self, variable: Variable) -> Cell:
        return self.game.cell(self.path, variable)

    def name_of(self, variable: Variable) -> str:
        if variable not in self._names:
            self._names[variable] = self.out.new_name(UNKNOWN, variable.name if variable.name.isascii() else "named")
            if variable.assignments == 1 and not variable.may_be_unset:
                self.out.settled.add(self._names[variable])
        self.out.function.variables[self._names[variable]] = self.cell_of(variable).type
        return self._names[variable]

    def read(self, variable: Variable) -> Value:
        if variable.owner is not self.routine.syntax and self.routine.around:
            return self.routine.around.read(variable)
        return self.bound.get(variable) or Value(self.name_of(variable), self.cell_of(variable).type)

    def write(self, variable: Variable, value: Value) -> None:
        if value.type is STATIC and not hasattr(value.unbuilt, "build") and variable.assignments == 1:
            self.bound[variable] = value
            return
        text = self.converted(value, self.cell_of(variable))
        self.out.emit(Assign(self.name_of(variable), text))

    def converted(self, value: Value, cell: Cell) -> str:
        """The text of a value that goes into this cell."""
        value = self.built(value)
        cell.absorb(value.type)
        return f"float({value.text})" if cell.type.kind == "float" and value.type.kind != "float" else value.text

    def as_word(self, value: Value, cell: Cell) -> str:
        text = self.converted(value, cell)
        return f"as_bits({text})" if cell.type.kind == "float" else text

    def sure(self, value: Value, *kinds: str) -> Value:
        """A value that is not None, and is of one of these kinds."""
        value = self.built(value)
        if value.type.kind == "unknown":
            raise Fails
        if kinds and value.type.kind not in kinds:
            if value.type.kind == "float" and "int" in kinds:
                raise Unsupported(
                    "This may be a fraction, where a whole number is needed. Divide with `//`, or use `int`."
                )
            raise Unsupported(f"This is a {value.type}, where a {Type(kinds[0])} is needed.")
        return Value(f"present({value.text})", value.type.sure, safe=False) if value.type.optional else value

    def named(self, name: str) -> Value:
        """A name from outside the function."""
        python = self.routine.python
        enclosed = dict(zip(python.__code__.co_freevars, python.__closure__ or (), strict=True))
        if name in enclosed:
            return self.constant(enclosed[name].cell_contents)
        for names in (python.__globals__, vars(builtins)):
            if name in names:
                return self.constant(names[name])
        raise Fails

    def constant(self, value: Any) -> Value:
        if value is None:
            return NONE
        if isinstance(value, int):
            if abs(value) >> 62:
                raise Unsupported("This number is too large. Keep to numbers of up to 18 digits.")
            return Value(f"({int(value)})" if value < 0 else str(int(value)), INT, constant=value)
        if isinstance(value, float):
            return Value(f"({value!r})".replace("inf", "math.inf").replace("nan", "math.nan"), FLOAT, constant=value)
        if isinstance(value, str | Enum):
            return Value(f"table[{self.layout.word(value)}]", WORD, constant=value)
        if isinstance(value, FunctionType) and any(
            value.__globals__ is each.names for each in self.game.definition.sources
        ):
            return Value(str(self.layout.function_number(value)), self.layout.type_of(value), constant=value)
        if isinstance(value, ModuleType) or callable(value):
            return Value("", STATIC, constant=value)
        slot, kind = self.layout.constant(frozenset(value) if isinstance(value, Words) else value)
        return Value(f"mem[{slot}]", kind, constant=value)


def from_word(text: str, kind: Type, safe: bool = True) -> Value:
    return Value(f"as_float({text})" if kind.kind == "float" else text, kind, safe)


def boolean(truth: str, safe: bool = True) -> Value:
    if truth in ("True", "False"):
        return Value(str(int(truth == "True")), INT, constant=truth == "True", truth=truth)
    return Value(f"int({truth})", INT, safe, truth=truth)


def unbuilt(thing: object) -> Value:
    return Value("", STATIC, unbuilt=thing)


def retyped(value: Value, kind: Type) -> Value:
    return replace(value, type=kind, constant=NOT_CONSTANT)
