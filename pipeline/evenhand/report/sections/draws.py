"""Games that nobody wins, or whose win every side shares."""

from evenhand.analysis import Finding
from evenhand.report import words
from evenhand.report.document import Block, Sentence
from evenhand.report.drawing.rows import Cell
from evenhand.report.facts import Facts
from evenhand.report.sections.common import INTERVALS, ByVariant, ChartEntry, mark, range_title
from evenhand_kernels.facade import LineUp

OFTEN = 0.1  # of games: then draws are a finding of their own


def headlines(facts: Facts) -> list[Sentence]:
    """For the baseline. A plain one speaks of the lead line-up, to follow the sentence on length and ties."""
    rows = [row for row in facts.everywhere("draw_rate") if row.variant == facts.baseline and row.estimate]
    rows = [row for row in rows if facts.all("imbalance", row.variant, row.bots)[""].verdict]  # the rest are told
    if rows and (most := max(rows, key=lambda row: row.estimate)).estimate >= OFTEN:
        others = [f"{words.percent(row.estimate)} with {words.line_up(row.bots)}" for row in rows if row is not most]
        text = f"{facts.opening(most.bots)}, {drawn(facts, most)}."
        text += f" The figure is {words.listed(others, 3)}." * bool(others)
        return [Sentence(text, words.basis(rows), "unsure", "Draws")]
    return [Sentence(f"{drawn(facts, row)}.") for row in rows if row.bots == facts.lead]


def blocks(facts: Facts) -> list[Block]:
    rows = [row for row in facts.everywhere("draw_rate") if row.estimate]
    found: list[Block] = [
        Sentence(f"{facts.opening(row.bots)}, {drawn(facts, row)}.", words.basis([row]))
        for row in rows
        if row.variant == facts.baseline
    ]
    if len(facts.variants) > 1 and any(row.estimate >= facts.tolerance for row in rows):
        found += _chart(facts).charts(facts)
    return found


def drawn(facts: Facts, row: Finding) -> str:
    nobody = facts.all("no_winner_rate", row.variant, row.bots)[""].estimate
    how = "nobody wins them" if nobody else "every side shares the win"
    if 0 < nobody < row.estimate:
        how = f"nobody wins {words.percent(nobody)}, and every side shares {words.percent(row.estimate - nobody)}"
    return f"{words.percent(row.estimate)} of games are drawn: {how}"


def _chart(facts: Facts) -> ByVariant:
    def entry(variant: str, bots: LineUp) -> ChartEntry:
        row = facts.all("draw_rate", variant, bots)[""]
        return ChartEntry(Cell([mark(row)], words.percent(row.estimate)), row, row.estimate)

    subtitle = f"A draw is a game that nobody wins, or whose win every side shares. {INTERVALS}"
    return ByVariant("draws", entry, range_title("{} of games are drawn", words.percent), subtitle, "Share of games")
