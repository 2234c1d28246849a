"""Fills the rules of a lowered game: its words, its card columns, and an image of the state as a new game has it."""

from collections import deque
from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from evenhand_kernels.core.memory import as_bits
from evenhand_kernels.language.cards import Card, Pile, Words, blank_state, piles_in
from evenhand_kernels.language.decks import DeckList
from evenhand_kernels.language.game import Game
from evenhand_kernels.lowering.layout import ABSENT, MOST_KEYWORDS, RANK, Field, Layout
from evenhand_kernels.lowering.runtime import slots
from evenhand_kernels.lowering.runtime.heap import LITTER, flipped
from evenhand_kernels.lowering.runtime.slots import HEAD, MISSING, NONE
from evenhand_kernels.lowering.types import CARD, PILE, PLAYER, WORD, Type, family_of, list_shape, shape_of

PILE_ROOM = 128  # at most, to start with
FITS: dict[str, Any] = {
    "int": int,
    "float": int | float,
    "word": str | Enum,
    "words": Words,
    "card": Card,
    "pile": Pile,
}
FITS |= {"list": list | tuple | range | deque, "tuple": tuple, "set": set | frozenset, "dict": dict, "unknown": ()}


class Image:
    def __init__(self, layout: Layout, game: Game, kinds: Sequence[Card], tallies: int) -> None:
        self.layout, self.game, self.kinds = layout, game, kinds
        self.players: list[Any] = game._referee.seats
        self.state = [0] * (layout.state_size + tallies * len(self.players) * len(kinds))
        self.table = [0] * layout.rules_size
        self.table[slots.HEAP_START] = len(self.state)
        self.words: dict[Any, int] = {word: number for number, word in enumerate(["", *keywords_of(kinds)])}
        self._places: dict[int, int] = {}
        self._kept: list[object] = []  # so that no `id` is used twice
        self.piles: list[Pile] = []
        self._cards: list[int] = []
        self._card_fields_end = slots.CARD_FIELDS + len(layout.card_fields)
        self._watchers = _watchers(self.players)
        self._rows = {id(kind): self._add_row(number, kind) for number, kind in enumerate(kinds)}

    def rules_words(self, kinds_of_move: Sequence[str]) -> list[int]:
        """All of them, from the first. The core's own fields are left at 0."""
        layout, table = self.layout, self.table
        self._fill_state()
        for word, slot in layout.words.items():
            table[slot] = self._word(word, WORD)
        self._point(slots.AVOIDABLE, [len(kinds_of_move), *(self._word(word, WORD) for word in kinds_of_move)])
        piles = [each.place for each in layout.player_fields.values() if each.cell.type.kind == "pile"]
        self._point(slots.PILE_FIELDS, [len(piles), *piles])
        self._point(slots.SECRETS, [len(layout.secrets), *(word for each in layout.secrets.values() for word in each)])
        self._add_decks()
        roots = self._roots()
        self._point(slots.ROOTS, [len(roots), *roots])
        self._fill_word_tables()
        table[slots.CARD_FIELDS_END], table[slots.CARD_SIZE] = self._card_fields_end, self._card_size
        table[slots.CARD_LISTS] = 1 << slots.PILE | sum(
            each.cell.type.in_heap << each.place for each in layout.card_fields.values()
        )
        own_lists = {name for kind in self.kinds for name in blank_state(type(kind)) if name not in vars(kind)}
        table[slots.OWN_LISTS] = sum(1 << each.place for name, each in layout.card_fields.items() if name in own_lists)
        table[slots.ROLE_SLOT], table[slots.IMAGE_SIZE] = layout.player_field("role").place, len(self.state)
        table[slots.ROLE_IS_A_CARD] = int(layout.player_field("role").cell.type.kind == "card")
        self._point(slots.IMAGE, self.state)
        if self.state[slots.USED] > slots.HEAP_END // 2 or len(table) > slots.RULES_WORDS:
            raise ValueError("its lists and tables are too large before play has even begun.")
        return table

    @property
    def _card_size(self) -> int:
        return self._card_fields_end + self.layout.most_players

    def _point(self, slot: int, words: Sequence[int]) -> None:
        self.table[slot] = len(self.table)
        self.table += words

    def _add_decks(self) -> None:
        pairings, starts = self.game._referee.pairings, []
        for name, cards in pairings.builds:
            starts.append(len(self.table))
            self.table += [self._word(name, WORD), len(cards), *cards]
        self._point(slots.BUILDS, [len(starts), *starts])
        self._point(slots.DEALS, [len(pairings.deals), *(deck for deal in pairings.deals for deck in deal)])
        self._point(slots.POOL, [len(pairings.pool), *pairings.pool])

    def _add_row(self, number: int, kind: Card) -> int:
        row = len(self.table)
        self.table += [number, *(self._field(each, kind) for each in list(self.layout.columns.values())[1:])]
        return row

    def _fill_state(self) -> None:
        layout, state = self.layout, self.state
        state[slots.KINDS] = self._new(slots.LISTS, [self._word(kind, CARD) for kind in self.kinds])
        for field in layout.game_fields.values():
            state[field.place] = self._field(field, self.game)
        for field in layout.player_fields.values():
            for seat, player in enumerate(self.players):
                state[field.place + seat] = self._field(field, player)
        for slot, word in layout.start_words.items():
            state[slot] = word
        for slot, value, kind in layout.constants.values():
            state[slot] = self._word(value, kind)
        state[slots.CARDS], state[slots.HAS_COPIES] = self._new(slots.LISTS, self._cards), int(bool(self._cards))
        state[slots.PILES] = self._new(slots.LISTS, [self._places[id(pile)] for pile in self.piles])
        state[slots.SAVED_LISTS], state[slots.FACE_DOWN] = self._new(slots.LISTS, []), self._new(slots.LISTS, [])
        state[slots.SAVED_NUMBERS], state[slots.SPARE_ROLES] = (
            self._new(slots.NUMBERS, []),
            self._new(slots.NUMBERS, []),
        )
        # The room of an empty pile lies past the image, so that nothing is copied into it.
        used, room = (
            len(state),
            min(sum(max(kind.copies, 0) for kind in self.kinds), PILE_ROOM, 8192 // max(len(self.piles), 1)),
        )
        for pile in (self._places[id(each)] for each in self.piles if not each):
            state[pile + slots.ITEMS], state[pile + slots.ROOM] = used, room
            used += room + 1
        state[slots.USED], state[slots.COLLECT_AT] = used, used + LITTER

    def _roots(self) -> list[int]:
        layout = self.layout
        roots = [
            *slots.LIST_SLOTS,
            *layout.variable_roots,
            *(slot for slot, _, kind in layout.constants.values() if kind.in_heap),
        ]
        roots += [each.place for each in layout.game_fields.values() if each.cell.type.in_heap]
        fields = [each for each in layout.player_fields.values() if each.cell.type.in_heap]
        return roots + [each.place + seat for each in fields for seat in range(len(self.players))]

    def _fill_word_tables(self) -> None:
        """A table may give a word, such as the same in capitals, which then needs its own place in each table."""
        members = {member: member for enum in self.layout.enums for member in enum}  # one may be equal to a text
        found: dict[Any, list[int]] = {key: [] for key in self.layout.word_tables}
        for member in members:
            self._word(member, WORD)
        done = 0
        while words := [None, *self.words][done:]:
            done += len(words)
            for key, (_, read) in self.layout.word_tables.items():
                found[key] += [self._entry(read, members.get(word, word)) for word in words]  # type: ignore[arg-type]
        ranks: dict[Any, int] = {
            word: rank for rank, word in enumerate(sorted(each for each in self.words if isinstance(each, str)))
        }
        found[RANK] = [ranks.get(word, MISSING) for word in [None, *self.words]]
        for key, (slot, _) in self.layout.word_tables.items():
            self._point(slot, found[key])
            self.table[slot] += 1

    def _entry(self, read: Callable[[Any], Any], word: Any) -> int:
        try:
            found = read(word)
        except (AttributeError, LookupError, TypeError, ValueError):
            return MISSING
        return NONE if found is None else int(found) if isinstance(found, int) else self._word(found, WORD)

    def _field(self, field: Field, owner: Any) -> int:
        return MISSING if (value := field.read(owner)) is ABSENT else self._word(value, field.cell.type)

    def _word(self, value: Any, kind: Type) -> int:
        if kind.is_mixed:
            return flipped(self._word(value, WORD)) if isinstance(value, str) else self._word(value, kind.other)
        if kind.kind == "target" and value is not None:
            return self._word(value, CARD if isinstance(value, Card) else PLAYER)
        if (not kind.optional) if value is None else not isinstance(value, FITS.get(kind.kind, object)):
            raise ValueError(
                f"a field starts as {value!r}, and with the default options as a {kind}. Keep to one kind."
            )
        if kind.kind == "float":
            return as_bits(float(NONE if value is None else value))
        if value is None:
            return NONE
        if kind.in_heap:
            is_placed = id(value) in self._places and not isinstance(value, tuple)  # one tuple may have two types
            return self._places[id(value)] if is_placed else self._place(value, kind)
        if kind.kind == "word":
            return self.words.setdefault(value, len(self.words))
        if kind.kind == "words":
            return sum(1 << self.words[word] for word in value)
        if kind.kind == "function":
            return self.layout.function_number(value)
        return 0 if kind.kind == "game" else value.seat if kind.kind == "player" else int(value)

    def _place(self, value: Any, kind: Type) -> int:
        if isinstance(value, Card):
            return self._place_card(value)
        if isinstance(value, Pile):
            self.piles.append(value)
            kind = PILE
        contents: list[tuple[Any, Type]]
        if kind.kind == "dict":
            contents = [
                (list(each), Type("list", (cell,)))
                for each, cell in zip((value, value.values()), kind.cells, strict=True)
            ]
        elif kind.kind == "object":
            contents = [
                (each.read(value), each.cell.type)
                for each in self.layout.object_fields[family_of(type(value))].values()
            ]
        elif kind.kind == "tuple":
            contents = list(zip(value, (cell.type for cell in kind.cells), strict=True))
        else:
            contents = [(each, kind.item) for each in (sorted(value, key=repr) if kind.kind == "set" else value)]
        shape = (
            list_shape(kind.item) if kind.kind in ("list", "set", "pile") else shape_of(*(each for _, each in contents))
        )
        place = self._places[id(value)] = self._new(shape, [0] * len(contents))
        self._kept.append(contents)
        if isinstance(value, Pile | DeckList):
            label = self._watchers(value) if isinstance(value, Pile) else self._word(value.name, WORD)
            self.state[place + slots.WATCHERS] = label
        for index, (item, item_kind) in enumerate(contents):
            self.state[place + HEAD + index] = MISSING if item is ABSENT else self._word(item, item_kind)
        return place

    def _place_card(self, card: Card) -> int:
        if id(card.kind) not in self._rows:
            raise ValueError(f"the card {card} is made in `__init__`. Declare it in the game's class.")
        place = self._places[id(card)] = len(self.state)
        self.state += [slots.A_CARD, self._rows[id(card.kind)], *[0] * (self._card_size - 2)]
        self._cards += [place] * (card.kind is not card)
        self.state[place + slots.PILE] = self._word(card.pile, PILE.or_none)
        for field in self.layout.card_fields.values():
            self.state[place + field.place] = self._field(field, card)
        return place

    def _new(self, shape: int, items: Sequence[int]) -> int:
        place = len(self.state)
        self.state += [shape, len(items), len(items), place + HEAD, 0, *items]
        return place


def keywords_of(kinds: Sequence[Card]) -> list[str]:
    """They get the first numbers, so that a set of them fits one word."""
    found = sorted(
        {word for kind in kinds for value in vars(kind).values() if isinstance(value, Words) for word in value}
    )
    if len(found) > MOST_KEYWORDS:
        raise ValueError(
            f"its cards have {len(found)} different keywords, and compiled play takes up to {MOST_KEYWORDS}."
        )
    return found


def _watchers(players: Sequence[Any]) -> Any:
    owners = {id(pile): player.seat for player in players for pile in piles_in(list(vars(player).values()))}

    def watchers(pile: Pile) -> int:
        if pile.seen_by == "owner" and id(pile) in owners:
            return int(1 << owners[id(pile)])
        return slots.EVERYBODY if pile.seen_by == "all" else 0

    return watchers
