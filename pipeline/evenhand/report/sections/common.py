"""Pieces that several sections use, chiefly the chart with one row for each variant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil

from evenhand.analysis import Finding
from evenhand.report import words
from evenhand.report.document import Chart, Tone
from evenhand.report.drawing.rows import Cell, Dots, Mark, PlotRow, RowPlot
from evenhand.report.drawing.scale import Unit
from evenhand.report.drawing.style import BLUE, GREY, MUTED, PLAIN, RED, Key
from evenhand.report.facts import EXTREMES, Facts
from evenhand_kernels.facade import LineUp

KINDS = {
    "win_rate_seat": "seat",
    "win_rate_order": "place in turn order",
    "win_rate_role": "role",
    "win_rate_team": "team",
    "win_rate_deck": "deck",
}
TONES: dict[str, Tone] = {"fair": "good", "unfair": "bad", "undecided": "unsure", "": "unsure"}
VERDICT_KEYS = {
    "fair": Key("fair", BLUE),
    "unfair": Key("unfair", RED, "D"),
    "undecided": Key("undecided", MUTED, hollow=True),
    "matters": Key("matters", RED, "D"),
    "negligible": Key("negligible", GREY),
    "": Key("no verdict", MUTED, "s", hollow=True),
}
BEFORE, AFTER = Key("before", MUTED, hollow=True), Key("after", BLUE)
INTERVALS = "Whiskers, often too short to see, are 95% intervals."
SPREAD = "Each dot is the median game. Its line covers nine games in ten, from the 5th to the 95th percentile."
TALLEST = 560  # in points: the rows of one chart, so that it fits a page
LETTERS_A_LINE = 28


def mark(row: Finding, key: Key = PLAIN) -> Mark:
    return Mark(row.estimate, row.low, row.high, key, row.verdict)


def band(facts: Facts) -> str:
    line = "the target" if facts.one_side else "the fair share"
    return f"The upright line is {line}, and the green band is within {words.exact_points(facts.tolerance)} of it."


@dataclass(frozen=True)
class ChartEntry:
    """What a chart shows of one variant with one line-up."""

    cell: Cell
    lead: Finding  # the figure that a title would quote
    size: float  # what makes it stand out among many


@dataclass(frozen=True)
class ByVariant:
    """A chart with a row for each variant, and a panel for each line-up."""

    name: str
    entry: Callable[[str, LineUp], ChartEntry | None]
    title: Callable[[list[ChartEntry]], str]
    subtitle: str
    axis: str
    unit: Unit = "percent"
    keys: Sequence[Key] = ()
    plot: Callable[[Sequence[str], Sequence[PlotRow], str, Unit, Sequence[Key]], RowPlot] = Dots

    def charts(self, facts: Facts, order: Sequence[str] = ()) -> list[Chart]:
        """Several, if one would not fit a page. Of very many variants, only those at the extremes are shown."""
        entries = {
            variant: found
            for variant in order or facts.variants
            if (found := {b: e for b in facts.line_ups if facts.played(variant, b) and (e := self.entry(variant, b))})
        }
        few = facts.few(sorted(entries, key=lambda variant: max(entry.size for entry in entries[variant].values())))
        subtitle = self.subtitle
        if len(few) < len(entries):
            subtitle += f" Of {len(entries):,} variants, these are the {EXTREMES} at each extreme, and the baseline."
            entries = {variant: entries[variant] for variant in few}
        parts = _split(facts, entries)
        return [
            self._chart(facts, {variant: entries[variant] for variant in part}, subtitle, number, len(parts))
            for number, part in enumerate(parts, 1)
        ]

    def _chart(
        self, facts: Facts, entries: dict[str, dict[LineUp, ChartEntry]], subtitle: str, number: int, parts: int
    ) -> Chart:
        shown = [entry for by_line_up in entries.values() for entry in by_line_up.values()]
        if len(facts.variants) == 1:
            panels, rows = [""], [PlotRow(words.line_up(entry.lead.bots), {"": entry.cell}) for entry in shown]
        else:
            panels = [words.line_up(bots) for bots in facts.line_ups]
            rows = [
                PlotRow(facts.label(variant), {words.line_up(bots): entry.cell for bots, entry in by_line_up.items()})
                for variant, by_line_up in entries.items()
            ]
        used = {each.key for entry in shown for each in entry.cell.marks}
        plot = self.plot(panels, rows, self.axis, self.unit, [key for key in self.keys if key in used])
        name, title = self.name, self.title(shown)
        if parts > 1:
            name, subtitle = f"{name}-{number}", f"Part {number} of {parts}. {subtitle}"
        return Chart(name, title, subtitle, plot, words.basis(entry.lead for entry in shown))


def _split(facts: Facts, entries: dict[str, dict[LineUp, ChartEntry]]) -> list[list[str]]:
    """The variants, in even parts that each fit a page."""
    if not entries:
        return []
    heights = []
    for variant, by_line_up in entries.items():
        cells = [entry.cell for entry in by_line_up.values()]
        lines = max(ceil(len(facts.label(variant)) / LETTERS_A_LINE), *(cell.note.count("\n") + 1 for cell in cells))
        heights.append(7 + max(11.5 * lines, *(min(4.5 * len(cell.marks), 54) for cell in cells)))
    variants = list(entries)
    size = ceil(len(variants) / ceil(sum(heights) / TALLEST))
    return [variants[first : first + size] for first in range(0, len(variants), size)]


def range_title(template: str, show: Callable[[float], str]) -> Callable[[list[ChartEntry]], str]:
    """A title that gives the lowest and highest figure in a chart, in place of `{}`."""

    def title(entries: list[ChartEntry]) -> str:
        values = [entry.lead.estimate for entry in entries]
        text = template.format(words.span(min(values), max(values), show))
        if show(min(values)) == show(max(values)):
            return text
        causes = {"variants": len({e.lead.variant for e in entries}), "bots": len({e.lead.bots for e in entries})}
        return f"{text}, across these {words.listed([cause for cause, kinds in causes.items() if kinds > 1])}"

    return title


def spread_entry(facts: Facts, measure: str, variant: str, bots: LineUp) -> ChartEntry | None:
    """The median, and the range that holds nine games in ten."""
    if not (at := facts.quantiles(measure, variant, bots)):
        return None
    low, median, high = at[5], at[50], at[95]
    cell = Cell([Mark(median.estimate, low.estimate, high.estimate)], words.number(median.estimate))
    return ChartEntry(cell, median, median.estimate)
