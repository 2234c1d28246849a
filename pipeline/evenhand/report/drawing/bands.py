"""Small panels, each with its own scale, of lines with a shaded range round them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from evenhand.report.drawing.canvas import Canvas, Panel, markers
from evenhand.report.drawing.frame import legend, side_by_side
from evenhand.report.drawing.scale import Scale, Unit
from evenhand.report.drawing.style import MUTED, Key

HEIGHT, HEIGHT_ALONE, LEAST_WIDTH = 96, 170, 130
MOST_SHADED, MOST_MARKERS = 2, 12  # lines in a panel; and on a line


@dataclass(frozen=True)
class Band:
    xs: Sequence[float]
    ys: Sequence[float]
    lows: Sequence[float]
    highs: Sequence[float]
    key: Key


@dataclass(frozen=True)
class Bands:
    panels: Mapping[str, Sequence[Band]]
    label: str
    unit: Unit = "whole"
    line: float | None = None

    def draw(self, canvas: Canvas) -> None:
        keys = dict.fromkeys(band.key for bands in self.panels.values() for band in bands)
        legend(canvas, [key for key in keys if key.label])
        height, scales = (
            HEIGHT if len(self.panels) > 1 else HEIGHT_ALONE,
            {name: self._up(name) for name in self.panels},
        )
        across = Scale.covering(self.label, "whole", (x for bands in self.panels.values() for b in bands for x in b.xs))
        inset = max(scale.room_beside(height) for scale in scales.values())
        for lefts, width in side_by_side(canvas, list(self.panels), 0, LEAST_WIDTH, inset):
            for name, left in lefts.items():
                fill = partial(self._fill, self.panels[name], across, scales[name], width, height)
                canvas.items.append(Panel(left, canvas.y, width, height, fill))
            canvas.y += height + across.room_below(width)

    def _up(self, panel: str) -> Scale:
        if self.unit == "percent":
            return Scale.covering("", "percent", [0, 1])
        bands = self.panels[panel]
        ranges = (y for band in bands[: MOST_SHADED * (len(bands) <= MOST_SHADED)] for y in (*band.lows, *band.highs))
        return Scale.covering("", "plain", [0, *ranges, *(y for band in bands for y in band.ys)])

    def _fill(self, bands: Sequence[Band], across: Scale, up: Scale, width: float, height: float, axes: Axes) -> None:
        across.along_bottom(axes, width, height)
        up.up_side(axes, height)
        if self.line is not None:
            axes.add_line(Line2D([across.low, across.high], [self.line] * 2, color=MUTED, linewidth=0.8, zorder=1))
        for band in bands:
            if len(bands) <= MOST_SHADED:
                edge = [*zip(band.xs, band.lows, strict=True), *reversed(list(zip(band.xs, band.highs, strict=True)))]
                axes.add_artist(Polygon(edge, facecolor=band.key.colour, alpha=0.16, linewidth=0))
            every = -(-len(band.xs) // MOST_MARKERS)
            axes.add_line(Line2D(band.xs, band.ys, color=band.key.colour, linewidth=1.5))
            axes.add_line(markers(band.xs[::every], band.ys[::every], band.key, 3.2))
