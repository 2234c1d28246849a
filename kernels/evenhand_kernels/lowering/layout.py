"""Gives each field, column and constant of a game its place and its type, as the translation meets it."""

import collections
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, Flag
from types import FunctionType
from typing import Any

from evenhand_kernels.core.records import fields_of
from evenhand_kernels.language.cards import Card, Pile, Words, blank_state, piles_in
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.definition import Definition
from evenhand_kernels.language.game import Game, Player
from evenhand_kernels.language.sheets import Deck
from evenhand_kernels.lowering import types
from evenhand_kernels.lowering.runtime.slots import CARD_FIELDS, Machine, Tables
from evenhand_kernels.lowering.types import Cell, DefaultDict, Type, Unsupported, family_of

ABSENT: Any = object()
LONGEST_TUPLE = 12  # a longer one is taken as a list
MOST_KEYWORDS = 62
RANK = "rank"  # the table that puts words in the order of the alphabet
CLASS = "__class__"  # the field that tells the classes of a family apart
PASSED_OVER = re.compile(  # special methods that compiled play would not call
    r"__(eq|ne|[lg][te]|bool|len|iter|contains|getitem|[gs]etattr|getattribute|[ir]?(add|sub|mul)|call|new)__"
)
SIMPLE = {Card: types.CARD, Pile: types.PILE, Player: types.PLAYER, Game: types.GAME, Words: types.WORDS}
SIMPLE |= {bool: types.BOOL, int: types.INT, float: types.FLOAT, str: types.WORD, type(None): types.NOTHING}


@dataclass
class Field:
    place: int
    cell: Cell
    read: Callable[[Any], Any]  # its value in a game, a player, a card or an object; or ABSENT
    may_be_absent: bool
    is_written: bool = False  # by play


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
        self.card_attributes: dict[str, list[Any]] = {}  # by name: each method that it is, ABSENT, or None for a value
        self.columns: dict[Hashable, Field] = {}
        self.object_fields: dict[type, dict[str, Field]] = collections.defaultdict(dict)
        self.constants: dict[int, tuple[int, Any, Type]] = {}
        self.words: dict[Hashable, int] = {}
        self.secrets: dict[tuple[type, str], tuple[int, bool, bool, int, int]] = {}  # as `redeal` reads them
        self.start_words: dict[int, int] = {}  # by slot
        self._secret_nones: dict[int, int] = {}
        self.word_tables: dict[Hashable, tuple[int, Callable[[Any], Any]]] = {}
        self.functions: list[Hashable] = []
        self.classes: list[type] = []
        self.enums: list[type[Enum]] = []
        self.variable_roots: list[int] = []
        self.changing: set[Cell] = set()  # those of the lists, sets and dicts that play changes
        self.face_down: set[Cell] = set()  # those of the lists whose order nobody knows
        self.deck_type = Type("list", (Cell(changed, types.CARD),), of=DeckList, frozen=True)
        self._types: dict[int, tuple[Any, Type]] = {}
        self._objects: dict[type, list[Any]] = collections.defaultdict(list)
        self._items: dict[Hashable, list[Any]] = {}
        self._shared: dict[int, object] = {}
        for names in (*(source.names for source in definition.sources), *map(vars, kinds)):
            self._share([value for name, value in names.items() if not name.startswith("__")])
        for owner in {definition.game_class, definition.player_class, *map(type, kinds)}:
            _check_is_plain(owner)
        self.column("the kind's number", lambda kind: 0)  # a name that no field can have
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

    def secret_none(self, secret: Field) -> int:
        """The first of the slots that say, for each owner, whether a secret may be None."""
        if secret.place not in self._secret_nones:
            self._secret_nones[secret.place] = self.reserve(self.most_players)
        return self._secret_nones[secret.place]

    def column(self, key: Hashable, read: Callable[[Any], Any]) -> Field:
        """Something that is the same for every card of a kind, and lies in the rules."""
        if key not in self.columns:
            self.columns[key] = self._field(len(self.columns), read, self.kinds)
        return self.columns[key]

    def card_field(self, name: str) -> Field:
        """Something that each card holds for itself."""
        if name not in self.card_fields:
            if any(piles_in(blank_state(type(kind)).get(name)) for kind in self.kinds):
                raise Unsupported(f"Each card has a pile of its own in `{name}`. Keep a list of cards there.")
            self.card_fields[name] = self._field(CARD_FIELDS + len(self.card_fields), _attribute(name), self.kinds)
            self._changed()
        return self.card_fields[name]

    def object_field(self, owner: type, name: str) -> Field:
        fields = self.object_fields[family_of(owner)]
        if name not in fields:
            read = (lambda each: self.class_number(type(each))) if name == CLASS else _attribute(name)
            fields[name] = Field(len(fields), Cell(self._changed), read, True)
            for each in list(self._objects[family_of(owner)]):
                self._absorb(fields[name], each)
            self._changed()
        return fields[name]

    def may_change(self, kind: Type) -> bool:
        """Whether play may change what such a value holds, as far as the rules have been read."""
        if kind.other.kind == "object":
            return any(each.is_written for each in self.object_fields[family_of(kind.of[0])].values())
        return not {cell.root for cell in self.changing}.isdisjoint(cell.root for cell in kind.cells)

    def constant(self, value: Any) -> tuple[int, Type]:
        """The slot of a list or the like from outside the game. It starts afresh in each game."""
        if id(value) not in self.constants:
            self._share(value)
            self.constants[id(value)] = self.reserve(), value, self.type_of(value)
        slot, _, kind = self.constants[id(value)]
        return slot, kind

    def items_in(self, constant: Any) -> list[Any]:
        """The letters of a text, or the members of an Enum. It is the same list every time."""
        return self._items.setdefault(constant, list(constant))

    def word(self, word: Hashable) -> int:
        """The slot of its number in the rules. Numbers depend on the sheet, and so are not compiled in."""
        if word not in self.words:
            self.type_of(word)
            self.words[word], self.rules_size = self.rules_size, self.rules_size + 1
        return self.words[word]

    def word_table(self, key: Hashable, read: Callable[[Any], Any]) -> int:
        """The slot that points to a table of a number for each word, with None's before the first."""
        if key not in self.word_tables:
            self.word_tables[key], self.rules_size = (self.rules_size, read), self.rules_size + 1
        return self.word_tables[key][0]

    def function_number(self, function: Hashable) -> int:
        self.functions += [function] * (function not in self.functions)
        return self.functions.index(function)

    def class_number(self, owner: type) -> int:
        self.classes += [owner] * (owner not in self.classes)
        return self.classes.index(owner)

    def type_of(self, value: Any) -> Type:
        if isinstance(value, Pile) and type(value) is not Pile:
            raise Unsupported(f"The class {type(value).__name__} extends Pile. Write its methods in the game's class.")
        if isinstance(value, Enum) and type(value) not in self.enums:
            _check_is_plain(type(value))
            self.enums.append(type(value))
            self._changed()
        if not isinstance(value, Card | Player | Game | Enum):
            self.is_own_class(type(value))
        if isinstance(value, Enum) and not isinstance(value, int):
            return Type("word", of=(type(value),))
        for owner, simple in SIMPLE.items():
            if isinstance(value, owner):
                return simple
        if isinstance(value, DeckList):
            return self.deck_type
        if isinstance(value, FunctionType):
            return Type("function", of=(value,))
        # Python may let equal tuples be one, though they have nothing to do with each other.
        if isinstance(value, tuple) and (hasattr(value, "_fields") or 0 < len(value) <= LONGEST_TUPLE):
            cells = tuple(Cell(self._changed, self.type_of(each)) for each in value)
            return Type("tuple", cells, of=type(value) if hasattr(value, "_fields") else None)
        if id(value) not in self._types or (isinstance(value, tuple) and not value):
            return self._new_type(value)
        return self._types[id(value)][1]

    def _new_type(self, value: Any) -> Type:
        contents: list[Any]
        of: Any = None
        if isinstance(value, list | tuple | range | set | frozenset):
            kind, contents = "set" if isinstance(value, set | frozenset) else "list", [value]
        elif isinstance(value, collections.deque) and value.maxlen is None:
            kind, contents, of = "list", [value], collections.deque
        elif isinstance(value, collections.defaultdict):
            kind, contents, of = "dict", [value, value.values()], DefaultDict(value.default_factory)
        elif type(value) is dict or isinstance(value, collections.Counter):
            kind, contents, of = "dict", [value, value.values()], dict if type(value) is dict else collections.Counter
        elif self.is_own_class(type(value)):
            kind, contents, of = "object", [], (type(value),)
        else:
            raise Unsupported(f"This is a {type(value).__name__}. Use numbers, words, lists, tuples, sets or dicts.")
        is_fixed = isinstance(value, tuple | range | frozenset)
        cells = tuple(Cell(self._changed) for _ in contents)
        made = Type(kind, cells, of=of, frozen=is_fixed, shared=id(value) in self._shared and not is_fixed)
        self._types[id(value)] = value, made
        for cell, items in zip(made.cells, contents, strict=True):
            for item in items:
                cell.absorb(self.type_of(item))
        if kind == "object":
            self._objects[family_of(type(value))].append(value)
            for field in list(self.object_fields[family_of(type(value))].values()):
                self._absorb(field, value)
        return made

    def is_own_class(self, owner: type) -> bool:
        if is_own := self._is_declared(owner):
            _check_is_plain(owner)
        return is_own

    def _is_declared(self, owner: type) -> bool:
        return any(owner.__module__ == source.names.get("__name__") for source in self.definition.sources)

    def _share(self, value: Any) -> None:
        """Note that this, and all that it holds, is the same in every game."""
        if id(value) not in self._shared and not isinstance(value, Deck | Card):
            self._shared[id(value)] = value
            if self._is_declared(type(value)) and not isinstance(value, tuple):
                value = getattr(value, "__dict__", None)
            value = [*value, *value.values()] if isinstance(value, dict) else value
            for each in value if isinstance(value, list | tuple | collections.deque) else ():
                self._share(each)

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


def is_generated(method: object) -> bool:
    """By `dataclass` or `NamedTuple`, and so not the designer's own."""
    code = getattr(getattr(method, "__func__", method), "__code__", None)
    return code is not None and code.co_filename == "<string>"


def _check_is_plain(owner: type) -> None:
    """Operators of the designer's own would be passed over, and so give other games."""
    is_named = issubclass(owner, Enum) or hasattr(owner, "_fields")
    if issubclass(owner, Flag) or (issubclass(owner, list | tuple | set | dict | int | str) and not is_named):
        raise Unsupported(
            f"The class {owner.__name__} extends {owner.__bases__[0].__name__}. Use a plain list, pile, set or dict, "
            "and write its methods as functions."
        )
    is_of_the_language = issubclass(owner, Card | Player | Game)
    for base in owner.__mro__:
        if base.__module__ in ("builtins", "enum", "typing") or base is Card:
            continue
        for name, method in vars(base).items():
            is_known = (is_generated(method) and not is_of_the_language) or (
                name == "__new__" and issubclass(base, Enum)
            )
            if PASSED_OVER.fullmatch(name) and not is_known:
                raise Unsupported(f"The class {base.__name__} has `{name}`. Write an ordinary method, and call that.")
