"""The types of a game's values. They are inferred by translating the game again and again, until none grows."""

import itertools
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from evenhand_kernels.lowering.runtime.slots import LAST_SHAPED, LISTS, NUMBERS

IN_HEAP = ("card", "target", "pile", "list", "tuple", "set", "dict", "object")
SEQUENCES = ("pile", "list", "tuple")
TARGETS = {"card", "player", "target"}
MIX_WITH_WORDS = ("int", *sorted(TARGETS), "tuple", "object")
MAY_BE_A_PILE = "may be a pile"
NAMES = {
    "truth": "mixed `and` or `or`",
    "int": "whole number",
    "float": "fraction",
    "words": "set of keywords",
    "unknown": "None",
    "target": "card or player",
}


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
    of: Any = None  # the class of a named tuple, a dict or a deque; the classes, Enums or functions that it may be
    frozen: bool | None = False  # a list that is a tuple in Python, or a set that is a frozenset; None if it may be
    shared: bool = False  # it may be a constant, which in plain Python lasts from one game to the next
    beside: str = ""  # the kind of a mixed value when it is not a word; the other fields then describe that

    @property
    def is_mixed(self) -> bool:
        return self.kind == "mixed"

    @property
    def other(self) -> "Type":
        """What a mixed value is when it is not a word."""
        return replace(self, kind=self.beside, beside="") if self.is_mixed else self

    def converts(self, given: "Type") -> bool:
        """Whether such a value must change its form to be kept as this."""
        return given.kind == "word" if self.is_mixed else self.kind == "float" != given.kind

    @property
    def is_frozen(self) -> bool | None:
        return self.kind in ("tuple", "words") or self.frozen

    @property
    def in_heap(self) -> bool:
        return (self.beside or self.kind) in IN_HEAP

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
        if self.is_mixed:
            return f"word or {self.other}"
        return getattr(self.of[0] if self.kind == "object" else self.of, "__name__", NAMES.get(self.kind, self.kind))

    def open_cells(self, depth: int = 2) -> list["Cell"]:
        """Those within it whose types are not known yet, such as that of an empty list's items."""
        found = [cell.root for cell in self.cells if cell.type.kind == "unknown"]
        return found + [each for cell in self.cells if depth for each in cell.type.open_cells(depth - 1)]

    def signature(self, depth: int = 2) -> Hashable:
        """A function is translated once for each signature of its arguments."""
        inner = tuple(cell.type.signature(depth - 1) for cell in self.cells) if depth else ()
        return (
            self.kind,
            self.beside,
            inner,
            None if self.kind in ("function", "int") else self.of,
            self.frozen,
            self.shared,
        )


@dataclass(frozen=True)
class DefaultDict:
    """What a `defaultdict` is `of`."""

    factory: Any


UNKNOWN, INT, FLOAT, WORD, WORDS = map(Type, ("unknown", "int", "float", "word", "words"))
CARD, PILE, PLAYER, GAME = map(Type, ("card", "pile", "player", "game"))
NOTHING = UNKNOWN.or_none
BOOL = Type("int", of=bool)  # surely True or False, which any whole number may be
TRUTH = Type("truth")  # of `hand and gold > 2`, which may be of either kind, so only its truth is kept


_ages = itertools.count()


class Cell:
    """The type of one place that values are put in. Lists that may be the same list share the cell of their items."""

    def __init__(self, changed: Callable[[], None], start: Type = UNKNOWN) -> None:
        self._type, self._same_as, self._changed, self._age = start, self, changed, next(_ages)

    @property
    def root(self) -> "Cell":
        while self._same_as is not self._same_as._same_as:
            self._same_as = self._same_as._same_as
        return self._same_as

    @property
    def type(self) -> Type:
        return self.root._type

    def absorb(self, given: Type) -> None:
        joined = join(self.type, given)
        if (joined.signature(0), joined.optional, joined.of) != (
            self.type.signature(0),
            self.type.optional,
            self.type.of,
        ):
            self.root._type = joined
            self._changed()

    def unify(self, other: "Cell") -> None:
        """The older stays the root, since a root may be part of the key of a function that has been translated."""
        mine, theirs = sorted((self.root, other.root), key=lambda each: each._age)
        if mine is not theirs:
            theirs._same_as = mine
            self._changed()
            mine.absorb(theirs._type)


def join(one: Type, other: Type) -> Type:
    optional, kinds = one.optional or other.optional, {one.kind, other.kind}
    if "unknown" in kinds:
        return replace(other if one.kind == "unknown" else one, optional=optional)
    others = [each.other for each in (one, other) if each.kind != "word" or each.of]
    if (len(others) == 1 or "mixed" in kinds) and all(each.kind in MIX_WITH_WORDS for each in others):
        beside = join(others[0], others[-1])
        if beside.kind in MIX_WITH_WORDS:
            return replace(beside, kind="mixed", beside=beside.kind, optional=optional)
    is_alike = one.of == other.of or (one.kind == "tuple" and None in (one.of, other.of))
    if kinds == {"int", "float"}:
        joined = FLOAT
    elif kinds == {"int"}:
        joined = one if is_alike else INT
    elif kinds == {"int", "truth"}:
        joined = TRUTH
    elif kinds <= TARGETS and len(kinds) > 1:
        joined = Type("target")
    elif kinds in ({"function"}, {"word"}) or (kinds == {"object"} and family_of(one.of[0]) is family_of(other.of[0])):
        joined = replace(one, of=tuple(dict.fromkeys([*(one.of or ()), *(other.of or ())])) or None)
    elif len(kinds) == 1 and not one.is_mixed and len(one.cells) == len(other.cells) and is_alike:
        for mine, theirs in zip(one.cells, other.cells, strict=True):
            mine.unify(theirs)
        joined = replace(one, of=one.of or other.of)
    elif kinds <= set(SEQUENCES) and {one.of, other.of} <= {None, MAY_BE_A_PILE}:
        first, *rest = cells = (*one.cells, *other.cells)
        for cell in rest:
            first.unify(cell)
        if "pile" in kinds:
            first.absorb(CARD)
        joined = Type("list", cells[:1], of=MAY_BE_A_PILE if "pile" in kinds else one.of or other.of)
    else:
        raise Unsupported(
            f"This holds a {one} at one time and a {other} at another. Keep one kind of thing in each variable, list "
            "or choice. Cards can go with players, words with those or with numbers or tuples, and None with anything."
        )
    frozen = joined.kind in ("list", "set") and frozen_if_both(one, other)
    return replace(joined, optional=optional, frozen=frozen, shared=one.shared or other.shared)


def can_join(one: Type, other: Type) -> bool:
    """At a glance, and without changing either."""
    kinds = {one.other.kind, other.other.kind}
    if "word" in kinds and kinds & set(MIX_WITH_WORDS):
        return True
    if one.is_mixed or other.is_mixed:
        return len(kinds - {"unknown"}) < 2 or kinds <= TARGETS
    if kinds <= {"list", "pile"} or kinds == {"set"}:
        return can_join(one.item, other.item)
    alike = kinds in ({"int", "float"}, {"int", "truth"}) or kinds <= set(SEQUENCES) or kinds <= TARGETS
    return len(kinds - {"unknown"}) < 2 or alike


def frozen_if_both(one: Type, other: Type) -> bool | None:
    return one.is_frozen if one.is_frozen == other.is_frozen else None


def family_of(owner: type) -> type:
    """Classes with a common base keep their fields in the same places, so that one list can hold them all."""
    return [each for each in owner.__mro__ if each.__module__ not in ("builtins", "abc", "typing")][-1]


def shape_of(*items: Type) -> int:
    """Of a tuple or an object with these items."""
    if len(items) > LAST_SHAPED and any(each.in_heap != items[0].in_heap for each in items):
        raise Unsupported(f"A tuple or an object holds at most {LAST_SHAPED} things of different kinds. Use lists.")
    return sum(each.in_heap << place for place, each in enumerate(items[: LAST_SHAPED + 1]))


def list_shape(item: Type) -> int:
    return LISTS if item.in_heap else NUMBERS
