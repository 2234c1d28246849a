"""What a sheet means for a game: the options of its own cards, or a whole card list."""

import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias

from evenhand.study.card_sheets import read_cards
from evenhand.study.files import beside, blaming
from evenhand.study.overrides import Overrides, column_choices, tab_choices
from evenhand.study.recipe import Changes
from evenhand.study.schema import SheetKeys, WithSheet, checked
from evenhand.study.sheets.cells import FAILED_FORMULA, RECALCULATE, refuse_any, whole_number
from evenhand.study.sheets.headers import Hints
from evenhand.study.sheets.reading import has_tabs, read_with
from evenhand.study.sheets.sheet import CardRow, Sheet
from evenhand.study.sheets.words import card_meant
from evenhand_kernels.errors import InputError, suggestion
from evenhand_kernels.facade import COUNTS, Game, Option, PythonGame, Value, load_game

Groups: TypeAlias = dict[str, dict[str, Option]]  # by group, then by card

log = logging.getLogger("evenhand")


def open_game(target: str | Path, flags: Overrides | None = None) -> Game:
    """A game by its id or path, with its own card list if it has one. Of the flags, only those for a sheet count."""
    flags = flags or Overrides()
    decks = Decks(load_game(target), column_choices(flags), tab_choices(flags))
    game = decks.own_game()
    decks.check_choices_used()
    for warning in game.warnings:
        log.warning("%s", warning)
    return game


class Decks:
    """Reads the sheets of one study, and keeps their receipts."""

    def __init__(
        self, game: Game, choices: Mapping[str, str], tabs: tuple[str, ...], files: Collection[SheetKeys] = ()
    ) -> None:
        """The chosen columns and tabs hold for the `files`, or without any, for every sheet."""
        self.game, self.choices, self.tabs, self.files = game, choices, tabs, files
        self._declared = game.definition.decks if isinstance(game, PythonGame) else []
        self._read: dict[SheetKeys, tuple[Changes, Sheet]] = {}
        self._chosen_for: list[Sheet] = []
        self._plays_own_cards = False

    @property
    def receipts(self) -> tuple[Sheet, ...]:
        own = [deck.receipt for deck in self._declared]
        return (*own[not self._plays_own_cards :], *(sheet for _, sheet in self._read.values()))

    def of_the_baseline(self) -> tuple[Sheet, ...]:
        """Asked before any variant's sheet is read. In the language there is one for each that the game declares."""
        own, read = [deck.receipt for deck in self._declared], [sheet for _, sheet in self._read.values()]
        for sheet in own[bool(read) :]:
            _warn(sheet)
        return (*read, *own[len(read) :])

    def own_game(self) -> Game:
        if self._declared and (self.choices or self.tabs) and not self.files:
            return self.read(self._declared[0].source, Path()).cards or self.game
        self._plays_own_cards = True
        if not (self.game.about.sheet and self.game.path):
            return self.game
        with blaming(f"{self.game.path}, About"):
            source = checked(WithSheet, {"sheet": self.game.about.sheet}).sheet
        return self.read(source, self.game.path.parent).cards or self.game

    def read(self, source: SheetKeys | None, folder: Path) -> Changes:
        if source is None:
            return Changes()
        is_chosen_for = source in self.files or not self.files
        columns, tabs = (self.choices, self.tabs or source.sheet) if is_chosen_for else ({}, source.sheet)
        source = source.model_copy(update={"file": str(beside(folder, source.file)), "sheet": tabs})
        if source not in self._read:
            reader = _class_cards if isinstance(self.game, PythonGame) else _card_list
            self._read[source] = (reader if self.game.card_columns else _own_cards)(self.game, source, columns)
            _warn(self._read[source][1])
        changes, sheet = self._read[source]
        self._chosen_for += [sheet] * is_chosen_for
        return changes

    def check_choices_used(self) -> None:
        sheets = self._chosen_for
        for key in [*["sheet"] * bool(self.tabs), *self.choices]:
            if not sheets:
                raise InputError(f"--{key.replace('_', '-')} says how to read a deck sheet. Give one with --deck.")
            if all(key in sheet.lacks for sheet in sheets):
                raise InputError(f"{sheets[0].path}: {sheets[0].lacks[key]}")
        if self.tabs and not any(sheet.tab for sheet in sheets):
            raise InputError("--sheet chooses a sheet of a workbook, and no deck here is one.")


def _warn(sheet: Sheet) -> None:
    for warning in sheet.warnings:
        log.warning("%s", warning)


def card_groups(game: Game) -> tuple[Groups, Groups]:
    """The groups of options that count the game's cards, and the other groups that say something of those cards."""
    groups: Groups = {}
    elsewhere = set(game.cards) - set(game.sheet_cards)
    for option in game.options.values():
        if option.member is not None and option.member not in elsewhere:
            groups.setdefault(option.field, {})[option.member] = option
    counts = {
        name: groups.pop(name) for name in ([COUNTS] if game.card_columns else game.about.decks) if name in groups
    }
    if not counts:
        raise InputError(f"{game.about.title} has no deck that a sheet could set.")
    cards = {card for group in counts.values() for card in group}
    return counts, {name: group for name, group in groups.items() if cards & group.keys()}


def count_options(counts: Groups) -> dict[str, Option]:
    """The option that counts each card, by its name in a sheet: `land.aces` only where two decks have aces."""
    options = [(card, option) for group in counts.values() for card, option in group.items()]
    return {
        card if sum(card in group for group in counts.values()) == 1 else option.name: option
        for card, option in options
    }


def _own_cards(game: Game, source: SheetKeys, shared: Mapping[str, str]) -> tuple[Changes, Sheet]:
    counts, others = card_groups(game)
    cards = count_options(counts)
    sheet = _sheet(source, shared, list(others), list(cards))
    faults, notes = [], []
    rows_of: dict[str, list[CardRow]] = {}
    for name, rows in sheet.rows_by_card.items():
        if card := card_meant(name, cards):
            rows_of.setdefault(card, []).extend(rows)
        elif name in sheet.cards:
            faults.append(
                f"In row {rows[0].number}, {game.about.title} has no card '{name}'. {suggestion(name, cards)}"
            )

    values: dict[str, Value] = {}
    for card, rows in rows_of.items():
        count = cards[card]
        values |= _value(count, [(rows[0].number, str(sum(row.count for row in rows)))], faults)
        for group, column in sheet.option_columns.items():
            cells, option = _cells(rows, column), others[group].get(count.member or "")
            if option:
                values |= _value(option, cells, faults)
            if option and not cells:
                notes.append(f"Row {rows[0].number} has no {group}, so {option.name} is left as it is.")
            elif cells and not option:
                notes.append(f"The {group} in row {cells[0][0]} is not used: the game has no option {group}.{card}.")
    with blaming(source.file):
        refuse_any(faults)
        if not rows_of:
            raise InputError(f"None of its cards is one of {game.about.title}'s: {', '.join(cards)}.")

    touched = {cards[card].field for card in rows_of}
    missing = {card: option for card, option in cards.items() if option.field in touched and card not in rows_of}
    for card, option in missing.items():
        with blaming(f"{source.file} leaves out {card}, which gives it count 0"):
            values[option.name] = option.read(0)
    if missing:
        notes.append(f"Not in the sheet, and so at count 0: {', '.join(missing)}.")
    notes += [f"It has no card of {deck}, which is left as it is." for deck in counts if deck not in touched]
    unused = [heading for column, heading in sheet.headings.items() if column not in sheet.option_columns.values()]
    for group in sorted(others.keys() - sheet.option_columns.keys()):
        if near := get_close_matches(group, [heading.lower() for heading in unused], n=1, cutoff=0.75):
            notes.append(f"The column '{near[0]}' is not used. Head it '{group}' if it should set that.")
    return Changes(values), replace(sheet, notes=[*sheet.notes, *notes])


def _class_cards(game: Game, source: SheetKeys, shared: Mapping[str, str]) -> tuple[Changes, Sheet]:
    """What the game says of its own sheet holds for this one too, where it fits."""
    assert isinstance(game, PythonGame)
    deck, path = game.definition.decks[0], Path(source.file)
    usual = deck.source.model_dump(exclude={"file", "sheet"}, exclude_none=True)
    usual = {key: typed for key, typed in usual.items() if getattr(source, key) is None}
    hints = Hints(source.name_column, source.count_column, shared=usual | dict(shared))
    has_usual_tabs = not source.sheet and has_tabs(path, deck.source.sheet)
    cards, sheet = read_cards(deck.card_class, path, deck.source.sheet if has_usual_tabs else source.sheet, hints)
    with blaming(source.file):
        return Changes(cards=game.with_cards(cards, _flags_for(source, shared, sheet))), sheet


def _card_list(game: Game, source: SheetKeys, shared: Mapping[str, str]) -> tuple[Changes, Sheet]:
    sheet = _sheet(source, shared, [name for name in game.card_columns if name != COUNTS], [])
    faults: list[str] = []
    cards: dict[str, dict[str, Value]] = {}
    with blaming(source.file):
        for name in game.card_columns:
            if name != COUNTS and name not in sheet.option_columns:
                headings = ", ".join(sheet.headings.values())
                raise InputError(
                    f"{game.about.title} needs a column '{name}', and row {sheet.header_row} has only: {headings}."
                )
        for card, rows in sheet.rows_by_card.items():
            cells = {name: _cells(rows, column) for name, column in sheet.option_columns.items()}
            cells[COUNTS] = [(rows[0].number, str(sheet.cards.get(card, 0)))]
            cards[card] = {}
            for name, filled in cells.items():
                option = replace(game.card_columns[name], member=card)
                read = _value(option, filled or [(rows[0].number, str(option.default))], faults)
                cards[card][name] = read.get(option.name, 0)
        refuse_any(faults)
        blanks = [
            name for name, column in sheet.option_columns.items() if any(column not in row.cells for row in sheet.rows)
        ]
        notes = [f"A blank {name} is read as {game.card_columns[name].default}." for name in blanks]
        listed = game.with_cards(cards, _flags_for(source, shared, sheet))
        return Changes(cards=listed), replace(sheet, notes=[*sheet.notes, *notes])


def _flags_for(source: SheetKeys, shared: Mapping[str, str], sheet: Sheet) -> tuple[str, ...]:
    """Those with which a command would read the sheet in the same way."""
    keys = {key: typed for key, typed in shared.items() if key not in sheet.lacks}
    keys = source.model_dump(exclude={"file", "sheet"}, exclude_none=True) | keys
    flags = {"--deck": source.file} | {f"--{key.replace('_', '-')}": typed for key, typed in keys.items()}
    tabs = [("--sheet", tab) for tab in source.sheet if sheet.tab]
    return tuple(word for both in (*flags.items(), *tabs) for word in both)


def _sheet(source: SheetKeys, shared: Mapping[str, str], groups: list[str], cards: list[str]) -> Sheet:
    hints = Hints(source.name_column, source.count_column, groups, cards, shared)
    sheet = read_with(Path(source.file), source.sheet, hints)
    free = " or ".join(f"'{group}'" for group in groups if group not in sheet.option_columns)
    advice = f"Head it {free} if it should set that." if free else "The game has no other option for a card."
    warnings = [
        f"{sheet.path}: the numbers in column '{heading}' are not used. {advice}" for heading in sheet.unused_numbers
    ]
    return replace(sheet, for_game=True, warnings=warnings)


def _cells(rows: Sequence[CardRow], column: int) -> list[tuple[int, str]]:
    return [(row.number, row.cells[column]) for row in rows if column in row.cells]


def cell_value(option: Option, text: str) -> Value:
    if text == FAILED_FORMULA:
        raise InputError(f"{option.name} is {text}. {RECALCULATE}")
    if (number := whole_number(text) if option.between else text) is None:
        raise InputError(f"{option.name} cannot be '{text}': it takes {option.allowed}.")
    return option.read(number)


def _value(option: Option, cells: Sequence[tuple[int, str]], faults: list[str]) -> dict[str, Value]:
    """The option's value, if its card's rows give one. They must agree."""
    first_rows: dict[str, tuple[int, Value]] = {}
    for row, text in cells:
        try:
            value = cell_value(option, text)
        except InputError as refusal:
            faults.append(f"In row {row}, {refusal}")
        else:
            first_rows.setdefault(str(value), (row, value))
    if len(first_rows) > 1:
        given = " but ".join(f"{value} in row {row}" for row, value in first_rows.values())
        faults.append(f"{option.name} is {given}. Cards of one name must be alike.")
    return next(({option.name: value} for _, value in first_rows.values()), {})
