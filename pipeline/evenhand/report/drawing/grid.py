"""A table of shaded cells, such as role against role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil

from matplotlib.colors import LinearSegmentedColormap, to_hex

from evenhand.report.drawing.canvas import Box, Canvas
from evenhand.report.drawing.frame import side_by_side
from evenhand.report.drawing.rows import Mark
from evenhand.report.drawing.style import HEADING, LABEL, STRIPE, Font
from evenhand.report.drawing.typeset import text_width, wrap

SHADES = LinearSegmentedColormap.from_list("below_to_above", ["#7db9e0", STRIPE, "#f2a56b"])
INTERVAL = Font(7.5)
CELL_WIDTH, CELL_HEIGHT = 45, 28


@dataclass(frozen=True)
class Square:
    mark: Mark
    text: str
    interval: str
    shade: float  # from -1, far below what is fair, to 1, far above


@dataclass(frozen=True)
class Grid:
    squares: Mapping[str, Mapping[tuple[str, str], Square]]  # by panel, then by row and column
    rows: Sequence[str]
    columns: Sequence[str]

    def draw(self, canvas: Canvas) -> None:
        least = len(self.columns) * CELL_WIDTH
        room = min(max(text_width(row, LABEL) for row in self.rows), max(canvas.width - least - 7, 75), 160)
        for lefts, width in side_by_side(canvas, list(self.squares), room + 6, least):
            # Columns that do not fit go on underneath.
            count = ceil(len(self.columns) / ceil(len(self.columns) / max(1, int(width // CELL_WIDTH))))
            for first in range(0, len(self.columns), count):
                self._block(canvas, lefts, self.columns[first : first + count], width / count, room)

    def _block(
        self, canvas: Canvas, lefts: Mapping[str, float], columns: Sequence[str], width: float, label_room: float
    ) -> None:
        places = [
            (panel, column, left + n * width) for panel, left in lefts.items() for n, column in enumerate(columns)
        ]
        heads = {column: wrap(column, LABEL, width - 3) for column in columns}
        canvas.y += max(map(len, heads.values())) * LABEL.line + 3
        for _, column, x in places:
            canvas.lines(heads[column], LABEL, x + width / 2, canvas.y - 3 - len(heads[column]) * LABEL.line, "center")
        for row in self.rows:
            lines = wrap(row, LABEL, label_room)
            height = max(CELL_HEIGHT, len(lines) * LABEL.line + 4)
            middle = canvas.y + height / 2
            canvas.lines(lines, LABEL, 0, middle - len(lines) * LABEL.line / 2)
            for panel, column, x in places:
                if square := self.squares[panel].get((row, column)):
                    colour = to_hex(SHADES((square.shade + 1) / 2))
                    canvas.items.append(Box(x + 0.75, canvas.y + 0.75, width - 1.5, height - 1.5, colour))
                    canvas.lines([square.text], HEADING, x + width / 2, middle - HEADING.line, "center")
                    canvas.lines([square.interval], INTERVAL, x + width / 2, middle, "center")
            canvas.y += height
        canvas.y += 4
