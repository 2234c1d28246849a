"""A sheet that grows downwards as things are put on it, and becomes a Figure once its height is known."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from io import BytesIO
from typing import Any, Literal

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, ScaledTranslation, Transform

from evenhand.report.drawing.style import PAPER, Font, Key
from evenhand.report.drawing.typeset import families, wrap

Align = Literal["left", "center", "right"]
POINTS_PER_INCH = 72
NOTEBOOK_DPI = 110
SETTINGS: dict[Any, Any] = {
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],  # the others are narrower, so nothing overflows
    "text.parse_math": False,
    "text.hinting": "no_hinting",
    "axes.titley": 1.0,  # spares a search for room above each panel
    "svg.fonttype": "none",
    "svg.hashsalt": "evenhand",
}
UNDATED = {"svg": {"Date": None}, "png": {}}  # the same numbers give the same bytes
_drawing = threading.RLock()  # Matplotlib's settings are shared by all threads


@contextmanager
def house_style() -> Iterator[None]:
    """Our settings in place of the user's, for the time being."""
    with _drawing, matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def picture(figure: Figure, kind: Literal["svg", "png"], dpi: float = POINTS_PER_INCH) -> bytes:
    buffer = BytesIO()
    with house_style():
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=UNDATED[kind])
    return buffer.getvalue()


class ShownFigure(Figure):
    """A notebook shows a plain Figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        return picture(self, "png", NOTEBOOK_DPI)


def markers(xs: Sequence[float], ys: Sequence[float], key: Key, size: float) -> Line2D:
    return Line2D(
        xs,
        ys,
        linestyle="none",
        marker=key.marker,
        markersize=size * (0.85 if key.marker in "sD" else 1),
        markerfacecolor=PAPER if key.hollow else key.colour,
        markeredgecolor=key.colour,
        markeredgewidth=1 if key.hollow else 0.4,
        zorder=4,
    )


@dataclass(frozen=True)
class Label:
    """One line of text. Like everything on a canvas, it is placed in points from the top left."""

    x: float
    y: float
    text: str
    font: Font
    align: Align

    def paint(self, figure: Figure, points: Transform) -> None:
        font = self.font
        text = Text(self.x, self.y + font.size, self.text, color=font.colour, horizontalalignment=self.align)
        text.set(family=families(self.text, font), size=font.size, weight="bold" if font.bold else "normal")
        text.set_transform(points)
        figure.add_artist(text)


@dataclass(frozen=True)
class Swatch:
    x: float
    y: float
    key: Key

    def paint(self, figure: Figure, points: Transform) -> None:
        figure.add_artist(markers([self.x], [self.y], self.key, 6.5)).set_transform(points)


@dataclass(frozen=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    colour: str

    def paint(self, figure: Figure, points: Transform) -> None:
        corner = (self.x, self.y)
        figure.add_artist(
            Rectangle(corner, self.width, self.height, color=self.colour, linewidth=0, transform=points, zorder=-1)
        )


@dataclass(frozen=True)
class Panel:
    """A pair of axes, and the function that fills them."""

    x: float
    y: float
    width: float
    height: float
    fill: Callable[[Axes], None]

    def paint(self, figure: Figure, points: Transform) -> None:
        corners = [(self.x, self.y + self.height), (self.x + self.width, self.y)]
        (left, bottom), (right, top) = (points + figure.transFigure.inverted()).transform(corners)
        self.fill(figure.add_axes((left, bottom, right - left, top - bottom), frameon=False))


@dataclass
class Canvas:
    width: float
    y: float = 0  # how far down it is filled
    items: list[Label | Swatch | Box | Panel] = field(default_factory=list)

    def lines(self, lines: Sequence[str], font: Font, x: float, y: float, align: Align = "left") -> None:
        self.items += [Label(x, y + n * font.line, line, font, align) for n, line in enumerate(lines) if line]

    def paragraph(self, text: str, font: Font, *, after: float = 0) -> None:
        """Add text below all that is there."""
        if lines := wrap(text, font, self.width):
            self.lines(lines, font, 0, self.y)
            self.y += len(lines) * font.line + after

    def append(self, other: "Canvas", indent: float = 0) -> None:
        self.items += [replace(item, x=item.x + indent, y=item.y + self.y) for item in other.items]
        self.y += other.y

    def figure(self) -> Figure:
        with house_style():
            figure = ShownFigure(figsize=(self.width / POINTS_PER_INCH, self.y / POINTS_PER_INCH), facecolor=PAPER)
            inches = Affine2D().scale(1 / POINTS_PER_INCH, -1 / POINTS_PER_INCH)
            from_top = ScaledTranslation(0, 1, figure.transFigure)  # type: ignore[arg-type]
            points = inches + figure.dpi_scale_trans + from_top
            for item in self.items:
                item.paint(figure, points)
        return figure
