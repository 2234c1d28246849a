"""A card class's columns, and how the cells of a sheet become its kinds of card and their options."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, get_origin

from evenhand_kernels.core.annotations import annotations_of
from evenhand_kernels.core.options import ANY_NUMBER, Option, Value
from evenhand_kernels.errors import InputError
from evenhand_kernels.language.cards import Card, Words
from evenhand_kernels.language.declarations import declared
from evenhand_kernels.language.game import Counts

COUNTS = "deck"  # the group of options that holds a sheet's counts
NAME = "name"  # among the cells of a kind that shares its printed name with another
MOST_COPIES = 1000
TYPES = {"int": int, "float": float, "bool": bool, "str": str, "set[str]": set, "Counts": Counts}
QUOTE = re.compile(r"""["“”]|(?<!\w)['\u2018’]|['’](?!\w)""")  # and not an apostrophe
WRITTEN_LIST = re.compile(r"""\[.*\]|[({] ?(["'“\u2018].*)?[)}]|\{.*:.*\}|["“].*["”]""", re.DOTALL)  # and not {W}{U}
NAME_THE_SHEET = "Give the whole sheet a name, as in `printed = sheet(...)`, and work out other lists from that."
NOT_IN_A_SHEET = f"in a list of cards that is not a sheet. If it comes from one: {NAME_THE_SHEET}"

Cells = Mapping[str, Mapping[str, Value]]
"""By card, then by field. Keywords are one text, and a `Counts` has a cell for each word, such as `cost.reed`."""


@dataclass(frozen=True)
class Column:
    heading: str
    find: re.Pattern[str] | None
    means: Mapping[str, Any]
    read: Callable[[str], Any] | None
    type: Any = str  # the field's
    is_a_deck: bool = False  # then it holds a deck's counts, and is no field of a card
    most_copies: int = MOST_COPIES
    listed: Mapping[str, int] | None = None  # a deck's counts by card, if they come from a file of their own


_loading: ContextVar[tuple[Iterator[int], Mapping[int, Cells]]] = ContextVar("loading")


@contextmanager
def numbering_sheets(replacements: Mapping[int, Cells]) -> Iterator[None]:
    """Numbers the sheets that a game's file reads as it loads, and gives those of some numbers other cells."""
    token = _loading.set((count(), replacements))
    try:
        yield
    finally:
        _loading.reset(token)


class Deck(list[Any]):
    """The kinds of card in one sheet. The game's file may use it as any list, and even change it."""

    def __init__(self, card_class: type[Card], cells: Cells, receipt: Any, source: Any) -> None:
        numbers, replacements = _loading.get((count(), {}))
        self.source, self.number = source, next(numbers)
        self._replacement = replacements.get(self.number)
        self.read_as(card_class, cells, receipt)
        self.kinds = [kind_from(card_class, name, row) for name, row in self.cells.items()]
        for kind in self.kinds:
            vars(kind)["_sheet"] = self
        super().__init__(self.kinds)

    def read_as(self, card_class: type[Card], cells: Cells, receipt: Any) -> None:
        """It is read again once the columns of its decks are known. Its kinds stay as they are."""
        self.card_class, self.receipt = card_class, receipt
        self.saved_cells, self.cells = cells, self._replacement or cells

    def __deepcopy__(self, memo: object = None) -> list[Any]:
        return list(self)

    __copy__ = __deepcopy__


def are_alike(cells: Cells, other: Cells) -> bool:
    """In the order of their rows too."""
    return list(cells.items()) == list(other.items())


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


def with_decks(card_class: type[Card], decks: Mapping[str, Column]) -> type[Card]:
    """The class by which a sheet is read that also holds these decks."""
    own = {"__module__": card_class.__module__, "__annotations__": dict.fromkeys(decks, int), "_of_kinds": card_class}
    return type(card_class.__name__, (card_class,), {**decks, **own})


def columns_of(card_class: type[Card]) -> dict[str, Column]:
    hints = {name: hint for base in reversed(card_class.__mro__) for name, hint in annotations_of(base).items()}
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
        if each.is_a_deck:
            found[name] = Option(f"Copies in the deck {name}", 0, (0, each.most_copies), field=name)
        elif each.type is Counts:
            parts = (f"{name}.{word}" for row in cells.values() for word in counts_in(row, name))
            found |= {part: replace(whole, field=part) for part in parts}
        else:
            found[name] = replace(kinds.get(each.type) or Option(words, "", takes=str), field=name)
    return found


def checked_cells(card_class: type[Card], cells: Mapping[str, Mapping[str, Any]]) -> Cells:
    """With a value for each option of each card."""
    columns = column_options(card_class, cells)
    return {
        card: {name: replace(each, member=card).read(row.get(name, each.default)) for name, each in columns.items()}
        | ({NAME: row[NAME]} if NAME in row else {})
        for card, row in cells.items()
    }


def cells_with(card_class: type[Card], cells: Cells, labels: Mapping[str, str], values: Mapping[str, Value]) -> Cells:
    """With these values of the options, which name each card by its label."""
    columns = column_options(card_class, cells)
    return {
        card: {**row, **{column: values[f"{column}.{labels[card]}"] for column in columns}}
        for card, row in cells.items()
    }


def kind_from(card_class: type[Card], name: str, row: Mapping[str, Value]) -> Card:
    """A `Counts` gets its words in the order of the alphabet, as that of its cells depends on the other rows."""
    of_kinds: type[Card] = vars(card_class).get("_of_kinds", card_class)
    fields = fields_from(of_kinds, dict(sorted(row.items())))
    return of_kinds(name=row.get(NAME, name), copies=row[COUNTS], **fields)


def fields_from(card_class: type[Card], row: Mapping[str, Value]) -> dict[str, Any]:
    def value(name: str, kind: type) -> Any:
        if kind is Counts:
            return Counts({word: number for word, number in counts_in(row, name).items() if number})
        return keywords_in(str(row[name])) if kind is set else row[name]

    return {name: value(name, each.type) for name, each in columns_of(card_class).items()}


def counts_in(row: Mapping[str, Value], name: str) -> dict[str, Any]:
    return {part.removeprefix(f"{name}."): number for part, number in row.items() if part.startswith(f"{name}.")}


def keywords_in(text: str) -> Words:
    return Words(filter(None, map(str.strip, re.split(r"[,;/\n]", without_brackets(text)))))


def without_brackets(text: str) -> str:
    """What a list or a dict holds, if the text is one as programs write them: `["a", "b"]` is `a, b`."""
    if not WRITTEN_LIST.fullmatch(text):
        return text
    with suppress(ValueError, RecursionError):
        text = json.dumps(json.loads(text), ensure_ascii=False)  # which spells out \u00e9
    return re.sub(r"[\[\]]", ",", QUOTE.sub("", text[1:-1] if text[0] in "({" else text))


def _type_of(name: str, hint: Any) -> Any:
    found = TYPES.get(hint) if isinstance(hint, str) else get_origin(hint) or hint
    if found not in TYPES.values():
        raise TypeError(f"The column {name} needs one of these types, as in `{name}: int`: {', '.join(TYPES)}.")
    return found
