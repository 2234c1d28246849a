"""Chooses how to show a value, from its type and from what it is in a new game."""

import collections
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand_kernels.lowering.layout import ABSENT, Field, Layout
from evenhand_kernels.lowering.runtime import view
from evenhand_kernels.lowering.senses import nodes
from evenhand_kernels.lowering.senses.labels import Labels, name_of
from evenhand_kernels.lowering.senses.nodes import Fields, Member, Node
from evenhand_kernels.lowering.types import Type, family_of

NAMED = {"word": view.BY_WORD, "player": view.BY_PLAYER, "card": view.BY_CARD}
CONTAINERS = ("list", "set", "dict", "pile")
MOST_ITEMS, MOST_ROWS = 128, 16  # shown of a list that may grow; and of a list of lists, and of each row
MOST_WORDS, MOST_DEPTH = 2048, 4  # of one value
NUMBERS_COUNTED = 32


@dataclass(frozen=True)
class Place:
    """What is known of somewhere that holds a value, besides its type."""

    starts: Sequence[Any] = ()  # the values that a new game has there
    is_fixed: bool = False  # it holds the same thing throughout, though that thing may change
    is_players: bool = False
    most_items: int = MOST_ITEMS
    depth: int = 0

    def within(self, starts: Iterable[Any], may_change: bool) -> "Place":
        return replace(self, starts=list(starts), is_fixed=self.is_fixed and not may_change, depth=self.depth + 1)

    def field(self, field: Field) -> "Place":
        return self.within(map(field.read, self.starts), field.is_written)


def side_by_side(named: Iterable[tuple[str, int, Node | None]], offset: int = 0) -> Fields:
    members = []
    for name, index, node in named:
        if node:
            members.append(Member(name, index, node, offset))
            offset += node.size
    return Fields(members)


class Shapes:
    def __init__(self, layout: Layout, labels: Labels) -> None:
        self._layout, self._rooms = layout, labels.rooms
        self._changing, self._face_down = ({cell.root for cell in each} for each in (layout.changing, layout.face_down))
        fields = layout.card_fields.items()
        self._card_fields = {name: each for name, each in fields if each.is_written or self._may_change(each.cell.type)}

    def node_for(self, kind: Type, place: Place) -> Node | None:
        """None if there is nothing to show."""
        starts = [each for each in place.starts if each is not None and each is not ABSENT]
        place = replace(place, starts=[each for each in starts if not isinstance(each, str)])
        node = self._sure_node(kind.other, place) if place.depth <= MOST_DEPTH else None
        is_flagged = kind.is_mixed or (kind.optional and kind.kind not in (*NAMED, *CONTAINERS))
        return nodes.Maybe(node, kind.is_mixed) if node and is_flagged else node

    def named(self, by: int) -> Node:
        return nodes.Named(by, self._rooms[by])

    def _sure_node(self, kind: Type, place: Place) -> Node | None:
        match kind.kind:
            case "pile":
                return self._pile(place)
            case "list" if kind.cells[0].root in self._face_down:
                node = self._list(kind.item, (), range, replace(place, is_fixed=False), may_change=True)
                return replace(node, names=()) if isinstance(node, nodes.Items) else None
            case "list":
                return self._list(kind.item, place.starts, range, place, self._may_change(kind))
            case "set":
                return self._set(kind, place)
            case "dict":
                return self._dict(kind, place)
            case "tuple" | "object":
                fields = side_by_side(self._members(kind, place))
                return nodes.Record(fields) if 0 < fields.size <= MOST_WORDS else None
            case _ if place.is_fixed:
                return None
            case "target":
                card = self._card() if self._card_fields else self.named(view.BY_CARD)
                return nodes.Target(self.named(view.BY_PLAYER), card)
            case "card" if self._card_fields:
                return self._card()
            case "word" | "player" | "card":
                return self.named(NAMED[kind.kind])
            case "int" | "truth" | "function":
                return nodes.Number()
        return {"float": nodes.Fraction(), "words": nodes.Keywords()}.get(kind.kind)

    def _may_change(self, kind: Type) -> bool:
        return any(cell.root in self._changing for cell in kind.cells)

    def _members(self, kind: Type, place: Place) -> Iterable[tuple[str, int, Node | None]]:
        if kind.kind == "object":
            for name, field in self._layout.object_fields[family_of(kind.of[0])].items():
                yield f".{name}", field.place, self.node_for(field.cell.type, place.field(field))
        for index, cell in enumerate(kind.cells):
            within = place.within((each[index] for each in place.starts), may_change=False)
            yield f"[{index}]", index, self.node_for(cell.type, within)

    def _card(self) -> Node:
        plain = [(name, each) for name, each in self._card_fields.items() if not each.cell.type.in_heap]
        members = ((f".{name}", each.place, self.node_for(each.cell.type, Place())) for name, each in plain)
        return nodes.CardWithFields(self._rooms[view.BY_CARD], side_by_side(members))

    def _pile(self, place: Place) -> Node:
        sums = []
        for name, field in self._card_fields.items():
            kind = field.cell.type.kind
            how = {"int": view.SUM, "list": view.LENGTHS, "set": view.LENGTHS}.get(kind, view.HOW_MANY_SET)
            sums.append((name, field.place, how))
            sums += [(f"{name} is +0", field.place, view.HOW_MANY_OWN)] * (kind == "player")
        return nodes.Cards(self._rooms[view.BY_CARD] - 1, sums, not place.is_players)

    def _list(self, item: Type, lists: Sequence[Any], names: Any, place: Place, may_change: bool) -> Node | None:
        has_rows = item.other.kind in CONTAINERS
        inner = place.within((each for own in lists for each in own), may_change)
        node = self.node_for(item, replace(inner, most_items=MOST_ROWS))
        if node is None:
            return None
        room = max(map(len, lists), default=0)
        if not inner.is_fixed:
            room = max(room, MOST_ROWS if has_rows else place.most_items)
        by = _key_of(item)
        is_a_bag = by in (view.BY_WORD, view.BY_CARD, view.BY_NUMBER) and place.most_items > MOST_ROWS
        keys = (NUMBERS_COUNTED if by == view.BY_NUMBER else self._rooms[by]) if by is not None and is_a_bag else 0
        return nodes.Items(names(min(room, MOST_WORDS // node.size)), node, by or 0, keys)

    def _set(self, kind: Type, place: Place) -> Node | None:
        """Other sets are left out, as their order could tell in which order their members came."""
        by = _key_of(kind.item)
        is_fixed = place.is_fixed and not self._may_change(kind)
        return None if by is None or is_fixed else nodes.Keyed(by, self._rooms[by])

    def _dict(self, kind: Type, place: Place) -> Node | None:
        (key, value), may_change = (cell.type for cell in kind.cells), self._may_change(kind)
        values, by = [list(each.values()) for each in place.starts], _key_of(key)
        keys = {tuple(map(name_of, each)) for each in place.starts}
        if place.is_fixed and not may_change and len(keys) == 1 and by not in (None, view.BY_PLAYER):
            names = keys.pop()
            columns = [("", 1, self._list(value, values, lambda room: names[:room], place, may_change))]
        else:
            inner = place.within((each for own in values for each in own), may_change)
            node = self.node_for(value, replace(inner, most_items=MOST_ROWS))
            if node and by is not None and self._rooms[by] * node.size <= MOST_WORDS:
                return nodes.Keyed(by, self._rooms[by], node, shows_keys=kind.of is not collections.Counter)
            columns = [
                (".keys()", 0, self._list(key, place.starts, range, place, may_change)),
                (".values()", 1, self._list(value, values, range, place, may_change)),
            ]
        fields = side_by_side(columns)
        return nodes.Record(fields) if fields.members else None


def _key_of(kind: Type) -> int | None:
    """How values of this type are numbered, if they can be."""
    kind = kind.other
    if kind.kind == "tuple" and [cell.type.kind for cell in kind.cells] == ["int", "int"]:
        return view.BY_SQUARE
    return view.BY_NUMBER if kind.kind == "int" else NAMED.get(kind.kind)
