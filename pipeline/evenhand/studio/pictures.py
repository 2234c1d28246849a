"""What the studio prints on a card besides the cells that the rules use: its rules text, and its picture."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from evenhand.report.card_faces import CardFront, fronts_of
from evenhand.sheets import Sheet
from evenhand.study import Study, Variant
from evenhand.study.card_sheets import sheet_behind

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
RULES_TEXT = re.compile(r"\b(text|rules?|effects?|abilit(y|ies)|description)\b", re.IGNORECASE)


def full_fronts(study: Study, variant: Variant) -> dict[str, CardFront]:
    """A picture is given by its place among `pictures_of`."""
    fronts, pictures = fronts_of(study, variant), pictures_of(study)
    for number, card in enumerate(pictures):
        if card in fronts:
            fronts[card] = fronts[card]._replace(picture=f"pictures/{number}")
    for card, sheet, place, cell in _unused_cells(study):
        if card in fronts and RULES_TEXT.search(sheet.headings.get(place, "")):
            fronts[card] = fronts[card]._replace(text=f"{fronts[card].text} {cell}".strip())
    return fronts


def pictures_of(study: Study) -> dict[str, Path]:
    """By card. A cell names the file by its way from the sheet. One that is too long for a name is no error."""
    named = ((card, sheet.path.parent / cell.replace("\\", "/")) for card, sheet, _, cell in _unused_cells(study))
    return {card: file for card, file in named if file.suffix.lower() in PICTURES and os.path.isfile(file)}  # noqa: PTH113


def _unused_cells(study: Study) -> Iterator[tuple[str, Sheet, int, str]]:
    for declared in study.game.declared_sheets:
        if sheet := sheet_behind(declared, study.sheets):
            for place in sheet.unused:
                cells = {card: sheet.rows_by_card[card][0].cells.get(place) for card in declared.cells}
                yield from ((declared.labels[card], sheet, place, cell) for card, cell in cells.items() if cell)
