"""A page's content, apart from how it is shown. HTML, PDF and the exports are all made from this.

Every string is plain text: whatever shows it does the escaping.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd
from matplotlib.figure import Figure

from evenhand.report.drawing.canvas import Canvas
from evenhand.report.drawing.frame import WIDE, Plot, framed
from evenhand.report.drawing.numbers import numbers_of

Tone = Literal["bad", "unsure", "good", "plain"]

TRY_NEXT = "Try next"


@dataclass(frozen=True)
class Sentence:
    text: str
    basis: str = ""  # which bots played, and how many games
    tone: Tone = "plain"
    tag: str = ""  # a word or two, such as a verdict
    command: str = ""  # that the text leads up to
    is_aside: bool = False  # then the list of all reports leaves it out

    def __str__(self) -> str:
        return " ".join(
            filter(None, [self.text, self.command and f"`{self.command}`", self.basis and f"({self.basis})"])
        )


@dataclass(frozen=True, eq=False)
class Chart:
    """One chart: `name` is safe as a file name, and `title` states the finding."""

    name: str
    title: str
    subtitle: str = field(repr=False)
    plot: Plot = field(repr=False)
    basis: str = field(repr=False)
    game: str = field(default="", repr=False)

    @property
    def footnote(self) -> str:
        """Charts travel alone, so each names its game."""
        return " · ".join(filter(None, [self.game, self.basis]))

    @property
    def rows(self) -> pd.DataFrame:
        """The numbers that are drawn, in the chart's own words."""
        found = numbers_of(self.plot)
        found.insert(0, "Chart", self.title)
        found.insert(0, "Game", self.game)
        return found.assign(**{"Played by": self.basis, "How to read it": [self.subtitle, *[""] * (len(found) - 1)]})

    @property
    def looks(self) -> tuple[object, ...]:
        """All that decides its picture."""
        return self.title, self.subtitle, self.plot, self.footnote

    def canvas(self, width: float) -> Canvas:
        return framed(self.title, self.subtitle, self.plot, self.footnote, width)

    def figure(self, width: float = WIDE) -> Figure:
        """Draw the chart, `width` points wide and as tall as it needs."""
        return self.canvas(width).figure()


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    folded: bool = False  # for looking things up: closed on a screen until asked for
    heading_columns: int = 0  # on a page, the first so many become a heading over their rows

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers, which are set to the right."""
        columns = [[row[n] for row in self.rows if row[n]] for n in range(len(self.header))]
        return [all(cell[0] in "0123456789+−<>" and len(cell) < 28 for cell in column) for column in columns]


@dataclass(frozen=True)
class Bullets:
    title: str
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Diff:
    title: str
    lines: Sequence[str]  # each starts with +, -, a space, or @@


@dataclass(frozen=True)
class Links:
    title: str
    targets: Sequence[tuple[str, str]]  # each a label, and a path within the page's folder


Block = Sentence | Chart | Table | Bullets | Command | Diff | Links


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]


@dataclass(frozen=True)
class Answer:
    """What `tune` or `sensitivity` puts at the top of a report. Its files outlast a later report in the same folder."""

    name: str
    headlines: Sequence[Sentence]
    section: Section
    sheets: Mapping[str, pd.DataFrame]
    files: Mapping[str, bytes] = field(default_factory=dict)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    headlines: Sequence[Sentence]
    sections: Sequence[Section]
    answer: Answer | None = field(default=None, repr=False)  # its section is the first
    terms: str = ""  # what a reader must know before the headlines
    cards: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # the stats and the text of each

    @property
    def charts(self) -> list[Chart]:
        return [chart for section in self.sections for chart in section.charts]

    @property
    def headlines_with_advice_early(self) -> list[Sentence]:
        """What to try follows the first finding, so that a screen shows both."""
        advice = [each for each in self.headlines if each.tag == TRY_NEXT]
        others = [each for each in self.headlines if each.tag != TRY_NEXT]
        place = next((place for place, each in enumerate(others, 1) if not each.is_aside), 0)
        return [*others[:place], *advice, *others[place:]]
