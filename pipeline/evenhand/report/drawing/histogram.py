"""How often each whole number came up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection

from evenhand.report.drawing.canvas import Canvas, Panel
from evenhand.report.drawing.frame import side_by_side
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.style import BLUE, GREY, INK, RED

HEIGHT = 110


@dataclass(frozen=True)
class Histogram:
    shares: Mapping[str, Mapping[range, float]]  # for each panel, the share of games in each range of values
    medians: Mapping[str, float]
    label: str
    dots: Sequence[float] = ()  # single results, along the bottom

    def draw(self, canvas: Canvas) -> None:
        ends = [end for shares in self.shares.values() for bar in shares for end in (bar.start - 1, bar.stop)]
        reach = [*ends, *(dot + side for dot in self.dots for side in (-1, 1))]
        across = Scale(self.label, "whole", min(reach) + 0.1, max(reach) - 0.1)
        up = Scale("", "percent", 0, max(max(shares.values()) for shares in self.shares.values()) * 1.08)
        for lefts, width in side_by_side(canvas, list(self.shares), 0, 130, up.room_beside(HEIGHT)):
            canvas.y += 5
            for panel, left in lefts.items():
                canvas.items.append(Panel(left, canvas.y, width, HEIGHT, partial(self._fill, panel, across, up, width)))
            canvas.y += HEIGHT + across.room_below(width)

    def _fill(self, panel: str, across: Scale, up: Scale, width: float, axes: Axes) -> None:
        across.along_bottom(axes, width, HEIGHT)
        up.up_side(axes, HEIGHT)
        shapes = []
        for bar, share in self.shares[panel].items():
            left, right = bar.start - 0.5 + 0.06 * len(bar), bar.stop - 0.5 - 0.06 * len(bar)
            shapes.append([(left, 0), (left, share), (right, share), (right, 0)])
        axes.add_collection(PolyCollection(shapes, facecolors=GREY if self.dots else BLUE, zorder=2), autolim=False)
        if self.dots:
            dots = sorted(self.dots)
            levels = [place - dots.index(dot) + 1 for place, dot in enumerate(dots)]
            heights = [up.high * level / max(max(levels) + 1, 18) for level in levels]
            axes.plot(dots, heights, "o", color=RED, markersize=4, markeredgewidth=0, zorder=4)
        axes.axvline(self.medians[panel], color=INK, linewidth=0.9, linestyle=(0, (3, 2)), zorder=3)
