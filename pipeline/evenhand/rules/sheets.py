"""A game's own card sheet."""

import sys
from pathlib import Path
from typing import Any

from evenhand.study.card_sheets import read_cards
from evenhand.study.files import beside
from evenhand.study.sheets.columns import Hints
from evenhand_kernels.facade import Card, Deck, kind_from


def sheet(kind: type[Card], path: str | Path) -> Any:
    """The kinds of card in a CSV file or a workbook. The path is relative to the file that names it."""
    folder = Path(sys._getframe(1).f_globals.get("__file__", "game.py")).resolve().parent
    cards, receipt = read_cards(kind, beside(folder, str(path)), None, Hints())
    return Deck(kind, (kind_from(kind, name, cells) for name, cells in cards.items()), receipt)
