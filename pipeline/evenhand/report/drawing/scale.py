"""An axis: its range, ticks and label."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import isfinite
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from evenhand.report.drawing.style import MUTED, RULE, SMALL
from evenhand.report.drawing.typeset import families, text_width, wrap

Unit = Literal[
    "whole", "plain", "percent", "points", "gap"
]  # the last two are percentage points, with and without a sign
NUMBERS = ("whole", "plain")
TICK_ROOM = 16  # between a panel and its axis label
OVERHANG = 7  # how far a tick's label may stick out beside its panel


@dataclass(frozen=True)
class Scale:
    label: str
    unit: Unit
    low: float
    high: float

    @classmethod
    def covering(cls, label: str, unit: Unit, values: Iterable[float]) -> "Scale":
        """Holds all the values, with a margin so that no marker is cut."""
        known = [value for value in values if isfinite(value)] or [0]
        low, high = min(known), max(known)
        margin = (high - low) * 0.06 or (1 if unit in NUMBERS else 0.01)
        return cls(label, unit, low - margin, high + margin)

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)

    def text(self, value: float) -> str:
        scaled = round(value * (1 if self.unit in NUMBERS else 100), 9) + 0.0
        sign = "+" if scaled > 0 and self.unit == "points" else ""
        return f"{sign}{scaled:,.10g}{'%' if self.unit == 'percent' else ''}".replace("-", "−")

    def ticks(self, most: int) -> list[float]:
        locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=self.unit == "whole", min_n_ticks=1)
        low, high = self.low, self.high
        if self.unit == "percent":
            low, high = max(low, 0), min(high, 1)
        return [float(tick) for tick in locator.tick_values(low, high) if low - 1e-12 <= tick <= high + 1e-12]

    def ticks_across(self, width: float) -> list[float]:
        """Round values, as many as are easy to read side by side, but two at least if their labels fit."""
        best: list[float] = []
        for most in range(2, 11):
            ticks = [tick for tick in self.ticks(most) if self._label_fits(tick, width)]
            if len(ticks) > 1:
                apart = (self.share(ticks[1]) - self.share(ticks[0])) * width
                widest = max(text_width(self.text(tick), SMALL) for tick in ticks)
                if apart < widest + (12 if len(best) > 2 else 4):
                    break
            best = max(best, ticks, key=len)
        return best

    def _label_fits(self, tick: float, width: float) -> bool:
        room = min(self.share(tick), 1 - self.share(tick)) * width + OVERHANG
        return text_width(self.text(tick), SMALL) / 2 <= room

    def room_below(self, width: float) -> float:
        return TICK_ROOM + len(wrap(self.label, SMALL, width)) * SMALL.line

    def along_bottom(self, axes: Axes, width: float, height: float) -> None:
        ticks = self.ticks_across(width)
        axes.tick_params(axis="x", length=0, pad=4, labelsize=SMALL.size, labelcolor=MUTED)
        axes.set_xticks(ticks, [self.text(tick) for tick in ticks])
        axes.set_xlim(self.low, self.high)
        label = "\n".join(wrap(self.label, SMALL, width))
        axes.set_xlabel(label, size=SMALL.size, color=MUTED, family=families(self.label, SMALL))
        axes.xaxis.set_label_coords(0.5, -TICK_ROOM / height)

    def up_side(self, axes: Axes, height: float) -> None:
        """The label is left to the caller, who writes it level, above the panel."""
        ticks = self.ticks(int(height / 18))
        axes.tick_params(axis="y", length=0, pad=4, labelsize=SMALL.size, labelcolor=MUTED)
        axes.grid(axis="y", color=RULE, linewidth=0.6)
        axes.set_axisbelow(True)
        axes.set_yticks(ticks, [self.text(tick) for tick in ticks])
        axes.set_ylim(self.low, self.high)

    def room_beside(self, height: float) -> float:
        return max((text_width(self.text(tick), SMALL) for tick in self.ticks(int(height / 18))), default=0) + 6
