"""A game's deck lists."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.rules.sheets import file_of
from evenhand.sheets.columns import OUR_NAMES
from evenhand.sheets.deck_lists import read_deck_list
from evenhand.sheets.headers import Hints
from evenhand.study.card_sheets import read_cards
from evenhand.study.paths import beside
from evenhand_kernels.errors import InputError
from evenhand_kernels.facade import COUNTS, Column, Deck, DeckLists, reader_at, with_decks

USAGE = (
    'Decks are declared as in `deck_lists(cards, {"Ember": "Ember deck", "Grove": "grove.txt"}, most_copies=2)`, '
    "where `cards = sheet(...)`."
)


def deck_lists(
    cards: Any, lists: Mapping[str, str | Path], most_copies: int | Callable[[Any], int] | None = None
) -> Any:
    """The decks that `deal_decks` deals, by name. Each is a column of counts in the sheet, or a text file.

    `most_copies` is how many of a card a deck may hold, or a function that says so for each card.
    """
    is_a_limit = most_copies is None or callable(most_copies) or (isinstance(most_copies, int) and most_copies > 0)
    if not (isinstance(cards, Deck) and isinstance(lists, Mapping) and lists and is_a_limit):
        raise TypeError(USAGE)
    caller, source, columns = sys._getframe(1), cards.source, {}
    for name, place in lists.items():
        if not isinstance(name, str) or not name.strip() or set(name) & set(".=*"):
            raise InputError(f"A deck cannot be called {name!r}. Give it a name in words, with no '.', '=' or '*'.")
        if name in (COUNTS, "players") or hasattr(cards.card_class, name):
            raise InputError(f"A deck cannot be called '{name}', as that name has a use. Give it a capital letter.")
        column = Column(str(place), None, {}, None, int, is_a_deck=True)
        if OUR_NAMES not in cards.receipt.headings.values() and not cards.receipt.called(str(place)):
            column = _from_a_file(column, beside(file_of(caller).parent, str(place)), cards, reader_at(caller))
        columns[name] = replace(column, most_copies=most_copies) if isinstance(most_copies, int) else column
    card_class, hints = with_decks(cards.card_class, columns), Hints(source.name_column, source.count_column)
    tabs = () if OUR_NAMES in cards.receipt.headings.values() else source.sheet
    hints = replace(hints, in_game=True)
    cards.read_as(card_class, *read_cards(card_class, cards.receipt.path, tabs, hints, file_of(caller), {}))
    return DeckLists(cards, tuple(lists), most_copies)


def _from_a_file(column: Column, file: Path, cards: Deck, files: Any) -> Column:
    if not file.is_file() and file.suffix.lower() != ".txt":
        return column  # a mistyped heading, as reading the sheet will say
    listed = read_deck_list(file, cards.saved_cells)
    if files is not None:
        files[file.resolve()] = file.read_bytes()  # so that the studio notices an edit
    return replace(column, listed=listed)
