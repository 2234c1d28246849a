"""Gives each field, column and constant of a game its place and its type, as the translation meets it."""

import collections
import dataclasses
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum
from types import FunctionType
from typing import Any

from evenhand_kernels.core.records import fields_of
from evenhand_kernels.language.cards import Card, Pile, Words, blank_state
from evenhand_kernels.language.definition import Definition
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.lowering import types
from evenhand_kernels.lowering.runtime.slots import CARD_FIELDS, Machine, Tables
from evenhand_kernels.lowering.types import Cell, Type, Unsupported

ABSENT: Any = object()
LONGEST_TUPLE = 12  # a longer one is taken as a list
MOST_KEYWORDS = 62
OPERATORS = {
    f"__{name}__"
    for name in [
        "eq",
        "lt",
        "le",
        "gt",
        "ge",
        "bool",
        "len",
        "iter",
        "contains",
        "getitem",
        "getattr",
        "setattr",
        "add",
        "sub",
        "call",
    ]
}
SIMPLE = {Card: types.CARD, Pile: types.PILE, Player: types.PLAYER, Game: types.GAME, Words: types.WORDS}
SIMPLE |= {int: types.INT, float: types.FLOAT, str: types.WORD, Enum: types.WORD, type(None): types.NOTHING}


@dataclass
class Field:
    place: int
    cell: Cell
    read: Callable[[Any], Any]  # its value in a game, a player, a card or an object; or ABSENT
    may_be_absent: bool


class Layout:
    """Types come from a sample: a new game with the default options."""

    def __init__(
        self, definition: Definition, sample: Game, kinds: Sequence[Card], changed: Callable[[], None]
    ) -> None:
        self.definition, self.sample, self.kinds, self._changed = definition, sample, kinds, changed
        self.most_players = max(definition.seats.option.between or ())
        self.counters = {name: _size(Machine) + place for place, name in enumerate(definition.counters)}
        self.state_size, self.rules_size = _size(Machine) + len(self.counters), _size(Tables)
        self.game_fields: dict[str, Field] = {}
        self.player_fields: dict[str, Field] = {}
        self.card_fields: dict[str, Field] = {}
        self.columns: dict[Hashable, Field] = {}
        self.object_fields: dict[type, dict[str, Field]] = collections.defaultdict(dict)
        self.constants: dict[int, tuple[int, Any, Type]] = {}
        self.words: dict[Hashable, int] = {}
        self.word_tables: dict[Hashable, tuple[int, Callable[[Any], int]]] = {}
        self.functions: list[FunctionType] = []
        self.secrets: dict[tuple[type, str], tuple[int, bool, bool, int]] = {}  # as `redeal` reads them
        self.variable_roots: list[int] = []
        self._types: dict[int, tuple[Any, Type]] = {}
        self._objects: dict[type, list[Any]] = collections.defaultdict(list)
        for owner in {definition.game_class, definition.player_class, *map(type, kinds)}:
            _check_is_plain(owner)
        self.column("number", lambda kind: 0)
        self.column("copies", lambda kind: kind.copies)
        self.player_field("role")

    def reserve(self, count: int = 1) -> int:
        self.state_size += count
        return self.state_size - count

    def game_field(self, name: str) -> Field:
        if name not in self.game_fields:
            self.game_fields[name] = self._field(self.reserve(), _attribute(name), [self.sample])
        return self.game_fields[name]

    def player_field(self, name: str) -> Field:
        if name not in self.player_fields:
            self.player_fields[name] = self._field(
                self.reserve(self.most_players), _attribute(name), self.sample.players
            )
        return self.player_fields[name]

    def column(self, key: Hashable, read: Callable[[Any], Any]) -> Field:
        """Something that is the same for every card of a kind, and lies in the rules."""
        if key not in self.columns:
            self.columns[key] = self._field(len(self.columns), read, self.kinds)
        return self.columns[key]

    def card_field(self, name: str) -> Field:
        """Something that each card holds for itself."""
        if name not in self.card_fields:
            if any(name in blank_state(type(kind)) and name not in vars(kind) for kind in self.kinds):
                raise Unsupported(
                    f"Each card has a list of its own in `{name}`. Keep a number there, or a pile in the game."
                )
            self.card_fields[name] = self._field(CARD_FIELDS + len(self.card_fields), _attribute(name), self.kinds)
            self._changed()
        return self.card_fields[name]

    def object_field(self, owner: type, name: str) -> Field:
        fields = self.object_fields[owner]
        if name not in fields:
            fields[name] = Field(len(fields), Cell(self._changed), _attribute(name), True)
            for each in list(self._objects[owner]):
                self._absorb(fields[name], each)
            self._changed()
        return fields[name]

    def constant(self, value: Any) -> tuple[int, Type]:
        """The slot of a list or the like from outside the game. It starts afresh in each game."""
        if id(value) not in self.constants:
            self.constants[id(value)] = self.reserve(), value, self.type_of(value)
        slot, _, kind = self.constants[id(value)]
        return slot, kind

    def word(self, word: Hashable) -> int:
        """The slot of its number in the rules. Numbers depend on the sheet, and so are not compiled in."""
        if word not in self.words:
            self.words[word], self.rules_size = self.rules_size, self.rules_size + 1
        return self.words[word]

    def word_table(self, key: Hashable, read: Callable[[Any], int]) -> int:
        """The slot that points to a table of a number for each word, with None's before the first."""
        if key not in self.word_tables:
            self.word_tables[key], self.rules_size = (self.rules_size, read), self.rules_size + 1
        return self.word_tables[key][0]

    def function_number(self, function: FunctionType) -> int:
        self.functions += [function] * (function not in self.functions)
        return self.functions.index(function)

    def type_of(self, value: Any) -> Type:
        if isinstance(value, Pile) and type(value) is not Pile:
            raise Unsupported(f"The class {type(value).__name__} extends Pile. Write its methods in the game's class.")
        for owner, simple in SIMPLE.items():
            if isinstance(value, owner):
                return simple
        if isinstance(value, FunctionType):
            return Type("function", of=(value,))
        if id(value) not in self._types:
            self._new_type(value)
        return self._types[id(value)][1]

    def _new_type(self, value: Any) -> None:
        contents: list[Any]
        of: type | None
        if isinstance(value, tuple) and 0 < len(value) <= LONGEST_TUPLE:
            kind, contents, of = "tuple", [[each] for each in value], type(value) if hasattr(value, "_fields") else None
        elif isinstance(value, list | tuple | range | set | frozenset):
            kind, contents, of = "set" if isinstance(value, set | frozenset) else "list", [value], None
        elif type(value) is dict or isinstance(value, collections.Counter):
            kind, contents, of = "dict", [value, value.values()], dict if type(value) is dict else collections.Counter
        elif self.is_own_class(type(value)):
            kind, contents, of = "object", [], type(value)
        else:
            raise Unsupported(f"This is a {type(value).__name__}. Use numbers, words, lists, tuples, sets or dicts.")
        made = Type(kind, tuple(Cell(self._changed) for _ in contents), of=of)
        self._types[id(value)] = value, made
        for cell, items in zip(made.cells, contents, strict=True):
            for item in items:
                cell.absorb(self.type_of(item))
        if kind == "object":
            self._objects[type(value)].append(value)
            for field in list(self.object_fields[type(value)].values()):
                self._absorb(field, value)

    def is_own_class(self, owner: type) -> bool:
        is_own = any(owner.__module__ == source.names.get("__name__") for source in self.definition.sources)
        if is_own and not issubclass(owner, tuple):
            _check_is_plain(owner)
        return is_own

    def _field(self, place: int, read: Callable[[Any], Any], owners: Sequence[Any]) -> Field:
        field = Field(place, Cell(self._changed), read, any(read(each) is ABSENT for each in owners))
        for each in owners:
            self._absorb(field, each)
        return field

    def _absorb(self, field: Field, owner: Any) -> None:
        if (value := field.read(owner)) is not ABSENT:
            field.cell.absorb(self.type_of(value))


def _attribute(name: str) -> Callable[[Any], Any]:
    return lambda owner: getattr(owner, name, ABSENT)


def _size(record: Any) -> int:
    return int(max(each.span.stop for each in fields_of(record).values()))


def _check_is_plain(owner: type) -> None:
    """Operators of the designer's own would be passed over, and so give other games."""
    for base in owner.__mro__:
        own = OPERATORS & vars(base).keys() if base not in (object, Card) else set()
        if dataclasses.is_dataclass(base) and not issubclass(owner, Card | Player | Game):
            own -= {"__eq__", "__setattr__"}
        if own:
            raise Unsupported(f"The class {base.__name__} has `{min(own)}`. Write an ordinary method, and call that.")
