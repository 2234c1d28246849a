"""Lowered code before it is written out: statements whose expressions are already Python text."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand_kernels.lowering.types import Cell, Type

NOT_CONSTANT: Any = object()
# What code may do, besides working out a value. PAUSES is all that needs the machine: a choice, the end, recursion.
WRITES, USES_LUCK, PAUSES, ALLOCATES = "writes", "uses luck", "pauses", "allocates"
# What WRITES also OUTLASTS the call at hand, unless it only FILLS a list that the same call has made.
OUTLASTS, FILLS = "outlasts", "fills"


@dataclass(frozen=True)
class Value:
    """An expression of the lowered code."""

    text: str
    type: Type
    safe: bool = True  # it cannot fail, and so may be worked out before it is known to be needed
    constant: Any = NOT_CONSTANT
    truth: str | None = None  # the same, as a condition
    unbuilt: Any = None  # in place of text: a range, a tuple, a generator or a function that need not be stored
    small: bool = False  # it has at most nine digits, so that a product of two such cannot overflow

    @property
    def is_constant(self) -> bool:
        """A list's items may change, even if the list is always the same one."""
        return self.constant is not NOT_CONSTANT and not self.type.in_heap


class Verb(str):
    """A constant that stays one when it is passed on, so that a strategy is translated for each verb apart."""


def as_verb(word: Value) -> Value:
    return replace(word, constant=Verb(word.constant)) if type(word.constant) is str else word


@dataclass
class Assign:
    name: str
    text: str


@dataclass
class Line:
    text: str
    for_search: bool = False  # only where what the seats know is kept
    leaves: bool = False


@dataclass
class If:
    condition: str
    then: list["Statement"]
    otherwise: list["Statement"] = field(default_factory=list)


@dataclass
class Loop:
    body: list["Statement"]
    effects: set[str] = field(default_factory=set)
    is_designers: bool = False
    is_counted: bool = True  # a `while` is not
    collects: bool = False  # lists that are no longer in use may be cleared away between its turns


@dataclass
class Jump:
    word: str  # break or continue


@dataclass
class Return:
    text: str


@dataclass
class Call:
    result: str
    function: "Function"
    arguments: list[str]


@dataclass
class Pause:
    """Play waits for a move here, and goes on with it in `move`. At the end of the game it never goes on."""

    for_ever: bool = False
    verb: str | None = ""  # None if it is not written out, and "" if nobody chooses
    site: int = 0


Statement = Assign | Line | If | Loop | Jump | Return | Call | Pause


@dataclass(eq=False)
class Function:
    """One of the game's functions, for arguments of certain types."""

    name: str
    result: Cell
    effects: set[str] = field(default_factory=set)
    parameters: list[str] = field(default_factory=list)
    body: list[Statement] = field(default_factory=list)
    variables: dict[str, Type] = field(default_factory=dict)
    locals: dict[str, str] = field(default_factory=dict)  # those variables that are the designer's, and their names


def walk(body: list[Statement]) -> Iterator[Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, If):
            yield from walk(statement.then + statement.otherwise)
        elif isinstance(statement, Loop):
            yield from walk(statement.body)


def falls_through(body: list[Statement]) -> bool:
    return all(map(_goes_on, body))


def _goes_on(statement: Statement) -> bool:
    match statement:
        case If(_, then, otherwise):
            return falls_through(then) or falls_through(otherwise)
        case Loop(body):
            return jumps(body, "break")
        case Line(leaves=leaves) | Pause(leaves):
            return not leaves
    return not isinstance(statement, Jump | Return)


def jumps(body: list[Statement], word: str) -> bool:
    """Whether it has such a `break` or `continue` outside any inner loop."""
    return any(
        each == Jump(word) or (isinstance(each, If) and jumps(each.then + each.otherwise, word)) for each in body
    )
