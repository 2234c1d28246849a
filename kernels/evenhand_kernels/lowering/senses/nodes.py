"""The ways to show a value. Each node takes `size` words of the view, and tells `look` how to fill them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenhand_kernels.core.senses import Feature, Label
from evenhand_kernels.lowering.runtime import view
from evenhand_kernels.lowering.runtime.slots import HEAP_END
from evenhand_kernels.lowering.runtime.view import PILE_BOTTOM, PILE_COUNTS, PILE_SIZE, PILE_TOP, SET_BITS
from evenhand_kernels.lowering.senses.labels import NONE, Labels

LANES = 8  # counts in a word


@dataclass(frozen=True)
class Spot:
    """Where in the view a node's words lie, and what they are called."""

    labels: Labels
    name: str
    start: int

    def within(self, suffix: str, offset: int) -> "Spot":
        return Spot(self.labels, self.name + suffix, self.start + offset)

    def feature(self, form: Any, labels: Sequence[Label] = (), group: str = "") -> Feature:
        return Feature(self.name, [HEAP_END + self.start] * self.labels.rooms[view.BY_PLAYER], form, labels, group)

    def label(self, by: int) -> Feature:
        return self.feature("label", [NONE, *self.labels.by[by]])

    def packed(self, form: str, labels: Sequence[Label], offset: int) -> Iterator[Feature]:
        width = LANES if form == "counts" else SET_BITS
        for word, first in enumerate(range(0, len(labels), width)):
            spot = self.within(f": {form} {word + 1}", offset + word)
            yield spot.feature(form, labels[first : first + width], self.name)


class Node:
    @property
    def size(self) -> int:
        return 1

    def code(self, table: list[int]) -> Sequence[int]:
        """Its words in the rules. Those of the nodes within it are added to the table."""
        raise NotImplementedError

    def features(self, spot: Spot) -> Iterator[Feature]:
        raise NotImplementedError

    def add_to(self, table: list[int]) -> int:
        code = self.code(table)
        table += code
        return len(table) - len(code)


class Number(Node):
    def code(self, table: list[int]) -> Sequence[int]:
        return [view.NUMBER]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.feature("number")


class Keywords(Number):
    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.feature("set", spot.labels.by[view.BY_WORD][:63])


class Fraction(Node):
    def code(self, table: list[int]) -> Sequence[int]:
        return [view.FRACTION]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.feature("float")


@dataclass
class Named(Node):
    """A word, a player or a card."""

    by: int
    room: int

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.LABEL, self.by, self.room]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.label(self.by)


@dataclass
class Maybe(Node):
    """Whether it is None, or which word it is; and then the value, if it is neither."""

    value: Node
    is_mixed: bool

    @property
    def size(self) -> int:
        return 1 + self.value.size

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.MAYBE, self.value.add_to(table), int(self.is_mixed)]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.feature("label", [NONE, Label("a value"), *(spot.labels.by[view.BY_WORD] if self.is_mixed else ())])
        yield from self.value.features(spot.within(": value", 1))


@dataclass(frozen=True)
class Member:
    name: str
    index: int  # from the address that its owner stands for
    node: Node
    offset: int  # among its owner's words in the view


@dataclass
class Fields(Node):
    members: Sequence[Member]

    @cached_property
    def size(self) -> int:
        return max((each.offset + each.node.size for each in self.members), default=0)

    def code(self, table: list[int]) -> Sequence[int]:
        rows = [(each.index, each.node.add_to(table), each.offset) for each in self.members]
        return [view.FIELDS, len(rows), *(word for row in rows for word in row)]

    def features(self, spot: Spot) -> Iterator[Feature]:
        for each in self.members:
            yield from each.node.features(spot.within(each.name, each.offset))


@dataclass
class Record(Node):
    """A tuple or an object."""

    fields: Fields

    @property
    def size(self) -> int:
        return self.fields.size

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.RECORD, self.fields.add_to(table)]

    def features(self, spot: Spot) -> Iterator[Feature]:
        return self.fields.features(spot)


@dataclass
class CardWithFields(Node):
    room: int
    fields: Fields

    @property
    def size(self) -> int:
        return 1 + self.fields.size

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.CARD, view.BY_CARD, self.room, self.fields.add_to(table)]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.label(view.BY_CARD)
        yield from self.fields.features(spot.within("", 1))


@dataclass
class Target(Node):
    """A player, or else a card."""

    player: Node
    card: Node

    @property
    def size(self) -> int:
        return 1 + self.card.size

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.TARGET, self.player.add_to(table), self.card.add_to(table)]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield from self.player.features(spot.within(": player", 0))
        yield from self.card.features(spot.within(": card", 1))


@dataclass
class Cards(Node):
    """A pile."""

    kinds: int
    sums: Sequence[tuple[str, int, int]]  # a name, a card's field, and how it is added up
    shows_bottom: bool

    @property
    def size(self) -> int:
        return PILE_COUNTS + _words_for(self.kinds, LANES) + len(self.sums)

    def code(self, table: list[int]) -> Sequence[int]:
        sums = (word for _, *row in self.sums for word in row)
        return [view.PILE, view.SMALL_PILE * self.shows_bottom, self.size - len(self.sums), len(self.sums), *sums]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.within(": size", PILE_SIZE).feature("number")
        yield spot.within(": top", PILE_TOP).label(view.BY_CARD)
        if self.shows_bottom:
            yield spot.within(": bottom", PILE_BOTTOM).label(view.BY_CARD)
        yield from spot.packed("counts", spot.labels.by[view.BY_CARD][1:], PILE_COUNTS)
        for offset, (name, _, _) in enumerate(self.sums, self.size - len(self.sums)):
            yield spot.within(f": {name}", offset).feature("number")


@dataclass
class Items(Node):
    """A list: its length, its first items, and how many it has of each of the first `keys` values."""

    names: Sequence[object]  # of the places that are shown
    item: Node
    by: int = 0
    keys: int = 0

    @property
    def size(self) -> int:
        return 1 + len(self.names) * self.item.size + _words_for(self.keys, LANES)

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.LIST, len(self.names), self.item.add_to(table), self.item.size, self.by, self.keys]

    def features(self, spot: Spot) -> Iterator[Feature]:
        yield spot.within(": length", 0).feature("number")
        for place, name in enumerate(self.names):
            yield from self.item.features(spot.within(f"[{name}]", 1 + place * self.item.size))
        yield from spot.packed("counts", spot.labels.by[self.by][: self.keys], 1 + len(self.names) * self.item.size)


@dataclass
class Keyed(Node):
    """A dict, with a place for the value of each possible key; or, with no `item`, a set."""

    by: int
    room: int
    item: Node | None = None
    shows_keys: bool = True

    @property
    def size(self) -> int:
        return self.room * self._item_size + _words_for(self.room, SET_BITS)

    @property
    def _item_size(self) -> int:
        return self.item.size if self.item else 0

    def code(self, table: list[int]) -> Sequence[int]:
        return [view.KEYED, self.by, self.room, self.item.add_to(table) if self.item else 0, self._item_size]

    def features(self, spot: Spot) -> Iterator[Feature]:
        keys = spot.labels.by[self.by]
        for place, key in enumerate(keys):
            yield from self.item.features(spot.within(f"[{key.name}]", place * self.item.size)) if self.item else ()
        if self.shows_keys:
            yield from spot.packed("set", keys, self.room * self._item_size)


def _words_for(count: int, width: int) -> int:
    return -(-count // width)
