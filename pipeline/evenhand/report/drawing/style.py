"""The one visual style: colours, markers and type."""

from dataclasses import dataclass

INK = "#1c2430"
MUTED = "#596372"
GREY = "#a9b0ba"
RULE = "#e2e5ea"
STRIPE = "#f4f6f8"
BAND = "#d5ece1"
PAPER = "#ffffff"

# Okabe and Ito's palette for colour-blind readers, with a darker yellow. Markers differ too, for printing in grey.
BLUE, ORANGE, GREEN, RED = "#0072b2", "#e69f00", "#009e73", "#d55e00"
PALETTE = (BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, "#332288", "#8a7d12")
MARKERS = "osD^vPX<>"


@dataclass(frozen=True)
class Font:
    size: float
    bold: bool = False
    colour: str = INK

    @property
    def line(self) -> float:
        return self.size * 1.35


TITLE = Font(11.5, bold=True)
HEADING = Font(8.5, bold=True)
LABEL = Font(8.5)
SMALL = Font(8, colour=MUTED)
ALERT = Font(8, bold=True, colour="#b04a00")


@dataclass(frozen=True)
class Key:
    """How one thing looks in a chart, and what the legend calls it."""

    label: str
    colour: str
    marker: str = "o"
    hollow: bool = False


PLAIN = Key("", BLUE)


def nth_key(label: str, index: int) -> Key:
    """A look that depends only on a thing's place in its list, so it is the same in every chart."""
    return Key(label, PALETTE[index % len(PALETTE)], MARKERS[index % len(MARKERS)])
