"""Reads a sheet for a card class of the language, whose fields say which columns they come from."""

import ast
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from itertools import count
from pathlib import Path
from typing import Any

from evenhand.sheets.cells import refuse_any
from evenhand.sheets.columns import NOT_USED
from evenhand.sheets.files import blaming
from evenhand.sheets.headers import Hints
from evenhand.sheets.reading import read_with
from evenhand.sheets.sheet import MOST_LISTED, CardRow, Sheet, listed
from evenhand.sheets.values import Unreadable, is_blank, text_of
from evenhand.sheets.words import identity, plain
from evenhand.study.card_fields import FieldReader, own_heading
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import (
    COUNTS,
    NAME,
    Card,
    Cells,
    Counts,
    DeclaredSheet,
    Value,
    Words,
    checked_cells,
    columns_of,
    fields_from,
)

Fields = dict[str, Any]  # of one row
MOST_CARDS_NAMED, MOST_TEXTS_LISTED = 3, 40


def read_cards(
    card_class: type[Card], path: Path, tabs: Sequence[str], hints: Hints, rules: Path, earlier: Cells
) -> tuple[Cells, Sheet]:
    """Each kind's cells, and the receipt. A word is spelt as in the file of `rules`, or else in the `earlier` cards."""
    nodes = list(ast.walk(ast.parse(rules.read_bytes()))) if rules.is_file() else []
    quoted = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    has_decks = any(isinstance(node, ast.Name) and node.id == "deck_lists" for node in nodes)
    sheet = read_rows(card_class, path, tabs, replace(hints, has_decks=has_decks))
    with blaming(path):
        readers = readers_of(card_class, sheet)
        fields = _fields_of_rows(readers, sheet.rows)
        before = [fields_from(card_class, row) for row in earlier.values()]
        notes = [note for reader in readers for note in _spell_alike(reader, fields, quoted, before)]
        rows = _named_by_kind(_names_spelt_alike(sheet.rows, quoted, earlier), fields, notes)
        sheet = replace(sheet, rows=rows, for_game=True, option_columns=_purposes(readers))
        _check_tabs_agree(readers, sheet)
        cells = _cells(card_class, sheet, {row.name: own for row, own in zip(rows, fields, strict=True)})
    return cells, replace(sheet, notes=[*sheet.notes, *notes, *_found(readers, rows), *_not_found(readers, rows)])


def read_rows(card_class: type[Card], path: Path, tabs: Sequence[str], hints: Hints) -> Sheet:
    """The names and the counts, with no field read as yet."""
    columns = columns_of(card_class)
    headings = [*(each.heading for each in columns.values()), *map(own_heading, columns)]
    return read_with(path, tabs, replace(hints, headings=headings))


def readers_of(card_class: type[Card], sheet: Sheet) -> list[FieldReader]:
    return [FieldReader(name, column, sheet) for name, column in columns_of(card_class).items()]


def sheet_behind(declared: DeclaredSheet, sheets: Iterable[Sheet]) -> Sheet | None:
    return next((sheet for sheet in sheets if sheet.rows_by_card.keys() == declared.cells.keys()), None)


def _fields_of_rows(readers: Sequence[FieldReader], rows: Sequence[CardRow]) -> list[Fields]:
    fields: list[Fields] = [{} for _ in rows]
    faults = []
    for reader in readers:
        odd = []
        for row, own in zip(rows, fields, strict=True):
            try:
                own[reader.name] = reader.value(row.cells)
            except Unreadable as reason:
                odd.append((row, str(reason)))
        faults += [reader.refusal(odd)] if odd else []
    refuse_any([fault[0].upper() + fault[1:] for fault in faults], shorten=False)
    return fields


def _check_tabs_agree(readers: Sequence[FieldReader], sheet: Sheet) -> None:
    """A tab that lacks a column has blanks there, which is wrong if it only heads that column a little otherwise."""
    for column, rows in sheet.unused.items():
        heading, tabs = sheet.headings.get(column, ""), {row.tab for row in rows}
        filled = {place for row in sheet.rows if row.tab in tabs for place in row.cells}
        lacking = {plain(each.column.heading): each.column.heading for each in readers if each.place not in filled}
        if rows[0].tab and NOT_USED not in heading and (near := get_close_matches(plain(heading), lacking, 1, 0.8)):
            raise InputError(
                f"The sheet '{rows[0].tab}' has '{heading}' and no '{lacking[near[0]]}'. "
                f"Head it that, or else add {NOT_USED} to it."
            )


def _by_preference(uses: Counter[str], quoted: Collection[str], earlier: Collection[str]) -> list[str]:
    """Spellings, the best last. The order of the rows has no say."""

    def merit(word: str) -> tuple[int, ...]:
        return word in quoted, word in earlier, uses[word], word == _tidied(word), word.istitle()

    return sorted(sorted({*uses, *earlier}), key=merit)


def _names_spelt_alike(rows: Sequence[CardRow], quoted: Collection[str], earlier: Cells) -> list[CardRow]:
    names = _by_preference(
        Counter(row.name for row in rows), quoted, {str(row.get(NAME, card)) for card, row in earlier.items()}
    )
    usual = {identity(name): name for name in names}
    return [replace(row, name=usual[identity(row.name)]) for row in rows]


def _spell_alike(
    reader: FieldReader, fields: Sequence[Fields], quoted: Collection[str], earlier: Sequence[Fields]
) -> Iterator[str]:
    """The rules would take `Soar` and `soar`, or `reed` and `reeds`, for two words. Gives a note on each change."""
    kind, name = reader.column.type, reader.name
    if kind not in (str, set, Counts):
        return
    uses, known = (
        Counter(word for own in each for word in ([own[name]] if kind is str else own[name]))
        for each in (fields, earlier)
    )
    usual = {_tidied(word).casefold(): word for word in _by_preference(uses, quoted, known)}
    spelt = {word: usual[_tidied(word).casefold()] if len(word) > 1 else word for word in uses}
    for word in uses if kind is Counts else ():
        singular = _tidied(word).casefold().removesuffix("s")
        forms = [usual[each] for each in (singular, f"{singular}s") if each in usual and len(singular) > 1]
        spelt[word] = max(forms, key=lambda form: (form in quoted, form in known), default=spelt[word])
    for own in fields:
        if kind is Counts:
            own[name], counted = Counts(), own[name]
            for word, number in counted.items():
                own[name][spelt[word]] += number
        else:
            own[name] = spelt[own[name]] if kind is str else Words(spelt[word] for word in own[name])
    yield from (f"In {name}, '{word}' is read as '{same}'." for word, same in spelt.items() if word != same)


def _tidied(word: str) -> str:
    return unicodedata.normalize("NFKC", word).rstrip(".")


def _named_by_kind(rows: Sequence[CardRow], fields: Sequence[Fields], notes: list[str]) -> list[CardRow]:
    """Rows of one name are one kind if their fields are the same. Else the later kinds get a number."""
    taken = {identity(row.name) for row in rows}
    kinds: dict[str, list[tuple[Fields, str]]] = {}
    named = []
    for row, own in zip(rows, fields, strict=True):
        earlier = kinds.setdefault(identity(row.name), [])
        name = next((name for other, name in earlier if other == own), None)
        if name is None:
            numbered = (f"{earlier[0][1]} ({number})" for number in count(2))
            name = next(each for each in numbered if identity(each) not in taken) if earlier else row.name
            if earlier:
                notes.append(f"'{row.name}' has other stats in {row.place}, and that kind is '{name}'.")
            earlier.append((own, name))
            taken.add(identity(name))
        named.append(replace(row, name=name, printed_name=earlier[0][1]))
    return named


def _cells(card_class: type[Card], sheet: Sheet, fields: Mapping[str, Fields]) -> Cells:
    cells: dict[str, dict[str, Value]] = {}
    for name, own in fields.items():
        cells[name] = {COUNTS: sheet.cards.get(name, 0), **flattened(own)}
        if (printed := sheet.rows_by_card[name][0].printed_name) != name:
            cells[name][NAME] = printed
    return checked_cells(card_class, cells)


def flattened(fields: Fields) -> dict[str, Value]:
    cells: dict[str, Value] = {}
    for name, value in fields.items():
        if isinstance(value, Counts):
            cells |= {f"{name}.{word}": number for word, number in value.items()}
        else:
            cells[name] = text_of(value) if isinstance(value, Words) else value
    return cells


def _purposes(readers: Iterable[FieldReader]) -> dict[str, int]:
    names: dict[int, list[str]] = {}
    for reader in readers:
        if reader.place is not None:
            names.setdefault(reader.place, []).append(reader.name)
        if reader.own_place is not None and reader.own_place != reader.place:
            purpose = reader.name if reader.place is None else f"{reader.name} where given"
            names.setdefault(reader.own_place, []).append(purpose)
    return {f"{name} and {len(more)} more" if more else name: place for place, (name, *more) in names.items()}


def _found(readers: Iterable[FieldReader], rows: Sequence[CardRow]) -> Iterator[str]:
    for reader in readers:
        cards: dict[str, dict[str, None]] = {}
        for row in rows:
            if found := reader.match(row.cells):
                cards.setdefault(found[0], {})[row.name] = None
        if reader.column.find and reader.place is not None:
            yield f"{reader.name} found {_with_cards(cards, MOST_LISTED) or 'nothing in any card'}"


def _not_found(readers: Sequence[FieldReader], rows: Sequence[CardRow]) -> Iterator[str]:
    """Each sentence that no pattern touches, in a column that only patterns read."""
    texts: dict[str, dict[str, None]] = {}
    for place in sorted({each.place for each in readers if each.place is not None}):
        own = [each for each in readers if each.place == place]
        for row in rows if all(each.column.find for each in own) else ():
            spans = [found.span() for each in own if (found := each.match(row.cells))]
            for sentence in re.finditer(r"\S.*?(?:[.!?;](?= |$)|$)", row.cells.get(place, "")):
                is_read = any(start < sentence.end() and sentence.start() < end for start, end in spans)
                if not is_read and not is_blank(sentence[0], int):
                    texts.setdefault(sentence[0], {})[row.name] = None
    if texts:
        yield f"Text that no pattern found: {_with_cards(texts, MOST_TEXTS_LISTED)}"


def _with_cards(texts: Mapping[str, Iterable[str]], most: int) -> str:
    return listed((f"'{text}' ({listed(names, MOST_CARDS_NAMED)})" for text, names in texts.items()), most)
