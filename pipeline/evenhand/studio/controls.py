"""A game's options and sheets, as the Tweak screen lays them out."""

from collections.abc import Iterator, Mapping
from typing import Any

from evenhand.report import words
from evenhand.sheets import Sheet
from evenhand.study import Study
from evenhand.study.card_sheets import readers_of, sheet_behind
from evenhand_kernels.facade import ANY_NUMBER, COUNTS, Counts, DeclaredSheet, Game, Option, Value, written

Json = dict[str, Any]


def controls_of(study: Study) -> list[Json]:
    return [_control(each, study) for each in study.game.options.values()]


def sheets_of(study: Study) -> list[Json]:
    """A cell has the designer's text, and the options that come from it. If it is just one option, it has no text."""
    game = study.game
    if not game.declared_sheets:
        return (
            [_table("Cards", "", {card: card for card in game.cards_as_written}, [], game)] if game.card_columns else []
        )
    return [_declared(each, sheet_behind(each, study.sheets), game) for each in game.declared_sheets]


def _control(option: Option, study: Study) -> Json:
    value = study.baseline.options[option.name]
    is_number = option.between is not None and option.length is None and option.takes is not str
    kind = "switch" if isinstance(value, bool) else "choice" if option.choices else "number" if is_number else "text"

    def shown(value: Value) -> Value:
        return value if kind in ("switch", "number") else written(value)

    follows_players = callable(option.default) and option.name not in study.stated_options
    return {
        "name": option.name,
        "group": option.field if option.member is not None else None,
        "member": option.member,
        "help": option.help,
        "kind": kind,
        "value": shown(value),
        "by_players": {n: shown(option.default_for(n)) for n in study.game.player_counts} if follows_players else {},
        "choices": option.choices,
        "between": option.between if is_number and option.between != ANY_NUMBER else None,
        "whole": option.takes is not float,
    }


def _declared(declared: DeclaredSheet, sheet: Sheet | None, game: Game) -> Json:
    heading = sheet.headings.get(sheet.name_column, "") if sheet else ""
    columns = list(_columns(declared, sheet, game)) if sheet else []
    return _table(words.capital(words.spelt(declared.name)), heading, declared.labels, columns, game)


Column = tuple[str, list[str], Mapping[str, str] | None]  # its heading, its fields, and its text by card


def _columns(declared: DeclaredSheet, sheet: Sheet, game: Game) -> Iterator[Column]:
    readers = readers_of(declared.deck.card_class, sheet)
    for place in (each for each in sheet.columns if each != sheet.name_column):
        own = [each for each in readers if place == (each.own_place if each.place is None else each.place)]
        names = [each.name for each in own] + [COUNTS] * (place == sheet.count_column)
        fields = [field for field in game.card_columns if field.partition(".")[0] in names]
        is_read = any(each.column.find or each.column.read or each.column.type is Counts for each in own)
        texts = {card: rows[0].cells.get(place, "") for card, rows in sheet.rows_by_card.items()}
        yield sheet.headings.get(place, ""), fields, texts if is_read or len(fields) != 1 else None


def _table(title: str, name_heading: str, labels: Mapping[str, str], columns: list[Column], game: Game) -> Json:
    placed = {field for _, fields, _ in columns for field in fields}
    unplaced = (field for field in game.card_columns if field not in placed)
    # Where decks are dealt, their own columns hold the counts.
    unplaced = (field for field in unplaced if not (field == COUNTS and game.decks))
    columns = columns + [
        ("Copies" if field == COUNTS else words.spelt(field), [field], None)
        for field in unplaced
        if any(f"{field}.{label}" in game.options for label in labels.values())
    ]
    rows = [
        {"card": label, "cells": [_cell(card, label, column, game) for column in columns]}
        for card, label in labels.items()
    ]
    headings = [name_heading or "Card", *(heading for heading, _, _ in columns)]
    return {"title": title, "headings": headings, "rows": rows, "card_options": list(game.card_columns)}


def _cell(card: str, label: str, column: Column, game: Game) -> Json:
    _, fields, texts = column
    options = [f"{field}.{label}" for field in fields if f"{field}.{label}" in game.options]
    return {"text": None if texts is None else texts.get(card, ""), "options": options}
