"""The types of a game's values. They are inferred by translating the game again and again, until none grows."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from evenhand_kernels.lowering.runtime.slots import LAST_SHAPED, LISTS, NUMBERS

IN_HEAP = ("card", "pile", "list", "tuple", "set", "dict", "object")
SEQUENCES = ("pile", "list", "tuple")
MAY_BE_A_PILE = "may be a pile"
NAMES = {"int": "whole number", "float": "fraction", "words": "set of keywords", "unknown": "None"}


class Unsupported(Exception):
    """The game is sound Python, but cannot be compiled. The message says what to write instead."""

    place: tuple[str, int] | None = None


class Fails(Exception):
    """Python would raise here, if it ever came here. That includes any use of a value that is never given one."""


@dataclass(frozen=True, eq=False)
class Type:
    """`cells` hold a list's items, each of a tuple's, or a dict's keys and values."""

    kind: str
    cells: tuple["Cell", ...] = ()
    optional: bool = False  # it may be None
    of: Any = None  # the class of an object, a named tuple or a dict; the functions that a function may be

    @property
    def in_heap(self) -> bool:
        return self.kind in IN_HEAP

    @property
    def item(self) -> "Type":
        """What a loop over it gives."""
        return {"pile": CARD, "words": WORD}.get(self.kind) or self.cells[0].type

    @property
    def or_none(self) -> "Type":
        return replace(self, optional=True)

    @property
    def sure(self) -> "Type":
        return replace(self, optional=False)

    def __str__(self) -> str:
        return self.of.__name__ if self.kind == "object" else NAMES.get(self.kind, self.kind)

    def signature(self, depth: int = 2) -> Hashable:
        """A function is translated once for each signature of its arguments."""
        inner = tuple(cell.type.signature(depth - 1) for cell in self.cells) if depth else ()
        return self.kind, inner, None if self.kind == "function" else self.of


UNKNOWN, INT, FLOAT, WORD, WORDS = map(Type, ("unknown", "int", "float", "word", "words"))
CARD, PILE, PLAYER, GAME = map(Type, ("card", "pile", "player", "game"))
NOTHING = UNKNOWN.or_none


class Cell:
    """The type of one place that values are put in. Lists that may be the same list share the cell of their items."""

    def __init__(self, changed: Callable[[], None]) -> None:
        self._type, self._same_as, self._changed = UNKNOWN, self, changed

    @property
    def _root(self) -> "Cell":
        while self._same_as is not self._same_as._same_as:
            self._same_as = self._same_as._same_as
        return self._same_as

    @property
    def type(self) -> Type:
        return self._root._type

    def absorb(self, given: Type) -> None:
        joined = join(self.type, given)
        old = self.type
        if (joined.kind, joined.optional, joined.of) != (old.kind, old.optional, old.of):
            self._root._type = joined
            self._changed()

    def unify(self, other: "Cell") -> None:
        mine, theirs = self._root, other._root
        if mine is not theirs:
            theirs._same_as = mine
            self._changed()
            mine.absorb(theirs._type)


def join(one: Type, other: Type) -> Type:
    optional, kinds = one.optional or other.optional, {one.kind, other.kind}
    if "unknown" in kinds:
        joined = other if one.kind == "unknown" else one
    elif kinds == {"int", "float"}:
        joined = FLOAT
    elif kinds == {"function"}:
        joined = replace(one, of=tuple(dict.fromkeys([*one.of, *other.of])))
    elif len(kinds) == 1 and len(one.cells) == len(other.cells) and (one.of is other.of or one.kind == "tuple"):
        for mine, theirs in zip(one.cells, other.cells, strict=True):
            mine.unify(theirs)
        joined = replace(one, of=one.of or other.of)
    elif kinds <= set(SEQUENCES):
        first, *rest = cells = (*one.cells, *other.cells)
        for cell in rest:
            first.unify(cell)
        if "pile" in kinds:
            first.absorb(CARD)
        joined = Type(
            "list", cells[:1], of=MAY_BE_A_PILE if "pile" in kinds or MAY_BE_A_PILE in (one.of, other.of) else None
        )
    else:
        raise Unsupported(
            f"This holds a {one} at one time and a {other} at another. Keep one kind of thing in each variable, list "
            "or choice; a choice can have one more option through `or_else`."
        )
    return replace(joined, optional=optional)


def shape_of(*items: Type) -> int:
    """Of a tuple or an object with these items."""
    if len(items) > LAST_SHAPED and any(each.in_heap != items[0].in_heap for each in items):
        raise Unsupported(f"A tuple or an object holds at most {LAST_SHAPED} things of different kinds. Use lists.")
    return sum(each.in_heap << place for place, each in enumerate(items[: LAST_SHAPED + 1]))


def list_shape(item: Type) -> int:
    return LISTS if item.in_heap else NUMBERS
