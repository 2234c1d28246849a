"""How often games tie, what settles them, and whom that favours."""

from collections.abc import Iterator

from evenhand.analysis import Finding
from evenhand.report import words
from evenhand.report.document import Block, Chart, Section, Sentence
from evenhand.report.drawing.rows import Bars, Cell, Dots, PlotRow
from evenhand.report.drawing.style import GREY, Key
from evenhand.report.facts import Facts
from evenhand.report.names import slug
from evenhand.report.sections import draws
from evenhand.report.sections.common import INTERVALS, ByVariant, ChartEntry, mark, range_title
from evenhand_kernels.facade import SHARED, LineUp


def section(facts: Facts) -> Section:
    blocks: list[Block] = [_sentence(facts, bots) for bots in facts.baseline_line_ups]
    if any(row.estimate for row in facts.everywhere("tie_rate")):
        blocks += _rates_chart(facts).charts(facts)
    blocks += draws.charts(facts)
    for step in facts.subjects("tie_break_rate"):
        blocks += _favour_chart(facts, step)
    return Section("Ties", blocks)


def headline(facts: Facts) -> str:
    tied = facts.all("tie_rate", facts.baseline, facts.lead)[""].estimate
    if not tied:
        drawn = facts.all("draw_rate", facts.baseline, facts.lead)[""].estimate
        return "No game needed a tie-break." if drawn else "No game ended level on score."
    shared = facts.all("tie_break_rate", facts.baseline, facts.lead)[SHARED].estimate
    outcome = f"{words.percent(shared)} end in a shared win" if shared else "the tie-break settles them all"
    if shared == tied:
        outcome = "those wins are shared"
    return f"{words.percent(tied)} of games end level on score, and {outcome}."


def _sentence(facts: Facts, bots: LineUp) -> Sentence:
    tied = facts.all("tie_rate", facts.baseline, bots)[""]
    steps = _steps(facts, facts.baseline, bots)
    opening = facts.opening(bots)
    text = f"{opening}, {words.percent(tied.estimate)} of games end level on score."
    if not tied.estimate:
        drawn = facts.all("draw_rate", facts.baseline, bots)[""].estimate
        text = f"{opening}, no game {'needed a tie-break' if drawn else 'ended level on score'}."
    elif [row.subject for row in steps] == [SHARED]:
        text += " All of those wins are shared."
    elif steps:
        parts = [
            f"{words.percent(row.estimate)} are settled by {words.explained(row.subject, facts.game.tie_breaks)}"
            for row in steps
            if row.subject != SHARED
        ]
        shared = next((words.percent(row.estimate) for row in steps if row.subject == SHARED), "none")
        text += f" Of all games, {words.listed([*parts, f'{shared} end in a shared win'])}."
    return Sentence(f"{text} {draws.after_ties(facts, bots)}".strip(), words.basis([tied]))


def _steps(facts: Facts, variant: str, bots: LineUp) -> list[Finding]:
    return [row for row in facts.all("tie_break_rate", variant, bots).values() if row.estimate]


def _rates_chart(facts: Facts) -> ByVariant:
    steps = [step for step in facts.subjects("tie_break_rate") if step != SHARED]
    keys = {step: facts.key("tie_break_rate", step) for step in steps} | {SHARED: Key("win stays shared", GREY, "s")}

    def entry(variant: str, bots: LineUp) -> ChartEntry:
        tied, rows = facts.all("tie_rate", variant, bots)[""], _steps(facts, variant, bots)
        cell = Cell([mark(row, keys[row.subject]) for row in rows], words.percent(tied.estimate), total=mark(tied))
        return ChartEntry(cell, tied, tied.estimate)

    title = range_title("{} of games end level on score", words.percent)
    subtitle = "Each bar is split by the tie-break that left one winner. The black line is its 95% interval."
    return ByVariant("ties", entry, title, subtitle, "Share of all games", keys=list(keys.values()), plot=Bars)


def _favours(facts: Facts, step: str, variant: str) -> list[Finding]:
    return [
        row
        for metric in facts.balance_metrics
        for bots in facts.line_ups
        for row in facts.all(f"tie_{metric}", variant, bots).values()
        if row.parts.group == step
    ]


def _favour_chart(facts: Facts, step: str) -> Iterator[Chart]:
    """For the first variant in which the step settles any tie."""
    found = next(filter(None, (_favours(facts, step, variant) for variant in facts.variants)), [])
    if not found:
        return
    cells: dict[tuple[str, str], dict[str, Cell]] = {}
    for row in found:
        metric, subject = row.metric.removeprefix("tie_"), row.parts.name
        note = f"{words.signed_points(row.estimate)}\n{words.verdict(row.verdict)}"
        cell = Cell([mark(row, facts.key(metric, subject))], note, row.verdict == "unfair", 0, facts.tolerance)
        cells.setdefault((metric, subject), {})[words.line_up(row.bots)] = cell
    rows = [PlotRow(words.label(*subject), by_line_up) for subject, by_line_up in cells.items()]
    subtitle = (
        f"Who wins the ties that {words.explained(step, facts.game.tie_breaks)} settles, "
        f"{facts.setting(found[0].variant)}. "
        f"0 is an even chance, and +10 would be winning 60% of two-way ties. {INTERVALS}"
    )
    plot = Dots([words.line_up(bots) for bots in facts.line_ups], rows, "Points above an even chance", "points")
    title = _favour_title(facts, step, found)
    yield Chart(f"tie-break-{slug(step)}", title, subtitle, plot, words.basis(found))


def _favour_title(facts: Facts, step: str, rows: list[Finding]) -> str:
    name = f"The tie-break {words.term(step)}"
    if unfair := [row for row in rows if row.verdict == "unfair"]:
        bots = max(unfair, key=lambda row: abs(row.estimate)).bots
        by_size = sorted((row for row in unfair if row.bots == bots), key=lambda row: abs(row.estimate))
        furthest = {"favours" if row.estimate > 0 else "works against": row for row in by_size}
        effects = [
            f"{effect} {words.who(row.metric, row.parts.name)} by {words.points(row.estimate)}"
            for effect, row in sorted(furthest.items())
        ]
        return f"{name} {', and '.join(effects)} ({words.line_up(bots)})"
    if all(row.verdict == "fair" for row in rows):
        return f"{name} favours nobody by more than {words.exact_points(facts.tolerance)}"
    if not any(row.verdict for row in rows):
        return f"{name} gets no verdict, as the bots repeat the same few games"
    return f"{name} is not shown to favour anybody, but more games are needed to rule it out"
