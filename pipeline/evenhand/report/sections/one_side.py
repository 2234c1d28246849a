"""Solo and co-operative games: how often the players win, and why they lose."""

from dataclasses import replace

from evenhand.analysis import Finding, widened
from evenhand.report import words
from evenhand.report.document import Block, Section, Sentence
from evenhand.report.drawing.rows import Bars, Cell
from evenhand.report.facts import Facts
from evenhand.report.sections import balance
from evenhand.report.sections.common import (
    INTERVALS,
    TONES,
    VERDICT_KEYS,
    ByVariant,
    ChartEntry,
    band,
    mark,
    range_title,
)
from evenhand_kernels.facade import LineUp


def section(facts: Facts) -> Section:
    blocks: list[Block] = [_won(facts, bots) for bots in facts.baseline_line_ups]
    if facts.study.target_win_rate is None:
        blocks.append(Sentence("No win rate is right for every game. For a verdict, give a --target-win-rate."))
    blocks += _wins_chart(facts).charts(facts)
    blocks += [sentence for bots in facts.baseline_line_ups if (sentence := _lost(facts, bots))]
    if any(row.estimate for end in facts.subjects("loss_rate") for row in facts.everywhere("loss_rate", end)):
        blocks += _losses_chart(facts).charts(facts)
    return Section("Winning and losing", [*blocks, balance.verdict_table(facts)])


def headlines(facts: Facts) -> list[Sentence]:
    won = _won(facts, facts.lead)
    others = [_win_rate(facts, facts.baseline, bots) for bots in facts.baseline_line_ups if bots != facts.lead]
    if others:
        rest = words.listed([f"{words.percent(row.estimate)} with {words.line_up(row.bots)}" for row in others], 3)
        text = f"{won.text} The figure is {rest}."
        won = replace(won, text=text, basis=words.basis([_win_rate(facts, facts.baseline, facts.lead), *others]))
    return [sentence for sentence in (won, _lost(facts, facts.lead), _across_variants(facts)) if sentence]


def _win_rate(facts: Facts, variant: str, bots: LineUp) -> Finding:
    [row] = facts.all("win_rate_team", variant, bots).values()
    return row


def _judgement(facts: Facts, row: Finding) -> str:
    """A verdict, in words that suit a target."""
    if row.verdict == "unfair":
        return "too easy" if row.estimate > (facts.study.target_win_rate or 0) else "too hard"
    return "on target" if row.verdict == "fair" else row.verdict


def _won(facts: Facts, bots: LineUp) -> Sentence:
    row, opening = _win_rate(facts, facts.baseline, bots), facts.opening(bots)
    if not row.verdict:
        return Sentence(f"{opening}, {words.percent(row.estimate)} of games are won.", words.basis([row]), tag="Wins")
    text = f"{opening}, {balance.wins(facts, row)}.{balance.to_settle(facts, facts.baseline, bots)}"
    return Sentence(text, words.basis([row]), TONES[row.verdict], _judgement(facts, row).capitalize())


def _across_variants(facts: Facts) -> Sentence | None:
    bots = max(facts.strongest_first, key=lambda bots: sum(facts.played(each, bots) > 0 for each in facts.variants))
    rows = [_win_rate(facts, variant, bots) for variant in facts.variants if facts.played(variant, bots)]
    if len(rows) < 3:  # of two, what moved says it all
        return None
    low, high = min(rows, key=lambda row: row.estimate), max(rows, key=lambda row: row.estimate)
    if not widened(low, len(rows))[1] < widened(high, len(rows))[0]:
        text = (
            f"Across {len(rows):,} variants, {words.span(low.estimate, high.estimate, words.percent)} of games are "
            "won. These games cannot tell the easiest from the hardest."
        )
        return Sentence(text, words.basis([low, high]), tag="Variants")
    text = (
        f"Across {len(rows):,} variants, the share of games won runs from {words.percent(low.estimate)} in "
        f"{facts.name(low.variant)} to {words.percent(high.estimate)} in {facts.name(high.variant)}."
    )
    return Sentence(text, words.basis([low, high]), tag="Variants")


def _losses(facts: Facts, variant: str, bots: LineUp) -> list[Finding]:
    return [row for row in facts.all("loss_rate", variant, bots).values() if row.estimate]


def _lost(facts: Facts, bots: LineUp) -> Sentence | None:
    rows = sorted(_losses(facts, facts.baseline, bots), key=lambda row: row.estimate, reverse=True)
    if not rows:
        return None
    reasons = [
        f"{words.percent(row.estimate)} of games by {words.explained(row.subject, facts.game.ends)}" for row in rows
    ]
    return Sentence(
        f"{facts.opening(bots)}, the players lose {words.listed(reasons, 4)}.", words.basis(rows), tag="Losses"
    )


def _wins_chart(facts: Facts) -> ByVariant:
    target = facts.study.target_win_rate

    def entry(variant: str, bots: LineUp) -> ChartEntry:
        row = _win_rate(facts, variant, bots)
        note = f"{words.percent(row.estimate)}\n{_judgement(facts, row)}".strip()
        marks = [mark(row, VERDICT_KEYS[row.verdict])]
        return ChartEntry(Cell(marks, note, row.verdict == "unfair", target, facts.tolerance), row, row.estimate)

    title = range_title("The players win {} of their games", words.percent)
    subtitle = INTERVALS if target is None else f"{band(facts)} {INTERVALS}"
    return ByVariant("wins", entry, title, subtitle, "Share of games won")


def _losses_chart(facts: Facts) -> ByVariant:
    def entry(variant: str, bots: LineUp) -> ChartEntry:
        rows, won = _losses(facts, variant, bots), _win_rate(facts, variant, bots)
        cell = Cell([mark(row, facts.key("end_rate", row.subject)) for row in rows], words.percent(1 - won.estimate))
        return ChartEntry(cell, max(rows, key=lambda row: row.estimate, default=won), -won.estimate)

    def title(entries: list[ChartEntry]) -> str:
        reasons = list(dict.fromkeys(entry.lead.subject for entry in entries if entry.lead.metric == "loss_rate"))
        if not reasons:
            return "None of these games is lost"
        return f"The commonest way to lose is {words.listed([words.term(end) for end in reasons], 3, 'or')}"

    keys = [facts.key("end_rate", end) for end in facts.subjects("loss_rate")]
    subtitle = "Each bar is the share of all games that are lost, split by how they end."
    return ByVariant("losses", entry, title, subtitle, "Share of games lost", keys=keys, plot=Bars)
