"""A card class's columns, and how the cells of a sheet become its kinds of card and their options."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, get_origin

from evenhand_kernels.core.options import ANY_NUMBER, Option, Value
from evenhand_kernels.errors import InputError
from evenhand_kernels.language.cards import Card, Words
from evenhand_kernels.language.declarations import declared
from evenhand_kernels.language.game import Counts

COUNTS = "deck"  # the group of options that holds a sheet's counts
NAME = "name"  # among the cells of a kind that shares its printed name with another
MOST_COPIES = 1000
TYPES = {"int": int, "float": float, "bool": bool, "str": str, "set[str]": set, "Counts": Counts}

Cells = Mapping[str, Mapping[str, Value]]
"""By card, then by field. Keywords are one text, and a `Counts` has a cell for each word, such as `cost.reed`."""


@dataclass(frozen=True)
class Column:
    heading: str
    find: re.Pattern[str] | None
    means: Mapping[str, Any]
    read: Callable[[str], Any] | None
    type: Any = str  # the field's


class Deck(list[Any]):
    """The kinds of card in one sheet. It notes being read, as what is worked out at load cannot follow a variant."""

    def __init__(self, card_class: type[Card], cells: Cells, receipt: Any, source: Any) -> None:
        super().__init__(kind_from(card_class, name, row) for name, row in cells.items())
        self.card_class, self.cells, self.receipt, self.source = card_class, cells, receipt, source
        self.was_read = False
        self.is_fixed: bool | None = None  # settled once the game's file has loaded

    def __iter__(self) -> Any:
        self.was_read = True
        return super().__iter__()

    def __getitem__(self, index: Any) -> Any:
        self.was_read = True
        return super().__getitem__(index)

    def __add__(self, other: Any) -> Any:
        return [*self, *other]


def column(
    heading: str,
    find: str | None = None,
    *,
    means: Mapping[str, Any] | None = None,
    read: Callable[[str], Any] | None = None,
) -> Any:
    """Declare a card's field as a column of its sheet, by its heading or its letter.

    With `find`, the field is that pattern's last group there. `means` gives the values of odd cells, and `read` works
    out the value of any other from its text.
    """
    if not isinstance(heading, str) or not isinstance(means or {}, Mapping) or not callable(read or str):
        raise TypeError('A column is declared as in `column("Attack", means={"X": 0}, read=my_function)`.')
    try:
        pattern = None if find is None else re.compile(find)
    except re.error as error:
        raise ValueError(f"find={find!r} is not a pattern: {error}.") from None
    return Column(heading, pattern, {str(text): value for text, value in (means or {}).items()}, read)


def columns_of(card_class: type[Card]) -> dict[str, Column]:
    hints = {
        name: hint
        for base in reversed(card_class.__mro__)
        for name, hint in vars(base).get("__annotations__", {}).items()
    }
    columns = declared(card_class, Column)
    for name in columns.keys() & {COUNTS, NAME, "copies", "kind", "pile"}:
        raise InputError(f"{card_class.__name__}.{name} cannot be a column, as that name has a use. Choose another.")
    return {name: replace(each, type=_type_of(name, hints.get(name))) for name, each in columns.items()}


def column_options(card_class: type[Card], cells: Cells) -> dict[str, Option]:
    """An option for the counts, and for each other cell of a card."""
    found = {COUNTS: Option("Copies of this card", 1, (0, MOST_COPIES), field=COUNTS)}
    for name, each in columns_of(card_class).items():
        words = f"From the column '{each.heading}'"
        whole = Option(words, 0, ANY_NUMBER)
        kinds = {int: whole, float: Option(words, 0.0, ANY_NUMBER, takes=float), bool: Option(words, False)}
        if each.type is Counts:
            parts = (f"{name}.{word}" for row in cells.values() for word in counts_in(row, name))
            found |= {part: replace(whole, field=part) for part in parts}
        else:
            found[name] = replace(kinds.get(each.type) or Option(words, "", takes=str), field=name)
    return found


def kind_from(card_class: type[Card], name: str, row: Mapping[str, Value]) -> Card:
    return card_class(name=row.get(NAME, name), copies=row[COUNTS], **fields_from(card_class, row))


def fields_from(card_class: type[Card], row: Mapping[str, Value]) -> dict[str, Any]:
    def value(name: str, kind: type) -> Any:
        if kind is Counts:
            return Counts({word: number for word, number in counts_in(row, name).items() if number})
        return keywords_in(str(row[name])) if kind is set else row[name]

    return {name: value(name, each.type) for name, each in columns_of(card_class).items()}


def counts_in(row: Mapping[str, Value], name: str) -> dict[str, Any]:
    return {part.removeprefix(f"{name}."): number for part, number in row.items() if part.startswith(f"{name}.")}


def keywords_in(text: str) -> Words:
    return Words(filter(None, map(str.strip, re.split(r"[,;/\n]", text))))


def _type_of(name: str, hint: Any) -> Any:
    found = TYPES.get(hint) if isinstance(hint, str) else get_origin(hint) or hint
    if found not in TYPES.values():
        raise TypeError(f"The column {name} needs one of these types, as in `{name}: int`: {', '.join(TYPES)}.")
    return found
