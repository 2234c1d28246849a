"""Deck sheets as designers keep them: file, grid of cells, columns, rows, cards."""

from evenhand.study.sheets.reading import read_sheet
from evenhand.study.sheets.sheet import Sheet
