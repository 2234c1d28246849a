"""Values joined by lines: along a scale, or from one named step to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from evenhand.report.drawing.canvas import Canvas, Panel, markers
from evenhand.report.drawing.frame import legend, side_by_side
from evenhand.report.drawing.rows import Mark
from evenhand.report.drawing.scale import Scale
from evenhand.report.drawing.style import BAND, LABEL, MUTED, SMALL, Key
from evenhand.report.drawing.typeset import text_width, wrap

HEIGHT = 190
WIDEST_DODGE = 0.4  # of a step: its dots stand side by side, so that their whiskers stay apart


@dataclass(frozen=True)
class Curve:
    xs: Sequence[float]
    ys: Sequence[float]
    key: Key
    faint: bool = False


@dataclass(frozen=True)
class Curves:
    curves: Mapping[str, Sequence[Curve]]  # by panel
    across: Scale
    up: Scale
    keys: Sequence[Key]
    line: float

    def draw(self, canvas: Canvas) -> None:
        legend(canvas, self.keys)
        for lefts, width in side_by_side(canvas, list(self.curves), 0, 150, self.up.room_beside(HEIGHT)):
            canvas.paragraph(f"↑ {self.up.label}", SMALL, after=6)
            for panel, left in lefts.items():
                canvas.items.append(Panel(left, canvas.y, width, HEIGHT, partial(self._fill, panel, width)))
            canvas.y += HEIGHT + self.across.room_below(width)

    def _fill(self, panel: str, width: float, axes: Axes) -> None:
        self.across.along_bottom(axes, width, HEIGHT)
        self.up.up_side(axes, HEIGHT)
        axes.axhline(self.line, color=MUTED, linewidth=0.8, zorder=1)
        for curve in self.curves[panel]:
            axes.add_line(Line2D(curve.xs, curve.ys, color=curve.key.colour, linewidth=0.7 if curve.faint else 1.8))
            if not curve.faint:
                axes.add_line(markers(curve.xs, curve.ys, curve.key, 4))


@dataclass(frozen=True)
class Step:
    label: str
    marks: Sequence[Mark]
    line: float | None = None  # what to hold the marks against
    continues: bool = False  # whether it grew out of the step before; if not, the lines to it are dotted


@dataclass(frozen=True)
class Steps:
    steps: Sequence[Step]
    label: str
    up_label: str
    keys: Sequence[Key]
    band: float

    @property
    def up(self) -> Scale:
        values = [end for step in self.steps for mark in step.marks for end in (mark.low, mark.value, mark.high)]
        values += [step.line + side * self.band for step in self.steps if step.line is not None for side in (-1.5, 1.5)]
        return Scale.covering(self.up_label, "percent", values)

    def draw(self, canvas: Canvas) -> None:
        legend(canvas, self.keys)
        canvas.paragraph(f"↑ {self.up_label}", SMALL, after=6)
        left = self.up.room_beside(HEIGHT)
        width, top = canvas.width - left, canvas.y
        canvas.y += HEIGHT + 4
        self._label_steps(canvas, left, width / len(self.steps))
        canvas.items.append(Panel(left, top, width, HEIGHT, partial(self._fill, canvas.y - top - HEIGHT)))
        canvas.y += SMALL.line + 8

    def _label_steps(self, canvas: Canvas, left: float, room: float) -> None:
        """Where they would touch, every other label drops below its neighbours."""
        tiers = 1 + any(text_width(step.label, LABEL) > room - 4 for step in self.steps)
        for tier in range(tiers):
            tallest = 0
            for place in range(tier, len(self.steps), tiers):
                lines = wrap(self.steps[place].label, LABEL, tiers * room - 4)
                half = max(text_width(line, LABEL) for line in lines) / 2
                middle = min(left + (place + 0.5) * room, canvas.width - half)
                canvas.lines(lines, LABEL, middle, canvas.y, "center")
                tallest = max(tallest, len(lines))
            canvas.y += tallest * LABEL.line
        canvas.y += 3

    def _fill(self, below: float, axes: Axes) -> None:
        self.up.up_side(axes, HEIGHT)
        axes.tick_params(axis="x", length=3, color=MUTED)
        axes.set_xticks(range(len(self.steps)), [""] * len(self.steps))
        axes.set_xlim(-0.5, len(self.steps) - 0.5)
        axes.set_xlabel(self.label, size=SMALL.size, color=MUTED)
        axes.xaxis.set_label_coords(0.5, -below / HEIGHT)
        for place, step in enumerate(self.steps):
            if step.line is not None:
                across, edges = (place - 0.5, place + 0.5), (step.line - self.band, step.line + self.band)
                axes.fill_between(across, *edges, color=BAND, linewidth=0, antialiased=False, zorder=0.2)
                axes.add_line(Line2D(across, [step.line] * 2, color=MUTED, linewidth=0.8, zorder=1))
        keys = list(dict.fromkeys(mark.key for step in self.steps for mark in step.marks))
        dodge = min(0.07, WIDEST_DODGE / len(keys))
        for number, key in enumerate(keys):
            self._trace(axes, key, (number - (len(keys) - 1) / 2) * dodge)

    def _trace(self, axes: Axes, key: Key, shift: float) -> None:
        dots = [(n + shift, mark, step) for n, step in enumerate(self.steps) for mark in step.marks if mark.key == key]
        for (x, one, _), (next_x, other, step) in pairwise(dots):
            joint = Line2D([x, next_x], [one.value, other.value], color=key.colour, linewidth=1.1, zorder=2)
            joint.set_linestyle("solid" if step.continues else "dotted")
            axes.add_line(joint)
        whiskers = [[(x, mark.low), (x, mark.high)] for x, mark, _ in dots]
        axes.add_collection(LineCollection(whiskers, colors=key.colour, linewidths=1.2, zorder=3), autolim=False)
        axes.add_line(markers([x for x, _, _ in dots], [mark.value for _, mark, _ in dots], key, 5))
