"""A board whose squares are shaded. It keeps its shape at any width, and drops its figures where they do not fit."""

from collections.abc import Mapping
from dataclasses import dataclass

from matplotlib.colors import to_hex

from evenhand.report.drawing.canvas import Box, Canvas
from evenhand.report.drawing.frame import side_by_side
from evenhand.report.drawing.grid import SHADES, Square
from evenhand.report.drawing.style import SMALL, Font
from evenhand.report.drawing.typeset import text_width

FIGURE = Font(7.5)
LARGEST_SIDE, USUAL_SIDE, LABEL_ROOM = 38, 26, 16


@dataclass(frozen=True)
class Heat:
    squares: Mapping[str, Mapping[tuple[int, int], Square]]  # by panel, then by row and column

    def draw(self, canvas: Canvas) -> None:
        places = [place for squares in self.squares.values() for place in squares]
        rows, columns = (range(min(each), max(each) + 1) for each in zip(*places, strict=True))
        for lefts, width in side_by_side(canvas, list(self.squares), 0, len(columns) * USUAL_SIDE, LABEL_ROOM):
            side, top = min(width / len(columns), LARGEST_SIDE), canvas.y + SMALL.line
            every = 1 + (side < 2 * SMALL.size)
            for panel, left in lefts.items():
                for place, column in list(enumerate(columns))[::every]:
                    canvas.lines([str(column)], SMALL, left + (place + 0.5) * side, canvas.y, "center")
                for place, row in list(enumerate(rows))[::every]:
                    canvas.lines([str(row)], SMALL, left - 3, top + (place + 0.5) * side - SMALL.line / 2, "right")
                for (row, column), square in self.squares[panel].items():
                    x, y = left + (column - columns[0]) * side, top + (row - rows[0]) * side
                    canvas.items.append(
                        Box(x + 0.5, y + 0.5, side - 1, side - 1, to_hex(SHADES((square.shade + 1) / 2)))
                    )
                    if text_width(square.text, FIGURE) < side - 2:
                        canvas.lines([square.text], FIGURE, x + side / 2, y + (side - FIGURE.line) / 2, "center")
            canvas.y = top + len(rows) * side
