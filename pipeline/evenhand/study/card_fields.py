"""Reads one field of a card class from the rows of a sheet."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenhand.sheets.cells import FAILED_FORMULA, RECALCULATE, Row, letter, with_breaks
from evenhand.sheets.columns import OUR_NAMES
from evenhand.sheets.sheet import CardRow, Sheet, listed
from evenhand.sheets.values import DESCRIBED, Unreadable, checked, is_blank, value_of
from evenhand.sheets.words import identity
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import TYPES, Column, Counts

# A spreadsheet changes these as they are typed.
QUOTES, DASHES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\""), str.maketrans("\u2013\u2014\u2212", "---")
PLACEHOLDERS = {int: "0", float: "0.0", bool: "False", str: '""', set: "[]", Counts: "{}"}


def own_heading(name: str) -> str:
    """Of a column that holds a field's very value, and overrides the declared one wherever it is filled."""
    return f"card.{name}"


@dataclass(frozen=True)
class FieldReader:
    name: str
    column: Column
    sheet: Sheet

    @cached_property
    def own_place(self) -> int | None:
        return next((place for place, text in self.sheet.headings.items() if text == own_heading(self.name)), None)

    @cached_property
    def place(self) -> int | None:
        sheet, heading = self.sheet, self.column.heading
        if OUR_NAMES in sheet.headings.values() and self.own_place is not None:
            return None  # we wrote it, and a letter would mean another column
        if self.column.listed is not None:
            return None
        found = sheet.called(heading)
        if len(found) > 1:
            letters = " and ".join(map(letter, found))
            raise InputError(
                f"The columns {letters} are each headed '{heading}'. "
                f'For {self.name}, write `column("{heading} (1)")` for the first or `column("{heading} (2)")` for the '
                "second, or give the column's letter."
            )
        if not found and self.own_place is None:
            where = f"in row {sheet.header_row}" if sheet.header_row else "in this sheet, whose columns go by letter"
            raise InputError(f"There is no column '{heading}' {where}. {suggestion(heading, sheet.headings.values())}")
        return next(iter(found), None)

    def value(self, cells: Row) -> Any:
        """Raises Unreadable, with the reason if the game's own code gave one."""
        column = self.column
        if self.own_place in cells:
            return checked(cells[self.own_place], column.type)
        if column.listed is not None:
            return self._listed.get(identity(cells.get(self.sheet.name_column, "")), 0)
        text = self.text(cells)
        if FAILED_FORMULA in (text, cells.get(self.place if self.place is not None else -1)):
            raise Unreadable(RECALCULATE)
        for form in (str, str.casefold):
            for odd, meaning in column.means.items():
                if form(odd) == form(" ".join(text.split())):
                    return self._given(meaning, "`means`")
        if column.read and (text or not column.find):
            return self._read(text)
        if column.find and column.type is bool:
            return bool(text)
        return value_of(text, column.type, self._known_words)

    def text(self, cells: Row) -> str:
        if not self.column.find:
            return "" if self.place is None else with_breaks(cells.get(self.place, ""))
        found = self.match(cells)
        return found[found.lastindex or 0] if found else ""

    def match(self, cells: Row) -> re.Match[str] | None:
        find = self.column.find
        if not find or self.place is None or self.place not in cells:
            return None
        text = cells[self.place]
        return find.search(text) or re.search(find.pattern.translate(QUOTES), text.translate(QUOTES | DASHES))

    def refusal(self, odd: Sequence[tuple[CardRow, str]]) -> str:
        """For the rows that could not be read, each with any reason."""
        row, reason = next((each for each in odd if each[1]), odd[0])
        if reason or self.own_place in row.cells:
            return f"{self._cell(row)}. {reason or f'It must be {DESCRIBED[self.column.type]}.'}"
        cells = listed((self._cell(row) for row, _ in odd), 5)
        line = declaration(self.name, self.column, [" ".join(self.text(row.cells).split()) for row, _ in odd])
        return (
            f"{cells}, where {self.name} takes {DESCRIBED[self.column.type]}. "
            f"Correct the sheet, or say what that means, with your own values:\n    {line}"
        )

    def _cell(self, row: CardRow) -> str:
        place = self.own_place if self.own_place in row.cells else self.place
        assert place is not None
        cell = f"{row.place}, under '{self.sheet.headings.get(place)}'" if row.tab else f"{letter(place)}{row.number}"
        text = row.cells.get(place, "") if place == self.own_place else self.text(row.cells) or row.cells.get(place, "")
        return f"cell {cell} ({row.name}) has '{text}'"

    def _read(self, text: str) -> Any:
        assert self.column.read
        try:
            value = self.column.read(text)
        except Exception as error:  # the designer's own function may fail in any way
            if is_blank(text, self.column.type):
                return value_of("", self.column.type)
            raise Unreadable(f"The `read` of {self.name} fails on it: {type(error).__name__}: {error}") from None
        return self._given(value, "`read`")

    def _given(self, value: Any, by: str) -> Any:
        try:
            return checked(value, self.column.type)
        except Unreadable:
            raise Unreadable(f"{by} gives {value!r}, where {self.name} takes {DESCRIBED[self.column.type]}.") from None

    @cached_property
    def _listed(self) -> dict[str, int]:
        listed, cards = self.column.listed or {}, set(map(identity, self.sheet.rows_by_card))
        for card in (each for each in listed if identity(each) not in cards):
            raise InputError(f"{self.column.heading} lists '{card}', which this sheet lacks. Mend one or the other.")
        return {identity(card): copies for card, copies in listed.items()}

    @cached_property
    def _known_words(self) -> set[str]:
        """Those that some cell plainly counts."""
        words: set[str] = set()
        for row in self.sheet.rows if self.column.type is Counts else ():
            with suppress(Unreadable):
                words |= {word.casefold() for word in value_of(self.text(row.cells), Counts)}
        return words | {word.removesuffix("s") for word in words}


def declaration(name: str, column: Column, odd: Sequence[str] = ()) -> str:
    """The field's line in a card class, with a place in `means` for each of the odd texts."""
    means = {text: repr(value) for text, value in column.means.items()} | dict.fromkeys(odd, PLACEHOLDERS[column.type])
    arguments = [quoted(column.heading)]
    arguments += [f"find={quoted(column.find.pattern)}"] if column.find else []
    if means:
        arguments.append("means={" + ", ".join(f"{quoted(text)}: {value}" for text, value in means.items()) + "}")
    hint = next(hint for hint, kind in TYPES.items() if kind is column.type)
    return f"{name}: {hint} = column({', '.join(arguments)})"


def quoted(text: str) -> str:
    """As Python source, in which it stays text."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)
