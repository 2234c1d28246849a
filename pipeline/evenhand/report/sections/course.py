"""What happens inside a game: scores, leads, and the game's own counters."""

from collections.abc import Iterator
from functools import partial

from evenhand.analysis.metrics import BY_COUNTER
from evenhand.report import words
from evenhand.report.document import Block, Chart, Section, Sentence, Table
from evenhand.report.drawing.rows import Cell, Dots, PlotRow
from evenhand.report.facts import Facts
from evenhand.report.sections.common import INTERVALS, SPREAD, ByVariant, ChartEntry, mark, range_title, spread_entry
from evenhand.report.sections.inside import counters
from evenhand_kernels.facade import LineUp

MEANS = {
    "turns": "length in turns",
    "rounds": "length in rounds",
    "minutes": "length in minutes",
    "score": "score",
    "score_spread": "spread of scores",
    "winning_margin": "winning margin",
    "lead_changes": "changes of lead",
}
NEARLY_ALWAYS = 0.9  # of games: then how many says more than how often


def section(facts: Facts) -> Section:
    blocks: list[Block] = [each for bots in facts.baseline_line_ups if (each := _sentence(facts, bots))]
    if len(facts.variants) > 1:
        blocks += _margin_chart(facts).charts(facts) + _leader_chart(facts).charts(facts)
    names = dict.fromkeys([facts.baseline, *facts.notable])
    rates = {name: list(facts.all(BY_COUNTER, name, facts.lead).values()) for name in names}
    blocks += [*_counters_chart(facts), *counters.charts(rates, facts.counters), _averages(facts)]
    return Section("Inside a game", blocks)


def _sentence(facts: Facts, bots: LineUp) -> Sentence | None:
    means, parts = facts.all("mean", facts.baseline, bots), []
    rows = [means[subject] for subject in ("winning_margin", "lead_changes") if subject in means]
    if margin := means.get("winning_margin"):
        parts.append(f"the winning margin is {words.number(margin.estimate)}")
    if changes := means.get("lead_changes"):
        parts.append(f"the lead changes {words.counted(changes.estimate, 'time')}")
    if not parts:
        return None
    text = f"{facts.opening(bots)}, on average {words.listed(parts)}."
    if leader := facts.get("halfway_leader_wins", "", facts.baseline, bots):
        text += f" Whoever leads at halfway goes on to win {words.percent(leader.estimate)} of the time."
        rows.append(leader)
    return Sentence(text, words.basis(rows))


def _margin_chart(facts: Facts) -> ByVariant:
    title = range_title("A typical game is won by a margin of {}", words.number)
    entry = partial(spread_entry, facts, "winning_margin")
    return ByVariant("winning-margin", entry, title, SPREAD, "Best score minus the next best", "whole")


def _leader_chart(facts: Facts) -> ByVariant:
    def entry(variant: str, bots: LineUp) -> ChartEntry | None:
        row = facts.get("halfway_leader_wins", "", variant, bots)
        if not row:
            return None
        cell = Cell([mark(row)], words.percent(row.estimate), line=facts.fair(variant, bots))
        return ChartEntry(cell, row, row.estimate)

    title = range_title("The halfway leader wins {} of the time", words.percent)
    subtitle = (
        "Of the games with one leader after half the rounds. At the upright line, a lead would mean nothing; "
        f"at 100%, the second half would. {INTERVALS}"
    )
    return ByVariant("halfway-leader", entry, title, subtitle, "Share won by that leader")


def _counters_chart(facts: Facts) -> Iterator[Chart]:
    found = [
        row for bots in facts.baseline_line_ups for row in facts.all("counter_rate", facts.baseline, bots).values()
    ]
    if not any(row.estimate for row in found):
        return
    cells: dict[str, dict[str, Cell]] = {}
    means = [facts.all("mean", facts.baseline, row.bots)[row.subject] for row in found]
    for row, mean in zip(found, means, strict=True):
        note = f"{words.percent(row.estimate)}\nmean {words.number(mean.estimate)}"
        cells.setdefault(row.subject, {})[words.line_up(row.bots)] = Cell([mark(row)], note)
    about_ties = [row for row in found if {"tie", "ties", "tied", "drawn"} & {*row.subject.split("_")}]
    told = max(about_ties or found, key=lambda row: (row.bots == facts.lead, row.estimate))
    rows = [PlotRow(facts.counters[subject], by_line_up) for subject, by_line_up in cells.items()]
    amount = f"at least one in {words.percent(told.estimate)} of games"
    if told.estimate > NEARLY_ALWAYS:
        amount = f"{words.number(means[found.index(told)].estimate)} a game, on average"
    yield Chart(
        "events",
        f"{words.capital(facts.counters[told.subject])}: {amount}" + words.at(told.bots, facts.baseline_line_ups),
        f"What the game counts, {facts.setting(facts.baseline)}: the share of games in which each count is above 0, "
        f"and its mean over all games. {INTERVALS}",
        Dots([words.line_up(bots) for bots in facts.baseline_line_ups], rows, "Share of games", from_zero=True),
        words.basis(found),
    )


def _averages(facts: Facts) -> Table:
    rows = []
    for subject in facts.subjects("mean"):
        for bots in facts.baseline_line_ups:
            if row := facts.get("mean", subject, facts.baseline, bots):
                at = facts.quantiles(subject, facts.baseline, bots)
                name = MEANS.get(subject) or facts.counters.get(subject, subject)
                mean = [words.number(row.estimate), words.interval(row, words.number)]
                quantiles = [words.number(at[n].estimate) if at else "" for n in (5, 25, 50, 75, 95, 100)]
                rows.append([name, str(bots), *mean, *quantiles, f"{row.games:,}"])
    header = ["Measure", "Bots", "Mean", "95% interval", "5%", "25%", "Median", "75%", "95%", "Most", "Games"]
    note = "The column headed 25% gives the value that a quarter of games do not exceed, and so on."
    return Table(
        f"Lengths, scores and counts {facts.setting(facts.baseline)}", header, rows, note, folded=not facts.one_side
    )
