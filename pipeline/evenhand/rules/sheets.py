"""A game's own card sheet."""

import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path, PureWindowsPath
from types import FrameType
from typing import Any

from evenhand.sheets.headers import Hints
from evenhand.study.card_sheets import read_cards
from evenhand.study.paths import beside
from evenhand.study.schema import SheetKeys
from evenhand.study.writing import own_columns
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import Card, Deck, SheetRead, reader_at

USAGE = 'A sheet is declared as in `sheet(MyCard, "cards.xlsx", tab="Goods", name_column="Title", count_column="B")`.'


def sheet(
    kind: type[Card],
    path: str | Path,
    *,
    tab: str | Sequence[str] = (),
    name_column: str | None = None,
    count_column: str | None = None,
) -> Any:
    """The kinds of card in a CSV file or a workbook. The path is relative to the file that names it.

    A column is given by its heading or its letter. `count_column="none"` says that each row is one card.
    """
    tabs = tuple(tab) if isinstance(tab, list | tuple) else (tab,)
    are_texts = all(isinstance(each, str) for each in (*tabs, name_column or "", count_column or ""))
    if not (isinstance(kind, type) and issubclass(kind, Card) and are_texts):
        raise TypeError(USAGE)
    rules = file_of(sys._getframe(1))
    file = beside(rules.parent, str(path))
    source = SheetKeys(file=str(file), sheet=tabs, name_column=name_column, count_column=count_column)
    name, files = PureWindowsPath(path).name, reader_at(sys._getframe(1))
    if files and files.kept:
        file = files.kept.find_sheet(name, list(tabs), file)
    hints = Hints(name_column, count_column, in_game=True)
    try:
        cells, receipt = read_cards(kind, file, source.sheet, hints, rules, {})
    except InputError:  # a report of an earlier release may hold a sheet that is now asked about
        if not (files and files.kept and (played := files.kept.cards_played())):
            raise
        file = played
        cells, receipt = read_cards(kind, file, (), hints, rules, {})
    deck = Deck(kind, cells, receipt, source)
    if files:
        files.note_sheet(SheetRead(name, list(tabs), file.resolve(), partial(_as_read, deck)))
    return deck


def file_of(frame: FrameType) -> Path:
    return Path(frame.f_globals.get("__file__", "game.py")).resolve()


def _as_read(deck: Deck) -> str:
    return own_columns(deck.card_class, deck.saved_cells)
