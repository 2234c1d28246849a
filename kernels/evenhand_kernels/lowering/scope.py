"""The translation of one game, and of one function within it."""

import ast
import builtins
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import singledispatch
from logging import Logger
from types import FunctionType, ModuleType
from typing import Any, Protocol

from evenhand_kernels.language.cards import Card, Words
from evenhand_kernels.language.definition import Definition
from evenhand_kernels.language.game import Game
from evenhand_kernels.language.sets import FrozenSet, Set
from evenhand_kernels.lowering.code import (
    FILLS,
    NOT_CONSTANT,
    OUTLASTS,
    WRITES,
    Assign,
    Function,
    If,
    Line,
    Statement,
    Value,
    falls_through,
)
from evenhand_kernels.lowering.layout import Layout
from evenhand_kernels.lowering.types import (
    BOOL,
    FLOAT,
    GAME,
    INT,
    NOTHING,
    TARGETS,
    UNKNOWN,
    WORD,
    Cell,
    Fails,
    Type,
    Unsupported,
)
from evenhand_kernels.lowering.variables import Definition as Syntax
from evenhand_kernels.lowering.variables import Variable, Variables

STATIC = Type("static")  # of a module, a class or a closure: known now, and nothing in play
NONE = Value("NONE", NOTHING, constant=None)
THE_GAME = Value("0", GAME)
NEVER = Value("0", UNKNOWN)
ZERO = Value("0", INT, constant=0)
MOST_SMALL = 1 << 30
ONLY_ONCE = (
    "A generator, a `zip`, a dict's `keys()` or the like cannot be kept or passed on. Make a list of it, with `[...]` "
    "or `list(...)`."
)
TEXT = "Text can be put together only in `self.note(...)`. Elsewhere use a tuple, or whole words."
INSTEAD = {
    ast.Try: "Test with `if` in place of `try`.",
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


@singledispatch
def stored(thing: object, scope: "Scope") -> Value:
    """A method, a lambda or the like as a value that can lie in a list or a field."""
    raise Unsupported("This cannot be kept for later. Keep a word, and choose with `if`.")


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
        self.syntax_of: dict[Function, Syntax] = {}
        self.routines: dict[FunctionType, Routine] = {}
        self.option_types: dict[tuple[Hashable, bool, str | None], tuple[int, Cell]] = {}
        self.tallied: list[str] = []
        self.sites: list[tuple[str, int]] = []
        self.site_numbers: dict[Hashable, int] = {}
        self.refusals: dict[tuple[str, int] | None, Unsupported] = {}  # by line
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
        self.displays: set[str] = set()  # variables that have just been given a list that is written out
        self.inlining: list[Syntax] = []
        self.in_secret = False  # a choice that is made now goes into a secret field
        self._counts: Counter[Hashable] = Counter()
        function.variables, function.locals = {}, {}

    def count(self, *key: Hashable) -> int:
        """How often this has been asked, which tells apart the like things that one node makes."""
        self._counts[key] += 1
        return self._counts[key]

    def emit(self, *statements: Statement, effects: Sequence[str] = ()) -> None:
        self.body += statements
        self.effects |= {*effects, OUTLASTS} if WRITES in effects and FILLS not in effects else {*effects}

    def track(self, text: str) -> None:
        """A call that keeps what the seats know, which only some bots need."""
        self.emit(Line(text, for_search=True))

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
        return replace(self.keep(value.text, value.type), small=value.small)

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

    @contextmanager
    def on_new_things(self) -> Iterator[None]:
        """Filling something that has only just been made is no change to the game."""
        new = {WRITES, OUTLASTS} - self.effects
        yield
        self.effects -= new

    def attempt(self, work: Callable[[], Any], otherwise: object = NEVER) -> Any:
        """For code that play may never come to. If Python would raise there, then only that part fails."""
        try:
            return work()
        except Fails:
            self.fail()
            return otherwise

    def when(self, condition: str, then: Callable[[], object], otherwise: Callable[[], object] = lambda: None) -> None:
        if condition in ("True", "False"):
            self.attempt(then if condition == "True" else otherwise)
            return
        with self.apart() as one:
            self.attempt(then)
        with self.apart() as other:
            self.attempt(otherwise)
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
        self.own_lists: set[str] = set()  # variables that only ever hold a list that this call has made
        self.loops: list[str] = []  # for each loop that has an `else`, the variable that notes a `break`
        self.reader: Any = None  # of a generator
        self._begun: set[ast.stmt] = set()
        self._names: dict[Variable, str] = {}
        self._is_set: dict[Variable, str] = {}  # the variable that says whether one has been given a value

    def lazy(self, node: ast.AST) -> Value:
        """A value that may be unbuilt."""
        with self.at(node):
            return expression(node, self)
        return NEVER

    def value(self, node: ast.AST) -> Value:
        with self.at(node):
            return self.built(self.lasting(expression(node, self)))
        return NEVER

    def lasting(self, value: Value) -> Value:
        """An iterator would be built as a list, which is not worked out bit by bit, and is not used up."""
        is_live = getattr(value.unbuilt, "is_iterator", False) or getattr(value.unbuilt, "is_view", False)
        if is_live and self.routine.is_designers:
            raise Unsupported(ONLY_ONCE)
        return value

    def built(self, value: Value) -> Value:
        if is_code(value):
            return stored(value.unbuilt or value, self)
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
            self._begun.add(node)
            with self._noting_a_refusal(), self.at(node):
                statement(node, self)
            if self.game.refusals:
                self._look_for_refusals_in(node)
            elif not falls_through(self.out.body[start:]):
                return

    @contextmanager
    def _noting_a_refusal(self) -> Iterator[None]:
        """Translation goes on with the designer's next statement, so that all that is wrong is told at once."""
        depths = len(self.game.under_way), len(self.out.inlining), len(self.loops)
        try:
            yield
        except Unsupported as refusal:
            if not self.routine.is_designers:
                raise
            self.game.refusals.setdefault(refusal.place, refusal)
            del self.game.under_way[depths[0] :], self.out.inlining[depths[1] :], self.loops[depths[2] :]

    def _look_for_refusals_in(self, node: ast.stmt) -> None:
        """The parts of a statement are not come to, if its heading is refused or rests on something that was."""
        for part in (getattr(node, "body", []), getattr(node, "orelse", [])):
            if part and part[0] not in self._begun and not isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.block(part)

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
        except Exception as crash:
            if self.game.refusals:  # it may only follow from one
                raise next(iter(self.game.refusals.values())) from crash
            unforeseen = refusal_for(crash)
            unforeseen.place = self.place
            raise unforeseen from crash
        finally:
            self.here = before

    @property
    def place(self) -> tuple[str, int] | None:
        if self.routine.is_designers:
            return self.routine.python.__code__.co_filename, getattr(self.here, "lineno", 1)
        return self.caller.place if self.caller else None

    @property
    def site(self) -> int:
        """The number of the line at hand, so that a limit of compiled play can name it; or 0."""
        if not (place := self.place):
            return 0
        # Each expression has its own, so that the numbers stay as they are when lines are broken or joined.
        if (key := (place, self._extent)) not in self.game.site_numbers:
            self.game.sites.append(place)
            self.game.site_numbers[key] = len(self.game.sites)
        return self.game.site_numbers[key]

    @property
    def _extent(self) -> tuple[object, ...]:
        if self.caller and not self.routine.is_designers:
            return self.caller._extent
        return type(self.here), *(
            getattr(self.here, name, 0) for name in ("col_offset", "end_lineno", "end_col_offset")
        )

    def mark_site(self) -> None:
        if self.site:
            self.out.emit(Line(f"mem[SITE] = {self.site}"))

    def cell(self, *purpose: Hashable) -> Cell:
        """One that belongs to the node at hand."""
        return self.game.cell(self.path, self.here, *purpose)

    def cell_of(self, variable: Variable) -> Cell:
        return self.game.cell(self.path, variable)

    def name_of(self, variable: Variable) -> str:
        if variable not in self._names:
            self._names[variable] = self.out.new_name(UNKNOWN, variable.name if variable.name.isascii() else "named")
            self.note_local(self._names[variable], variable.name)
            if variable.assignments == 1 and not variable.may_be_unset:
                self.out.settled.add(self._names[variable])
        self.out.function.variables[self._names[variable]] = self.cell_of(variable).type
        return self._names[variable]

    def note_local(self, text: str, name: str) -> None:
        """The learned bot sees the designer's own variables. Any other may hold a secret on its way to a field."""
        if self.routine.is_designers and text in self.out.function.variables:
            self.out.function.locals.setdefault(text, f"{getattr(self.routine.syntax, 'name', 'lambda')}(): {name}")

    def read(self, variable: Variable) -> Value:
        if variable.owner is not self.routine.syntax and self.routine.around:
            return self.routine.around.read(variable)
        if variable in self._is_set:
            self.out.when(f"{self._is_set[variable]} == 0", self.out.fail)
        return self.bound.get(variable) or Value(self.name_of(variable), self.cell_of(variable).type)

    def unset(self, variable: Variable) -> None:
        self._is_set[variable] = self.out.new_name(INT, "is_set")
        self.out.emit(Assign(self._is_set[variable], "0"))
        self.out.emit(Assign(self.name_of(variable), self.converted(NEVER, self.cell_of(variable))))

    def write(self, variable: Variable, value: Value) -> None:
        if (is_code(value) or hasattr(value.unbuilt, "is_text")) and variable.assignments == 1:
            self.bound[variable] = value
        else:
            text = self.converted(self.lasting(value), self.cell_of(variable))
            self.out.emit(Assign(self.name_of(variable), text))
            if variable.assignments == 1 and text in self.out.displays:
                self.own_lists.add(self.name_of(variable))
            self.out.displays.discard(text)
        if variable in self._is_set:
            self.out.emit(Assign(self._is_set[variable], "1"))

    def changeable(self, value: Value) -> Value:
        """Something that is about to be changed."""
        if value.type.shared:
            raise Unsupported(
                "This may change a constant, which in Python would stay changed for the next game. Change a copy of "
                "it, or declare it in the game's class."
            )
        if value.type.is_frozen:
            raise Fails
        self.layout.changing.update(value.type.cells)
        return value

    def converted(self, value: Value, cell: Cell) -> str:
        """The text of a value that goes into this cell."""
        value = self.built(value)
        cell.absorb(value.type)
        if cell.type.is_mixed and value.type.kind == "word":
            return f"flipped({value.text})"
        return f"float({value.text})" if cell.type.kind == "float" and value.type.kind != "float" else value.text

    def as_word(self, value: Value, cell: Cell) -> str:
        text = self.converted(value, cell)
        return f"as_bits({text})" if cell.type.kind == "float" else text

    def sure(self, value: Value, *kinds: str) -> Value:
        """A value that is not None, and is of one of these kinds."""
        value = exact(self.built(value))
        if value.type.kind == "unknown":
            raise Fails
        if value.type.is_mixed:
            is_wanted = value.type.beside in kinds or (value.type.beside == "target" and not TARGETS.isdisjoint(kinds))
            if is_wanted == ("word" in kinds):
                raise Unsupported(f"This may be a word or a {value.type.other}. Keep one kind of thing here.")
            text, kind = ("the_word", WORD) if "word" in kinds else ("no_word", value.type.other)
            value = Value(f"{text}({value.text})", kind, safe=False)
        if value.type.kind == "target" and len(sides := TARGETS.intersection(kinds)) == 1:
            [side] = sides
            return Value(f"the_{side}({value.text})", Type(side), safe=False)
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
            text = f"({int(value)})" if value < 0 else str(int(value))
            return Value(text, self.layout.type_of(value), constant=value, small=abs(value) <= MOST_SMALL)
        if isinstance(value, float):
            return Value(
                f"({float(value)!r})".replace("inf", "math.inf").replace("nan", "math.nan"), FLOAT, constant=value
            )
        if isinstance(value, str | Enum):
            return Value(f"table[{self.layout.word(value)}]", self.layout.type_of(value), constant=value)
        if isinstance(value, FunctionType) and any(
            value.__globals__ is each.names for each in self.game.definition.sources
        ):
            return Value(str(self.layout.function_number(value)), self.layout.type_of(value), constant=value)
        if value is Set or value is FrozenSet:
            return Value("", STATIC, constant=value.__base__)
        if isinstance(value, ModuleType | Logger) or callable(value):
            return Value("", STATIC, constant=value)
        slot, kind = self.layout.constant(frozenset(value) if isinstance(value, Words) else value)
        return Value(f"mem[{slot}]", kind, constant=value)


def refusal_for(crash: Exception) -> Unsupported:
    """The fault is ours, and no reason why the game should not be played."""
    return Unsupported(f"evenhand could not compile this ({crash!r}). Write it in simpler steps.")


def is_code(value: Value) -> bool:
    """Whether it is a class, a method, a lambda or the like, which has no value in play unless it is `stored`."""
    return value.type is STATIC and not hasattr(value.unbuilt, "build")


def exact(value: Value) -> Value:
    """For any use but a test of its truth."""
    if value.type.kind == "truth":
        raise Unsupported(
            "This comes from an `and` or an `or` of different kinds of thing. Put `bool(...)` round that."
        )
    return value


def from_word(text: str, kind: Type, safe: bool = True) -> Value:
    return Value(f"as_float({text})" if kind.kind == "float" else text, kind, safe)


def boolean(truth: str, safe: bool = True) -> Value:
    if truth in ("True", "False"):
        return Value(str(int(truth == "True")), BOOL, constant=truth == "True", truth=truth, small=True)
    return Value(f"int({truth})", BOOL, safe, truth=truth, small=True)


def unbuilt(thing: object) -> Value:
    return Value("", STATIC, unbuilt=thing)


def retyped(value: Value, kind: Type) -> Value:
    return replace(value, type=kind, constant=NOT_CONSTANT)
