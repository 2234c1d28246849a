"""The numbers that a plot draws, as a table that uses the plot's own labels and units."""

from collections.abc import Iterator
from math import nan

import pandas as pd

from evenhand.report.drawing.bands import Bands
from evenhand.report.drawing.frame import Plot
from evenhand.report.drawing.grid import Grid
from evenhand.report.drawing.heat import Heat
from evenhand.report.drawing.histogram import Histogram
from evenhand.report.drawing.lines import Curves, Steps
from evenhand.report.drawing.rows import Mark, RowPlot
from evenhand.report.drawing.scale import NUMBERS, Unit
from evenhand.report.drawing.scatter import Scatter

COLUMNS = ("Panel", "Row", "Series", "Measure", "Unit", "Value", "Low", "High", "Reference line", "Note")
UNITS = {"whole": "", "plain": "", "percent": "%", "points": "percentage points", "gap": "percentage points"}
DECIMALS = 4

Line = tuple[object, ...]


def numbers_of(plot: Plot) -> pd.DataFrame:
    return pd.DataFrame(list(_lines(plot)), columns=list(COLUMNS))


def _lines(plot: Plot) -> Iterator[Line]:
    match plot:
        case RowPlot():
            yield from _of_rows(plot)
        case Histogram():
            yield from _of_histogram(plot)
        case Scatter():
            for panel, spots in plot.spots.items():
                for spot in spots:
                    yield _line(panel, spot.label, plot.up.label, plot.up.unit, spot.y, plot.line)
                    yield _line(panel, spot.label, plot.across.label, plot.across.unit, _exactly(spot.x))
        case Curves():
            for panel, curves in plot.curves.items():
                for number, curve in enumerate(curves, 1):
                    series = f"{curve.key.label}: {number}" if curve.faint else curve.key.label
                    for x, y in zip(curve.xs, curve.ys, strict=True):
                        row = f"{plot.across.label}: {plot.across.text(x)}"
                        yield _line(panel, row, plot.up.label, plot.up.unit, _exactly(y), plot.line, series)
        case Steps():
            for step in plot.steps:
                yield from (_line("", step.label, plot.up_label, "percent", mark, step.line) for mark in step.marks)
        case Bands():
            for panel, band in ((panel, band) for panel, bands in plot.panels.items() for band in bands):
                for x, y, low, high in zip(band.xs, band.ys, band.lows, band.highs, strict=True):
                    yield _line(panel, f"{plot.label}: {x}", "Mean", plot.unit, Mark(y, low, high, band.key), plot.line)
        case Heat():
            for panel, board in plot.squares.items():
                yield from (_line(panel, str(place), panel, "percent", each.mark) for place, each in board.items())
        case Grid():
            for panel, squares in plot.squares.items():
                for (row, column), square in squares.items():
                    yield _line(panel, row, "Share of games won", "percent", square.mark, series=column)


def _of_rows(plot: RowPlot) -> Iterator[Line]:
    heading = ""
    for row in plot.rows:
        heading = heading if row.cells else f"{row.label}: "
        for panel, cell in row.cells.items():
            place = panel, heading + row.label, plot.label, plot.unit
            note = cell.note.replace("\n", ", ")
            is_alone = len(cell.marks) == 1 and not cell.total  # else the note is about the whole cell
            for mark in cell.marks:
                yield _line(*place, mark, cell.line, note=note if is_alone else mark.verdict)
            if cell.total:
                yield _line(*place, cell.total, cell.line, "in all", note)


def _of_histogram(plot: Histogram) -> Iterator[Line]:
    for panel, shares in plot.shares.items():
        for bar, share in shares.items():
            values = f"{bar.start}" if len(bar) == 1 else f"{bar.start} to {bar[-1]}"
            yield _line(panel, f"{plot.label}: {values}", "Share of games", "percent", _exactly(share))
        yield _line(panel, "median", plot.label, "whole", _exactly(plot.medians[panel]))
    yield from (_line("", "a playtest", plot.label, "whole", _exactly(dot)) for dot in plot.dots)


def _exactly(value: float) -> Mark:
    return Mark(value, nan, nan)


def _line(
    panel: str,
    row: str,
    measure: str,
    unit: Unit,
    mark: Mark,
    line: float | None = None,
    series: str = "",
    note: str = "",
) -> Line:
    whisker = (mark.low, mark.high) if mark.low < mark.high else (nan, nan)
    figures = (mark.value, *whisker, nan if line is None else line)
    shown = (round(each * (1 if unit in NUMBERS else 100), DECIMALS) for each in figures)
    return panel, row, series or mark.key.label, measure, UNITS[unit], *shown, note
