"""Many things at once, each a dot, with the notable ones named."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.transforms import Bbox

from evenhand.report.drawing.canvas import Box, Canvas, Panel, markers
from evenhand.report.drawing.frame import legend, side_by_side
from evenhand.report.drawing.rows import Mark
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.style import BAND, MUTED, SMALL, Font, Key
from evenhand.report.drawing.typeset import text_width

HEIGHT = 190
NAME = Font(8)


@dataclass(frozen=True)
class Spot:
    x: float
    y: Mark
    label: str  # in the table of its numbers
    name: str = ""  # written beside the dot if there is room
    in_title: bool = False  # then it is named first, and further off if need be


@dataclass(frozen=True)
class Scatter:
    spots: Mapping[str, Sequence[Spot]]  # by panel
    across: Scale
    up: Scale
    keys: Sequence[Key] = ()
    line: float | None = None
    band: float = 0

    def draw(self, canvas: Canvas) -> None:
        legend(canvas, self.keys)
        for lefts, width in side_by_side(canvas, list(self.spots), 0, 150, self.up.room_beside(HEIGHT)):
            canvas.paragraph(f"↑ {self.up.label}", SMALL, after=6)
            for panel, left in lefts.items():
                canvas.items.append(Panel(left, canvas.y, width, HEIGHT, partial(self._fill, panel, width)))
                self._name(canvas, self.spots[panel], Bbox.from_bounds(left, canvas.y, width, HEIGHT))
            canvas.y += HEIGHT + self.across.room_below(width)

    def _fill(self, panel: str, width: float, axes: Axes) -> None:
        self.across.along_bottom(axes, width, HEIGHT)
        self.up.up_side(axes, HEIGHT)
        if self.line is not None:
            axes.axhspan(self.line - self.band, self.line + self.band, color=BAND, linewidth=0, zorder=0.2)
            axes.axhline(self.line, color=MUTED, linewidth=0.8, zorder=1)
        for key in dict.fromkeys([*self.keys, *(spot.y.key for spot in self.spots[panel])]):
            spots = [spot for spot in self.spots[panel] if spot.y.key == key]
            whiskers = [[(spot.x, spot.y.low), (spot.x, spot.y.high)] for spot in spots]
            axes.add_collection(LineCollection(whiskers, colors=key.colour, linewidths=0.6, alpha=0.5), autolim=False)
            size = 4.5 if len(spots) < 100 else 2.5
            axes.add_line(markers([spot.x for spot in spots], [spot.y.value for spot in spots], key, size))

    def _name(self, canvas: Canvas, spots: Sequence[Spot], area: Bbox) -> None:
        centres = [
            (area.x0 + self.across.share(spot.x) * area.width, area.y1 - self.up.share(spot.y.value) * area.height)
            for spot in spots
        ]
        taken = [Bbox.from_bounds(x - 2, y - 2, 4, 4) for x, y in centres]
        for spot, (x, y) in sorted(zip(spots, centres, strict=True), key=lambda pair: not pair[0].in_title):
            if not spot.name or not spot.name.isprintable():
                continue
            width, height = text_width(spot.name, NAME), NAME.line
            offsets = ((5, -height / 2), (-5 - width, -height / 2), (-width / 2, -height - 3), (-width / 2, 3))
            boxes = [Bbox.from_bounds(x + dx, y + dy, width, height) for dx, dy in offsets]
            near = len(boxes)
            if spot.in_title:  # failing those, the nearest room above or below, with a line to the dot
                left = max(area.x0, min(x - width / 2, area.x1 - width - 1))
                rises = sorted(range(-HEIGHT, HEIGHT, 6), key=abs)
                boxes += [Bbox.from_bounds(left, y + rise, width, height) for rise in rises]
            for number, box in enumerate(boxes):
                if area.contains(*box.p0) and area.contains(*box.p1) and not box.count_overlaps(taken):
                    canvas.lines([spot.name], NAME, box.x0, box.y0)
                    taken.append(box)
                    if number >= near:
                        top, bottom = (box.y1, y) if box.y1 < y else (y, box.y0)
                        canvas.items.append(Box(x - 0.3, top, 0.6, bottom - top, NAME.colour))
                    break
