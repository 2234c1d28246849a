"""Games that nobody wins, or whose win every side shares."""

from evenhand.analysis import Finding
from evenhand.report import words
from evenhand.report.document import Chart, Sentence
from evenhand.report.drawing.rows import Cell
from evenhand.report.facts import Facts
from evenhand.report.sections.common import INTERVALS, ByVariant, ChartEntry, mark, range_title
from evenhand_kernels.facade import SHARED, LineUp

OFTEN = 0.1  # of games: then draws are a finding of their own


def headlines(facts: Facts) -> list[Sentence]:
    """For the baseline, if they are common."""
    rows = [row for row in facts.everywhere("draw_rate") if row.variant == facts.baseline and row.estimate]
    rows = [row for row in rows if facts.all("imbalance", row.variant, row.bots)[""].verdict]  # the rest are told
    if rows and (most := max(rows, key=lambda row: row.estimate)).estimate >= OFTEN:
        others = [f"{words.percent(row.estimate)} with {words.line_up(row.bots)}" for row in rows if row is not most]
        text = f"{facts.opening(most.bots)}, {drawn(facts, most)}."
        text += f" The figure is {words.listed(others, 3)}." * bool(others)
        return [Sentence(text, words.basis(rows), "unsure", "Draws")]
    return []


def are_ties(facts: Facts, bots: LineUp) -> bool:
    """Whether the baseline's draws are all among its shared wins."""
    draws, lost = (facts.all(metric, facts.baseline, bots)[""].estimate for metric in ("draw_rate", "no_winner_rate"))
    shared = facts.get("tie_break_rate", SHARED, facts.baseline, bots)
    return bool(shared and not lost and draws <= shared.estimate)


def after_ties(facts: Facts, bots: LineUp) -> str:
    """The baseline's draws, to follow a sentence on its ties, which may hold them."""
    row = facts.all("draw_rate", facts.baseline, bots)[""]
    if not row.estimate:
        return ""
    if not are_ties(facts, bots):
        return f"{drawn(facts, row)}."
    if facts.all("tie_break_rate", facts.baseline, bots)[SHARED].estimate == row.estimate:
        return "Every side has a part in the shared wins, so those games are the draws."
    return f"Those include the {words.percent(row.estimate)} of games that are drawn, with every side sharing the win."


def charts(facts: Facts) -> list[Chart]:
    are_many = any(row.estimate >= facts.tolerance for row in facts.everywhere("draw_rate") if row.estimate)
    return _chart(facts).charts(facts) if len(facts.variants) > 1 and are_many else []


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

    subtitle = f"A draw is a tie that every side shares, or a game that nobody wins. {INTERVALS}"
    return ByVariant("draws", entry, range_title("{} of games are drawn", words.percent), subtitle, "Share of games")
