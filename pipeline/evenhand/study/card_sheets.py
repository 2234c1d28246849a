"""Reads a sheet for a card class of the language, whose fields say which columns they come from."""

from dataclasses import replace
from pathlib import Path

from evenhand.study.files import blaming
from evenhand.study.sheets.cells import letter, refuse_any, whole_number
from evenhand.study.sheets.columns import Hints
from evenhand.study.sheets.reading import read_with
from evenhand.study.sheets.sheet import CardRow, Sheet
from evenhand.study.sheets.words import plain
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import COUNTS, Card, Column, Option, Value, column_options, columns_of, keywords_in

NO = ("", "no", "n", "false", "0", "-")


def read_cards(
    card_class: type[Card], path: Path, tab: str | None, hints: Hints
) -> tuple[dict[str, dict[str, Value]], Sheet]:
    """Each card's cells by field, and the receipt."""
    columns, options = columns_of(card_class), column_options(card_class)
    hints = replace(hints, groups=list(dict.fromkeys(each.heading for each in columns.values())))
    sheet = _read(path, tab, hints)
    faults: list[str] = []
    cards: dict[str, dict[str, Value]] = {}
    with blaming(path):
        places = {name: _place_of(name, column, sheet) for name, column in columns.items()}
        for card, rows in sheet.rows_by_card.items():
            cards[card] = {COUNTS: replace(options[COUNTS], member=card).read(sheet.cards.get(card, 0))}
            for name, (place, column) in places.items():
                cards[card][name] = _value(replace(options[name], member=card), column, rows, place, faults)
        refuse_any(faults)
    fields: dict[int, list[str]] = {}
    for name, (place, _) in places.items():
        fields.setdefault(place, []).append(name)
    used = {name + f" and {len(more)} more" * bool(more): place for place, (name, *more) in fields.items()}
    return cards, replace(sheet, for_game=True, option_columns=used)


def heading_for(name: str, column: Column) -> str:
    """In a sheet that we write, which holds what a pattern found, and not the text that it was found in."""
    return f"card.{name}" if column.find else column.heading


def _read(path: Path, tab: str | None, hints: Hints) -> Sheet:
    """Where the headings leave doubt, the names come first and the counts second."""
    try:
        return read_with(path, tab, hints)
    except InputError as doubt:
        if hints.name_column or hints.count_column or hints.shared:
            raise
        try:
            sheet = read_with(path, tab, replace(hints, name_column=letter(0), count_column=letter(1)))
        except InputError:
            raise doubt from None
        if plain(sheet.headings.get(1, "")) in map(plain, hints.groups):
            raise
        return sheet


def _place_of(name: str, column: Column, sheet: Sheet) -> tuple[int, Column]:
    for wanted, meant in ((f"card.{name}", replace(column, find=None)), (column.heading, column)):
        for same in (str, plain):
            for place, heading in sheet.headings.items():
                if same(heading) == same(wanted) != "":
                    return place, meant
    raise InputError(
        f"There is no column '{column.heading}' in row {sheet.header_row}. "
        f"{suggestion(column.heading, sheet.headings.values())}"
    )


def _value(option: Option, column: Column, rows: list[CardRow], place: int, faults: list[str]) -> Value:
    """The rows of one card must agree, though all but one may leave the cell blank."""
    found: dict[str, tuple[int, Value]] = {}
    for row in [row for row in rows if place in row.cells] or rows[:1]:
        try:
            value = _meaning(option, column, row.cells.get(place, ""))
        except InputError as refusal:
            faults.append(f"In row {row.number}, {refusal}")
        else:
            found.setdefault(str(value), (row.number, value))
    if len(found) > 1:
        given = " but ".join(f"{value} in row {number}" for number, value in found.values())
        faults.append(f"{option.name} is {given}. Cards of one name must be alike.")
    return next((value for _, value in found.values()), 0)


def _meaning(option: Option, column: Column, text: str) -> Value:
    if column.find:
        found = column.find.search(text)
        if column.type is bool:
            return bool(found and found[found.lastindex or 0])
        text = found[found.lastindex or 0] if found else ""
    if column.type is bool:
        return text.casefold() not in NO
    if column.type in (int, float):
        number = whole_number(text or "0")
        if number is None and column.type is int:
            raise InputError(f"{option.name} cannot be '{text}': it takes {option.allowed}.")
        return option.read(text if number is None else number)
    return ", ".join(keywords_in(text)) if column.type is set else text
